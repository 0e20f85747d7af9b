#pragma once

#include <span>

#include "conspect/analysis.h"
#include "conspect/options.h"
#include "llm/chat.h"
#include "summary/pool.h"

namespace conspect {

/// How many themes a run is likely to have, for estimates.
std::size_t guess_themes(const Texts& texts, const Options& options);

/// Gives prose its share of the estimate before the themes are known, in case another stage asks first.
void expect_prose(Chat& chat, const Texts& texts, const Options& options);

/// Turns the summary of the whole, and that of each theme of the level `theme`, into prose, and names those themes.
/// The analysis must have its placements. A theme that a model has already written about is left as it is.
void write_analysis(Chat& chat, const Material& material, const Options& options, Analysis& analysis);

/// `groups` has the members of each summary that has records, in order.
void write_groups(Chat& chat, const Material& material, std::span<const std::vector<Member>> groups, std::size_t words,
                  std::span<GroupSummary> summaries);

}  // namespace conspect
