#include "commands.h"

#include <fmt/core.h>

#include "base/task.h"
#include "conspect/embed.h"
#include "conspect/error.h"
#include "conspect/models.h"
#include "inspect.h"
#include "text/unicode.h"

namespace conspect::cli {

namespace fs = std::filesystem;

namespace {

void embed(const Arguments& arguments, Console& console) {
  for (const fs::path& input : arguments.input.paths) {
    std::error_code missing;
    if (fs::equivalent(input, arguments.output, missing)) {
      throw InputError(fmt::format("-o {}: that is the input; name another file", arguments.output.string()));
    }
  }
  const Corpus corpus = read_corpus(arguments.input, console.monitor());
  embed_to_file(corpus, arguments.options, arguments.output, console.monitor());
  console.clear();
  fmt::print("{} in {}\n", counted(corpus.size(), "vector"), printable(arguments.output.string()));
}

void list_models() {
  for (const DefaultModel& model : default_models()) {
    fmt::print("{:<60}  {:<14}  for {}\n", model.name, model.downloaded ? "downloaded" : "not downloaded",
               model.purpose);
  }
}

void download_models(std::vector<std::string> names, Console& console) {
  if (names.empty()) names.push_back(default_models().front().name);
  for (const std::string& name : names) {
    download_model(name, console.monitor());
    console.clear();
    fmt::print("{} is ready\n", printable(name));
  }
}

}  // namespace

void execute(const Arguments& arguments, Console& console) {
  switch (arguments.command) {
    case Command::kRun:
    case Command::kSummarize:
      throw InputError("not built yet");
    case Command::kInspect:
      return inspect(arguments.input, arguments.format != Format::kText, without_progress(console.monitor()));
    case Command::kEmbed:
      return embed(arguments, console);
    case Command::kListModels:
      return list_models();
    case Command::kDownloadModels:
      return download_models(arguments.models, console);
  }
}

}  // namespace conspect::cli
