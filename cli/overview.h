#pragma once

#include <span>
#include <string>

#include "conspect/analysis.h"

namespace conspect::cli {

/// What was read, and the largest themes with a bar and a quote each, in lines of at most `width` columns.
std::string render_overview(const Study& study, std::size_t width);

/// Each group's quotes, with their records.
std::string render_summaries(std::span<const GroupSummary> summaries, const Corpus& corpus);

/// A line for each, with its citation.
std::string list_sentences(const Summary& summary, const Corpus& corpus);

}  // namespace conspect::cli
