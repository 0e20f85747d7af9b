#pragma once

#include <filesystem>
#include <vector>

#include "conspect/analysis.h"
#include "conspect/monitor.h"
#include "conspect/options.h"

namespace conspect {

/// Finds a corpus's themes, summarizes each and the whole, and writes the database and the reports into `folder`.
///
/// Each file appears whole or not at all. One of the same name that Conspect did not write is never replaced.
/// Throws `InputError` if no record holds a text.
Analysis run(Corpus corpus, const Options& options, const std::filesystem::path& folder, const Monitor& monitor = {});

/// The analysis that `run` left in a folder.
Analysis load_analysis(const std::filesystem::path& folder);

/// One summary, or one for each value of the corpus's group column, in the order of the values.
std::vector<GroupSummary> summarize(const Corpus& corpus, const Options& options, const Monitor& monitor = {});

}  // namespace conspect
