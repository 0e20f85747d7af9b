#include "distribution_options.h"

#include "input_options.h"
#include "option_kinds.h"
#include "vec2summ_options.h"

namespace conspect::cli {

namespace {

void add_files(CLI::App& command, Arguments& arguments, int most, const std::string& help) {
  const auto set = [&arguments](const std::vector<std::string>& files) {
    arguments.input.paths.assign(files.begin(), files.end());
  };
  command.add_option_function<std::vector<std::string>>("FILE", set, help)
      ->type_name("")
      ->required()
      ->expected(1, most);
}

}  // namespace

void add_distribution_commands(CLI::App& app, Arguments& arguments) {
  Vec2SummOptions& options = arguments.options.summary.vec2summ;
  CLI::App& parent =
      *app.add_subcommand("distribution", "Save, merge and sample Vec2Summ's distribution of some texts");
  parent.require_subcommand(1);
  const auto add = [&](Command kind, const std::string& name, const std::string& help) -> CLI::App& {
    CLI::App& command = add_command(parent, arguments, kind, name, help);
    const bool samples = kind == Command::kSampleDistribution;
    add_path(command, "-o,--output", arguments.output, "The file to write")
        ->type_name(samples ? "FILE.npy" : "FILE")
        ->required(!samples);
    add_format(command, arguments);
    return command;
  };

  CLI::App& fit = add(Command::kFitDistribution, "fit", "Save the mean and covariance of the texts' vectors");
  add_input_options(fit, arguments.input);
  add_vectors(fit, arguments.options, add_model_options(fit, arguments.options));
  add_server_options(fit, arguments.options);
  fit.get_option("--embed-url")->excludes("--vectors");
  add_inverter(fit, options);

  CLI::App& merge = add(Command::kMergeDistributions, "merge", "Join the distributions of several shards");
  add_files(merge, arguments, CLI::detail::expected_max_vector_size, "Saved distributions");

  CLI::App& sample = add(Command::kSampleDistribution, "sample", "Draw vectors, or with --inverter vec2text, texts");
  add_files(sample, arguments, 1, "A saved distribution");
  add_sampling(sample, options, 100'000);
  add_seed(sample, arguments.options);
  add_threads(sample, arguments.options);
  add_inverter(sample, options);
  add_correction(sample, options);
}

void check_distribution_options(const CLI::App& command, const Arguments& arguments) {
  const bool uses_vec2text = arguments.options.summary.vec2summ.inverter == InverterKind::vec2text;
  if (arguments.command == Command::kFitDistribution && uses_vec2text) {
    refuse_given(command, {"--vectors", "--embedding-model", "--embed-url"},
                 "does not go with --inverter vec2text, which has its own encoder");
  }
  if (arguments.command == Command::kSampleDistribution && uses_vec2text != arguments.output.empty()) {
    throw InputError(
        "ask for either vectors, with -o FILE.npy, or texts, with --inverter vec2text. To invert by search, lend it "
        "words: conspect summarize INPUT --summarizer vec2summ --distribution-file FILE");
  }
  if (arguments.command == Command::kSampleDistribution && !uses_vec2text) {
    refuse_given(command, {"--steps", "--beam"}, "is for texts; add --inverter vec2text, and leave out -o");
  }
}

}  // namespace conspect::cli
