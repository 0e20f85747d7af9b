#include "commands.h"

#include <fmt/core.h>

#include "base/corpus.h"
#include "base/task.h"
#include "conspect/error.h"
#include "conspect/run.h"
#include "distribution.h"
#include "evaluate.h"
#include "fidelity.h"
#include "inspect.h"
#include "output.h"
#include "overview.h"
#include "overwriting.h"
#include "pipeline/jobs/embed.h"
#include "pipeline/jobs/models.h"
#include "project.h"
#include "report/files.h"
#include "report/json.h"
#include "text/display.h"

namespace conspect::cli {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kWidthOfNoTerminal = 140;

/// "survey.csv.gz" gives "survey-conspect", in the current folder.
fs::path default_folder(const fs::path& input) {
  if (input == "-") return "stdin-conspect";
  fs::path name = (fs::absolute(input) / "").lexically_normal().parent_path().filename();
  if (name.extension() == ".gz") name = name.stem();
  return (fs::is_directory(input) ? name : name.stem()).string() + "-conspect";
}

void analyse(const Arguments& arguments, Console& console) {
  const auto start = std::chrono::steady_clock::now();
  const fs::path folder = arguments.output.empty() ? default_folder(arguments.input.paths[0]) : arguments.output;
  protect_input_from_reports(arguments.input, folder);
  const Study study =
      run(read_corpus(arguments.input, console.monitor()), arguments.options, folder, console.monitor());
  note(console.monitor(), sharing_notice(study.output));
  console.clear();
  if (arguments.format == Format::kJson) {
    print("{}", to_json(study));
  } else if (arguments.format == Format::kJsonLines) {
    print("{}", to_json_lines(study));
  } else {
    const std::size_t width = result_width();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    print(
        "{}\n{}, in {:.1f} s. Report: {}\n", render_overview(study, width > 0 ? width : kWidthOfNoTerminal),
        study.questions.size() == 1 ? describe_levels(study.questions[0]) : counted(study.questions.size(), "question"),
        elapsed.count(), printable((folder / "report.html").string()));
  }
}

void print_summaries(const Arguments& arguments, Console& console) {
  const auto corpus = read_corpus(arguments.input, console.monitor());
  const std::vector<GroupSummary> summaries = summarize(corpus, arguments.options, console.monitor());
  console.clear();
  if (arguments.format == Format::kText) return print("{}", render_summaries(summaries, *corpus));
  const bool is_array = arguments.format == Format::kJson && (corpus->group_column || summaries.size() > 1);
  for (const GroupSummary& summary : summaries) {
    const std::string_view before = !is_array ? "" : &summary == summaries.data() ? "[" : ",";
    print("{}{}\n", before, to_json(summary, *corpus));
  }
  if (is_array) print("]\n");
}

void embed(const Arguments& arguments, Console& console) {
  protect_input(arguments.input, arguments.output);
  if (arguments.output.extension() != ".npy") protect_other_kinds(arguments.output, "NUMPY");
  const auto corpus = read_corpus(arguments.input, console.monitor());
  embed_to_file(*corpus, arguments.options, arguments.output, console.monitor());
  console.clear();
  print("{} in {}\n", counted(corpus->size(), "vector"), printable(arguments.output.string()));
}

void list_models() {
  for (const DefaultModel& model : default_models()) {
    print("{:<60}  {:<14}  for {}\n", model.name, model.downloaded ? "downloaded" : "not downloaded", model.purpose);
  }
}

void download_models(std::vector<std::string> names, Console& console) {
  if (names.empty()) names.push_back(default_models().front().name);
  for (const std::string& name : names) {
    download_model(name, console.monitor());
    console.clear();
    print("{} is ready\n", printable(name));
  }
}

}  // namespace

void execute(const Arguments& arguments, Console& console) {
  switch (arguments.command) {
    case Command::kRun:
      return analyse(arguments, console);
    case Command::kAdd:
      return add_batch(arguments, console);
    case Command::kAssign:
      return assign_texts(arguments, console);
    case Command::kEdit:
      return edit_project(arguments, console);
    case Command::kSearch:
      return search_project(arguments, console);
    case Command::kVerify:
      return verify_project(arguments, console);
    case Command::kSummarize:
      return print_summaries(arguments, console);
    case Command::kInspect:
      return inspect(arguments.input, arguments.format, without_progress(console.monitor()));
    case Command::kEmbed:
      return embed(arguments, console);
    case Command::kEvaluate:
      if (arguments.evaluate.wants_fidelity) return print_fidelity(arguments, console);
      return evaluate(arguments.evaluate, arguments.format, console);
    case Command::kFitDistribution:
    case Command::kSampleDistribution:
      protect_input(arguments.input, arguments.output);
      protect_other_kinds(arguments.output,
                          arguments.command == Command::kSampleDistribution ? "NUMPY" : "conspect distribution");
      return handle_distribution(arguments, console);
    case Command::kMergeDistributions:  // may add shards to a running total
      return handle_distribution(arguments, console);
    case Command::kListModels:
      return list_models();
    case Command::kDownloadModels:
      return download_models(arguments.models, console);
  }
}

}  // namespace conspect::cli
