#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/corpus.h"
#include "conspect/options.h"
#include "conspect/project.h"
#include "metrics/evaluate.h"
#include "pipeline/jobs/fidelity.h"

namespace conspect::cli {

enum class Command {
  kRun,
  kAdd,
  kAssign,
  kEdit,
  kSearch,
  kVerify,
  kSummarize,
  kInspect,
  kEmbed,
  kEvaluate,
  kListModels,
  kDownloadModels,
  kFitDistribution,
  kMergeDistributions,
  kSampleDistribution
};
enum class Format { kText, kJson, kJsonLines };

/// What `evaluate` scores, and against what.
struct EvaluateArguments {
  std::filesystem::path result;
  std::filesystem::path against;
  LabelOptions labels;
  ReferenceOptions references;
  bool wants_fidelity = false;
  FidelityOptions fidelity;
  /// One that was given, of those that only trials on a table can heed.
  std::string trial_option;
};

/// What to do with a project.
struct ProjectArguments {
  std::filesystem::path folder;
  bool append = false;
  Edit edit;
  bool lists_history = false;
  /// Where to export the themes.
  std::filesystem::path codebook;
  std::vector<std::string> query;
  std::size_t limit = 10;
};

/// What the command line asks for.
struct Arguments {
  Command command = Command::kRun;
  InputOptions input;
  Options options;
  std::filesystem::path output;
  std::vector<std::string> models;
  EvaluateArguments evaluate;
  ProjectArguments project;
  Format format = Format::kText;
  bool quiet = false;
};

/// Nothing if the user asked for help or the version, which is then printed. Throws `InputError`.
std::optional<Arguments> parse_arguments(int count, const char* const* words);

}  // namespace conspect::cli
