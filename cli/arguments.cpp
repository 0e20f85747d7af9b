#include "arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "conspect/error.h"
#include "d2cs_options.h"
#include "distribution_options.h"
#include "input_options.h"
#include "name_list.h"
#include "option_kinds.h"
#include "project_options.h"
#include "text/unicode.h"
#include "vec2summ_options.h"

namespace conspect::cli {

namespace {

/// An option that would have no effect is more likely a slip than a wish.
void refuse_prefix(const CLI::App& command, std::string_view prefix, std::string_view reason) {
  for (const CLI::Option* option : command.get_options()) {
    if (option->count() > 0 && option->get_name().starts_with(prefix))
      throw InputError(fmt::format("{} {}", option->get_name(), reason));
  }
}

void add_tedes_options(CLI::App& command, TedesOptions& options) {
  add_choice(command, "--tedes-topics", options.clustering,
             {{"auto", TopicClustering::automatic}, {"stc", TopicClustering::stc}, {"lingo", TopicClustering::lingo}},
             "How sentences are clustered (default: stc for English, else lingo)")
      ->group(kPapersGroup);
  add_choice(command, "--tedes-ranking", options.ranking,
             {{"tensor", TopicRanking::tensor}, {"tf-idf", TopicRanking::average_tf_idf}},
             "Rank topics by the decomposition (default), or by average tf-idf")
      ->group(kPapersGroup);
}

void hide_papers_options(CLI::App& app) {
  app.get_subcommand("distribution")->group("");
  for (CLI::App* command : app.get_subcommands()) {
    for (CLI::Option* option : command->get_options()) {
      if (option->get_group() == kPapersGroup) option->group("");
    }
  }
}

void add_summary_options(CLI::App& command, Arguments& arguments) {
  Options& options = arguments.options;
  add_number<std::size_t>(command, "--words", options.summary.words, 1, 100'000,
                          "The most words in a summary (default: 120, and 60 for a theme)");
  add_format(command, arguments);
  add_vectors(command, options, add_model_options(command, options));
  add_seed(command, options);
  add_llm_options(command, options.llm);
  add_server_options(command, options);
  command.get_option("--embed-url")->excludes("--vectors");
  add_choice(command, "--summarizer", options.summary.summarizer,
             {{"coverage", SummarizerKind::coverage},
              {"tedes", SummarizerKind::tedes},
              {"vec2summ", SummarizerKind::vec2summ}},
             "How texts are condensed (default: coverage)")
      ->group(kPapersGroup);
  add_tedes_options(command, options.summary.tedes);
  add_vec2summ_options(command, options.summary.vec2summ);
}

CLI::Option* add_label_options(CLI::App& command, LabelOptions& options) {
  const std::string group = "Themes against labels (ARI, AMI, NMI, purity)";
  CLI::Option* label =
      command.add_option("--label", options.column, "The column of true labels")->type_name("COL")->group(group);
  CLI::Option* file =
      add_path(command, "--label-file", options.file, "A table with that column, if the result lacks it");
  file->type_name("FILE")->group(group)->needs(label);
  command.add_option("--id", options.id, "That table's ids (default: \"id\")")
      ->type_name("COL")
      ->group(group)
      ->needs(file);
  add_choice(command, "--unplaced", options.unplaced,
             {{"separate", UnplacedRule::separate}, {"together", UnplacedRule::together}, {"omit", UnplacedRule::omit}},
             "Records without a theme: a group each (default), one group, or left out")
      ->group(group)
      ->needs(label);
  return label;
}

CLI::Option* add_reference_options(CLI::App& command, ReferenceOptions& options) {
  const std::string group = "Summaries against references (ROUGE)";
  const auto set_files = [&options](const std::vector<std::string>& files) {
    options.files.assign(files.begin(), files.end());
  };
  CLI::Option* files = command.add_option_function<std::vector<std::string>>(
      "--references", set_files, "Text files of one reference each, or JSON with \"group\" and \"summary\"");
  files->type_name("FILE")->group(group);
  for (CLI::Option* option :
       {command.add_option("--group-by", options.group, "The JSON key to pair them by (default: \"group\")")
            ->type_name("KEY"),
        command.add_flag("--stem", options.rouge.stem, "Compare the stems of English words"),
        add_path(command, "--wordnet", options.rouge.wordnet, "Stem, with the irregular forms in this folder")
            ->type_name("DIR")}) {
    option->group(group)->needs(files);
  }
  return files;
}

void add_evaluate(CLI::App& app, Arguments& arguments) {
  CLI::App& command = add_command(app, arguments, Command::kEvaluate, "evaluate",
                                  "Score themes against labels, or summaries against references");
  add_path(command, "RESULT", arguments.evaluate.result,
           "A run's folder, its documents.csv, the JSON of summarize, or a text file; - is standard input")
      ->type_name("")
      ->required();
  add_format(command, arguments);
  CLI::Option* label = add_label_options(command, arguments.evaluate.labels);
  CLI::Option* against =
      add_path(command, "--against", arguments.evaluate.against, "Another run, to measure their agreement (AMJI)");
  against->type_name("DIR");
  CLI::Option* references = add_reference_options(command, arguments.evaluate.references)->excludes(label, against);
  add_fidelity_options(command, arguments)->excludes(label, against, references);
}

/// With commas, each entry may be a phrase; without, each word is an entry.
void add_ignored(const std::vector<std::string>& lists, std::vector<std::string>& ignored) {
  for (const std::string& list : lists) {
    for (const std::string_view entry : list.find(',') != std::string::npos ? split(list, ',') : split_on_space(list))
      ignored.emplace_back(entry);
  }
}

void add_subject_options(CLI::App& run, Arguments& arguments) {
  Options& options = arguments.options;
  const auto ignore = [&options](const std::vector<std::string>& lists) { add_ignored(lists, options.ignore); };
  run.add_option_function<std::vector<std::string>>("--ignore", ignore,
                                                    "Words to keep out of themes and names, as in \"acme,New York\"")
      ->type_name("WORDS")
      ->allow_extra_args(false);
  run.add_option("--control-for", arguments.input.control, "Keep out of the themes what this column explains")
      ->type_name("COL")
      ->allow_extra_args(false);
  run.add_flag("--keep-brands", options.keep_brands, "Let the names of products, firms and places shape themes");
}

void add_coding_options(CLI::App& run, Options& options) {
  add_choice(run, "--unit", options.unit,
             {{"auto", Unit::automatic}, {"text", Unit::text}, {"sentence", Unit::sentence}},
             "Find themes among whole texts, or sentences (default: auto)");
  const auto read_codebook = [&options](const std::string& file) { options.codebook = read_codes(file, "--codebook"); };
  run.add_option_function<std::string>("--codebook", read_codebook,
                                       "Your own themes: names, and any descriptions and examples")
      ->type_name("FILE");
  const auto read_watch = [&options](const std::string& file) {
    options.watch = file == "none" ? std::vector<Code>() : read_codes(file, "--watch");
  };
  run.add_option_function<std::string>("--watch", read_watch,
                                       "What is rare but serious, or none (default: abuse, danger, fraud, privacy)")
      ->type_name("FILE");
}

void add_output_options(CLI::App& run, Options& options) {
  const std::string group = "Output";
  run.add_flag("--xlsx", options.output.xlsx, "Also write a workbook to hand over")->group(group);
  run.add_flag("--omit-texts", options.output.omit_texts, "Keep all texts but the quotes out of the report")
      ->group(group);
  run.add_flag("--redact", options.output.redact,
               "Mask email addresses, phone and card numbers, but not in the database")
      ->group(group);
  const auto mask_names = [&options](const std::string& file) {
    options.output.redact = true;
    options.output.masked_names = read_names(file);
  };
  run.add_option_function<std::string>("--redact-names", mask_names,
                                       "As --redact, and these names too: one on each line")
      ->type_name("FILE")
      ->group(group);
  run.add_flag("--overwrite", options.overwrite, "Start afresh in a folder that holds edits or added texts")
      ->group(group);
}

void add_commands(CLI::App& app, Arguments& arguments) {
  CLI::App& run =
      add_command(app, arguments, Command::kRun, "run", "Find the themes, summarize them and write a report");
  add_path(run, "-o,--output", arguments.output, "The folder for the results (default: <input name>-conspect)")
      ->type_name("DIR");
  add_number<std::size_t>(run, "--themes", arguments.options.themes, 1, 2000, "Exactly this many (default: found)");
  run.add_flag("--place-all", arguments.options.place_all, "Give every text its nearest theme, however poor the fit");
  add_coding_options(run, arguments.options);
  add_subject_options(run, arguments);
  add_output_options(run, arguments.options);
  add_input_options(run, arguments.input);
  add_counting_options(run, arguments.input);
  add_summary_options(run, arguments);
  add_method_options(run, arguments.options);
  run.footer("--help-all has other ways to summarize and to group, such as by shared authors or citations.");

  add_project_commands(app, arguments);

  CLI::App& summarize =
      add_command(app, arguments, Command::kSummarize, "summarize", "Summarize in quotes, without themes");
  summarize.add_option("--group-by", arguments.input.group, "A summary for each value of this column")
      ->type_name("COL");
  add_input_options(summarize, arguments.input);
  add_summary_options(summarize, arguments);

  CLI::App& inspect = add_command(app, arguments, Command::kInspect, "inspect", "Show how a file is read");
  add_format(inspect, arguments);
  add_input_options(inspect, arguments.input);
  add_counting_options(inspect, arguments.input);

  CLI::App& embed = add_command(app, arguments, Command::kEmbed, "embed", "Write each record's vector to a NumPy file");
  add_path(embed, "-o,--output", arguments.output, "The file to write")->type_name("FILE.npy")->required();
  add_input_options(embed, arguments.input);
  add_model_options(embed, arguments.options);
  add_server_options(embed, arguments.options);

  add_evaluate(app, arguments);
  add_distribution_commands(app, arguments);

  CLI::App& models = add_command(app, arguments, Command::kListModels, "models", "List or download models");
  models.require_subcommand(0, 1);
  add_command(models, arguments, Command::kListModels, "list", "The default models, and whether they are here");
  add_command(models, arguments, Command::kDownloadModels, "download", "Fetch models, to work offline later")
      .add_option("NAME", arguments.models, "Names on the hub (default: the English model)")
      ->type_name("");
}

}  // namespace

std::optional<Arguments> parse_arguments(int count, const char* const* words) {
  Arguments arguments;
  CLI::App app("Turns a pile of text into its themes, with cited summaries. Try: conspect run reviews.csv", "conspect");
  app.set_help_all_flag("--help-all", "Print every option, the papers' methods too");
  app.set_version_flag("--version", "conspect " CONSPECT_VERSION, "Print the version");
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(32);
  add_commands(app, arguments);
  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    if (request.get_name() == "CallForHelp") hide_papers_options(app);
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
    throw InputError(fmt::format("{}. See: conspect {}--help", error.what(), command));
  }
  if (app.get_subcommands().empty())
    throw InputError("name a command, as in: conspect run reviews.csv. See: conspect --help");
  const CLI::App& command = *app.get_subcommands()[0];
  const Options& options = arguments.options;
  if (options.summary.summarizer != SummarizerKind::tedes)
    refuse_prefix(command, "--tedes-", "is an option of TeDeS; add --summarizer tedes");
  if (options.llm.url.empty() && options.embedding.url.empty())
    refuse_prefix(command, "--llm-", "needs a server; add --llm URL or --embed-url URL");
  const CLI::App& innermost = command.get_subcommands().empty() ? command : *command.get_subcommands()[0];
  check_vec2summ_options(innermost, arguments);
  check_distribution_options(innermost, arguments);
  return arguments;
}

}  // namespace conspect::cli
