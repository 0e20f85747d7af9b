#pragma once

#include <filesystem>
#include <vector>

#include "conspect/analysis.h"
#include "conspect/error.h"

namespace conspect {

// Start here. input.h has the input, options.h the settings, analysis.h the result, and project.h later work on it.

/// Finds a corpus's themes, summarizes each and the whole, and writes the database and the reports into `folder`.
///
/// Each file appears whole or not at all. One of the same name that Conspect did not write is never replaced.
/// Throws `InputError` if no record holds a text, or if the folder holds edits that `options` do not let it overwrite.
Study run(const std::shared_ptr<const Corpus>& corpus, const Options& options, const std::filesystem::path& folder,
          const Monitor& monitor = {});

/// The study in a project's folder.
Study load_study(const std::filesystem::path& folder);

/// For each question one summary, or one for each value of the corpus's group column, in the order of the values.
std::vector<GroupSummary> summarize(const std::shared_ptr<const Corpus>& corpus, const Options& options,
                                    const Monitor& monitor = {});

}  // namespace conspect
