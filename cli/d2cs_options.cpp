#include "d2cs_options.h"

#include <fmt/core.h>

#include <charconv>
#include <concepts>

#include "conspect/error.h"

namespace conspect::cli {

namespace {

template <typename Number>
D2csOption number(const std::string& name, Number& target, const std::string& help) {
  const auto set = [name, &target](const std::string& given) {
    const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), target);
    if (error == std::errc() && end == given.data() + given.size()) return;
    throw InputError(fmt::format("{} {}: give a number such as {}", name, given, std::integral<Number> ? "5" : "0.25"));
  };
  return {name, std::integral<Number> ? "N" : "X", help, set};
}

template <typename Text>
D2csOption text(const std::string& name, const std::string& type, Text& target, const std::string& help) {
  const auto set = [name, &target](const std::string& given) {
    if (!target.empty()) throw InputError(fmt::format("{} {}: it was given before; give it once", name, given));
    target = given;
  };
  return {name, type, help, set};
}

JudgeKind judge_named(const std::string& name) {
  if (name == "embedded") return JudgeKind::embedded;
  if (name == "llm") return JudgeKind::llm;
  throw InputError(fmt::format("--judge {}: choose one of embedded|llm", name));
}

}  // namespace

std::vector<D2csOption> d2cs_options(D2csOptions& options) {
  return {
      text("--edges", "FILE", options.edges, "D2CS: known links between ids, in columns source, target and weight"),
      {"--link-by", "COL", "D2CS: link records that share a value, such as an author; may be repeated",
       [&](const std::string& column) { options.link_by.push_back(column); }},
      {"--judge", "embedded|llm", "D2CS: who scores texts against summaries (default: llm with --llm)",
       [&](const std::string& name) { options.judge = judge_named(name); }},
      text("--refine-model", "NAME", options.refine_model,
           "D2CS: the model that refines drafts (default: --llm-model)"),
      text("--judge-model", "NAME", options.judge_model,
           "D2CS: the model that scores and rates (default: --llm-model)"),
      number("--d2cs-neighbours", options.neighbours, "The k of the graph (default: 10, or fewer in a small corpus)"),
      number("--d2cs-resolution", options.resolution,
             "Higher gives more themes (default: 1 to 3, by the corpus's size)"),
      number("--d2cs-lambda", options.lambda, "A round scales edges by 1 plus or minus this (default: 0.5)"),
      number("--d2cs-rounds", options.rounds, "The most rounds; 1 gives no feedback (default: 4)"),
      number("--d2cs-cut-rare", options.rare_share, "The share of sentences filtered as too rare (default: 0.075)"),
      number("--d2cs-cut-common", options.common_share, "The share filtered as too common (default: 0.075)"),
      {"--d2cs-no-filter", "", "Set both shares to 0",
       [&](const std::string& /*given*/) { options.rare_share = options.common_share = 0; }},
      number("--d2cs-long-text", options.long_text_words, "Condense texts of more words than this (default: 300)"),
      text("--d2cs-label", "COL", options.label, "True labels, used only to report each round's purity")};
}

}  // namespace conspect::cli
