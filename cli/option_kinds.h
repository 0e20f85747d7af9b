#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "arguments.h"
#include "base/ascii.h"
#include "conspect/error.h"

namespace conspect::cli {

// The kinds of option, and the options that several commands share.

/// The group of options that only --help-all shows.
inline constexpr const char* kPapersGroup = "From the papers";
inline constexpr const char* kServerGroup = "Servers (texts are sent there; the key comes from CONSPECT_API_KEY)";

template <typename Number>
Number parse_number(const std::string& name, const std::string& given, Number least, Number most) {
  const std::optional<Number> value = number_in<Number>(given);
  if (value && *value >= least && *value <= most) return *value;
  throw InputError(fmt::format("{} {}: give a whole number from {} to {}", name, given, least, most));
}

template <typename Number>
CLI::Option* add_number(CLI::App& command, const std::string& name, Number& target, Number least, Number most,
                        const std::string& help) {
  const auto set = [=, &target](const std::string& given) { target = parse_number(name, given, least, most); };
  return command.add_option_function<std::string>(name, set, help)->type_name("N");
}

template <typename Choice>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Choice& target,
                        const std::vector<std::pair<std::string, Choice>>& choices, const std::string& help) {
  std::string names;
  for (const auto& choice : choices) names += (names.empty() ? "" : "|") + choice.first;
  const auto set = [=, &target](const std::string& given) {
    const auto found = std::ranges::find(choices, given, &std::pair<std::string, Choice>::first);
    if (found == choices.end()) throw InputError(fmt::format("{} {}: choose one of {}", name, given, names));
    target = found->second;
  };
  return command.add_option_function<std::string>(name, set, help)->type_name(names);
}

inline CLI::Option* add_path(CLI::App& command, const std::string& name, std::filesystem::path& target,
                             const std::string& help) {
  return command.add_option_function<std::string>(
      name, [&target](const std::string& path) { target = path; }, help);
}

inline CLI::App& add_command(CLI::App& parent, Arguments& arguments, Command kind, const std::string& name,
                             const std::string& help) {
  CLI::App& command = *parent.add_subcommand(name, help);
  command.preparse_callback([&arguments, kind](std::size_t /*remaining*/) { arguments.command = kind; });
  command.add_flag("-q,--quiet", arguments.quiet, "No progress or notes");
  return command;
}

inline void add_format(CLI::App& command, Arguments& arguments) {
  add_choice(command, "--format", arguments.format,
             {{"text", Format::kText}, {"json", Format::kJson}, {"jsonl", Format::kJsonLines}},
             "What goes to standard output");
}

inline void add_threads(CLI::App& command, Options& options) {
  constexpr std::size_t kMostThreads = 1024;
  add_number<std::size_t>(command, "--threads", options.threads, 1, kMostThreads, "Cores to use (default: all)")
      ->group("Model");
}

inline void add_seed(CLI::App& command, Options& options) {
  add_number<std::uint64_t>(command, "--seed", options.seed, 0, INT64_MAX, "For the random choices (default: 0)")
      ->group("Model");
}

inline void add_vectors(CLI::App& command, Options& options, CLI::Option* model) {
  add_path(command, "--vectors", options.embedding.vectors, "Your own embeddings, a row for each record")
      ->type_name("FILE.npy")
      ->group("Model")
      ->excludes(model);
}

/// Returns --embedding-model.
inline CLI::Option* add_model_options(CLI::App& command, Options& options) {
  CLI::Option* model = command
                           .add_option("--embedding-model", options.embedding.model,
                                       "A model's name on the hub, a folder, or lexical (default: by language)")
                           ->type_name("NAME")
                           ->group("Model");
  command.add_flag("--thorough", options.embedding.thorough, "Every text through the model, at full precision")
      ->group("Model");
  add_threads(command, options);
  return model;
}

inline CLI::Option* add_url(CLI::App& command, const std::string& name, std::string& target, const std::string& help) {
  const auto set = [name, &target](const std::string& url) {
    if (url.empty()) throw InputError(name + " is empty; give a web address, such as http://localhost:11434/v1");
    target = url;
  };
  return command.add_option_function<std::string>(name, set, help)->type_name("URL")->group(kServerGroup);
}

inline void add_llm_options(CLI::App& command, LlmOptions& options) {
  CLI::Option* url = add_url(command, "--llm", options.url, "A server of OpenAI's protocol, to write names and prose");
  command.add_option("--llm-model", options.model, "The model's name there")
      ->type_name("NAME")
      ->group(kServerGroup)
      ->needs(url);
}

inline void add_server_options(CLI::App& command, Options& options) {
  LlmOptions& limits = options.llm;
  add_url(command, "--embed-url", options.embedding.url, "A server for the vectors; --embedding-model names its model");
  for (CLI::Option* option :
       {add_number<std::size_t>(command, "--llm-max-calls", limits.max_calls, 1, INT32_MAX,
                                "The most calls to a server"),
        add_number<std::size_t>(command, "--llm-parallel", limits.parallel, 1, 256, "Requests at once (default: 4)"),
        add_number<double>(command, "--llm-timeout", limits.timeout_seconds, 1, 86400,
                           "Seconds for one (default: 300)")}) {
    option->group(kServerGroup);
  }
  if (command.get_name() == "run") return;
  add_path(command, "--llm-cache", limits.cache, "Where replies are kept (default: ~/.cache/conspect/replies.db)")
      ->type_name("FILE")
      ->group(kServerGroup);
}

using OptionNames = std::initializer_list<const char*>;

/// The first of these options that was given, or nothing.
inline std::string first_given(const CLI::App& command, OptionNames names) {
  for (const char* name : names) {
    const CLI::Option* option = command.get_option_no_throw(name);
    if (option != nullptr && option->count() > 0) return name;
  }
  return "";
}

inline void refuse_given(const CLI::App& command, OptionNames names, std::string_view reason) {
  if (const std::string name = first_given(command, names); !name.empty())
    throw InputError(fmt::format("{} {}", name, reason));
}

}  // namespace conspect::cli
