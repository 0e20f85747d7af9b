#include "vec2summ_options.h"

#include "input_options.h"
#include "option_kinds.h"
#include "summary/vec2summ/search_inverter.h"
#include "text/unicode.h"

namespace conspect::cli {

namespace {

using Added = std::vector<CLI::Option*>;

template <typename Target>
CLI::Option* add_amount(CLI::App& command, const std::string& name, Target& target, const std::string& help) {
  const auto set = [name, &target](const std::string& given) {
    const double value = number_in<double>(given).value_or(-1);
    if (!(value >= 0 && value <= 1000))
      throw InputError(fmt::format("{} {}: give a number from 0 to 1000, such as 0.5", name, given));
    target = value;
  };
  return command.add_option_function<std::string>(name, set, help)->type_name("X");
}

Added add_method(CLI::App& command, Vec2SummOptions& options) {
  Added all = add_sampling(command, options, 1000);
  for (const Added& more : {add_inverter(command, options), add_correction(command, options)})
    all.insert(all.end(), more.begin(), more.end());
  all.push_back(
      add_amount(command, "--lambda", options.lambda,
                 fmt::format("For search: the weight of perplexity (default: {})", vec2summ::SearchInverter::kLambda)));
  all.push_back(add_choice(command, "--distribution", options.distribution,
                           {{"mixture", DistributionKind::mixture}, {"gaussian", DistributionKind::gaussian}},
                           "Of a whole corpus: a Gaussian for each theme (default), or the paper's one"));
  for (CLI::Option* option : all) option->group(kPapersGroup);
  return all;
}

}  // namespace

std::vector<CLI::Option*> add_sampling(CLI::App& command, Vec2SummOptions& options, std::size_t most_samples) {
  return {add_number<std::size_t>(command, "--samples", options.samples, 1, most_samples,
                                  "Vec2Summ: the vectors to draw (default: 10)"),
          add_amount(command, "--temperature", options.temperature, "Multiplies their covariance (default: 1.2)")};
}

std::vector<CLI::Option*> add_inverter(CLI::App& command, Vec2SummOptions& options) {
  std::vector<CLI::Option*> added{add_choice(command, "--inverter", options.inverter,
                                             {{"search", InverterKind::search}, {"vec2text", InverterKind::vec2text}},
                                             "How a vector becomes text (default: search)")};
  for (const auto& [name, model] :
       {std::pair("--hypothesizer", &options.vec2text.hypothesizer),
        std::pair("--corrector", &options.vec2text.corrector), std::pair("--gtr", &options.vec2text.encoder)}) {
    const std::string help = fmt::format("For vec2text: a name or a folder (default: {})", *model);
    added.push_back(command.add_option(name, *model, help)->type_name("NAME"));
  }
  return added;
}

std::vector<CLI::Option*> add_correction(CLI::App& command, Vec2SummOptions& options) {
  return {
      add_number<std::size_t>(command, "--steps", options.steps, 0, 100, "Rounds of correction (default: 5)"),
      add_number<std::size_t>(command, "--beam", options.beam, 1, 32, "Hypotheses that a round keeps (default: 4)")};
}

void add_vec2summ_options(CLI::App& command, Vec2SummOptions& options) {
  CLI::Option* kind = add_method(command, options).back();
  add_path(command, "--distribution-file", options.distribution_file, "Sample this saved one instead")
      ->type_name("FILE")
      ->group(kPapersGroup)
      ->excludes(kind);
}

CLI::Option* add_fidelity_options(CLI::App& command, Arguments& arguments) {
  EvaluateArguments& evaluate = arguments.evaluate;
  const std::vector<CLI::Option*> before = command.get_options();
  CLI::Option* fidelity = command.add_flag("--fidelity", evaluate.wants_fidelity,
                                           "Score Vec2Summ on a table of texts, or in a run's folder");
  const auto add_size = [&evaluate](const std::string& list) {
    for (const std::string_view size : split(list, ','))
      evaluate.fidelity.sizes.push_back(parse_number<std::size_t>("--sizes", std::string(size), 1, 100'000));
  };
  command
      .add_option_function<std::string>("--sizes", add_size, "Texts in each trial, as 50,500 (default: all, to 10,000)")
      ->type_name("N,...");
  add_number<std::size_t>(command, "--invert", evaluate.fidelity.inversions, 1, 500,
                          "Also invert this many held-out texts");
  command.add_option("--text", arguments.input.text, "The table's column of free text")
      ->type_name("COL")
      ->allow_extra_args(false);
  command.add_option("--sheet", arguments.input.sheet, "Its sheet")->type_name("NAME");
  command.add_option("--encoding", arguments.input.encoding, "Its encoding")->type_name("NAME");
  add_model_options(command, arguments.options);
  add_seed(command, arguments.options);
  add_llm_options(command, arguments.options.llm);
  add_server_options(command, arguments.options);
  add_method(command, arguments.options.summary.vec2summ);
  for (CLI::Option* option : command.get_options()) {
    if (std::ranges::count(before, option) > 0) continue;
    option->group(kPapersGroup);
    if (option != fidelity) option->needs(fidelity);
  }
  return fidelity;
}

void check_vec2summ_options(const CLI::App& command, Arguments& arguments) {
  const SummaryOptions& summary = arguments.options.summary;
  const OptionNames own{"--samples", "--temperature", "--inverter",     "--steps",
                        "--beam",    "--lambda",      "--distribution", "--distribution-file"};
  const bool summarizes = arguments.command == Command::kRun || arguments.command == Command::kSummarize;
  if (summarizes && summary.summarizer != SummarizerKind::vec2summ) {
    refuse_given(command, own, "is an option of Vec2Summ; add --summarizer vec2summ");
  }
  if (summarizes && !arguments.input.group.empty()) {
    refuse_given(command, {"--distribution", "--distribution-file"},
                 "is for a whole corpus; leave out it or --group-by");
  }
  if (summary.vec2summ.inverter == InverterKind::vec2text) {
    refuse_given(command, {"--lambda"}, "is an option of --inverter search; vec2text has no perplexity to weigh");
  } else {
    refuse_given(command, {"--hypothesizer", "--corrector", "--gtr"},
                 "is an option of vec2text; add --inverter vec2text");
  }
  if (arguments.command != Command::kEvaluate) return;
  EvaluateArguments& evaluate = arguments.evaluate;
  if (!first_given(command, {"--distribution"}).empty())
    evaluate.fidelity.distributions = {summary.vec2summ.distribution};
  evaluate.trial_option = first_given(command, own);
  if (evaluate.trial_option.empty())
    evaluate.trial_option = first_given(command, {"--sizes", "--invert", "--text", "--sheet", "--encoding"});
}

}  // namespace conspect::cli
