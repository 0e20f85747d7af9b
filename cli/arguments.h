#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "conspect/corpus.h"
#include "conspect/options.h"

namespace conspect::cli {

enum class Command { kRun, kSummarize, kInspect, kEmbed, kListModels, kDownloadModels };
enum class Format { kText, kJson, kJsonLines };

/// What the command line asks for.
struct Arguments {
  Command command = Command::kRun;
  InputOptions input;
  Options options;
  std::filesystem::path output;
  std::vector<std::string> models;
  Format format = Format::kText;
  bool quiet = false;
};

/// Nothing if the user asked for help or the version, which is then printed. Throws `InputError`.
std::optional<Arguments> parse_arguments(int count, const char* const* words);

}  // namespace conspect::cli
