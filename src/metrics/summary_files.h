#pragma once

#include "metrics/rouge.h"

namespace conspect {

struct FiledSummary {
  /// Empty if it has none.
  std::string group;
  SummaryLines sentences;
};

/// The summaries in a file, or in standard input for "-". Throws `InputError` if there is none.
///
/// JSON is an object, a list of objects or an object on each line. Each has "sentences" or "summary": a text, or a
/// list of texts or of objects with a "text". Its group is under `group_key`, else under "group". Any other file is
/// one summary. In a text, each line is a sentence.
std::vector<FiledSummary> read_summaries(const std::filesystem::path& file, const std::string& group_key,
                                         const Monitor& monitor);

}  // namespace conspect
