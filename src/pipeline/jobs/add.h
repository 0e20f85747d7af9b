#pragma once

#include "conspect/project.h"

namespace conspect {

/// What a batch is, which decides how new themes are sought in it.
enum class BatchKind {
  /// Newer texts: a subject is new if the earlier ones lack it.
  kLater,
  /// The worst-fitting texts of the corpus that the project is a sample of: only a distinct subject is new.
  kMisfits,
  /// Texts of that corpus that are worth quoting: no subject is.
  kCandidates,
};

Addition add(const std::filesystem::path& folder, const InputOptions& input, BatchKind kind, bool append,
             const Options& options, const Monitor& monitor);

}  // namespace conspect
