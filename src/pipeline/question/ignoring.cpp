#include "pipeline/question/ignoring.h"

#include <fmt/format.h>

#include "base/task.h"
#include "conspect/error.h"
#include "pipeline/models/model_choice.h"
#include "themes/brands/by_capitals.h"
#include "themes/brands/by_rivalry.h"
#include "themes/controls.h"

namespace conspect {

namespace {

std::vector<std::string> find_all_brands(const Texts& texts, const Options& options, const Monitor& monitor) {
  const auto sample = read_word_sample(texts.all().first(texts.ordinary()), texts.languages(), monitor);
  const Capitals capitals = use_of_capitals(sample, texts.languages());
  std::vector<std::string> brands;
  // Another script may still have names in Latin letters.
  if (capitals == Capitals::kOnNames || capitals == Capitals::kRare)
    brands = find_brands_by_capitals(sample, texts.languages());
  if ((capitals == Capitals::kOnNouns || capitals == Capitals::kRare) && uses_transformer(options.embedding)) {
    const auto encoder = open_transformer(options.embedding.model, options.embedding.thorough, monitor);
    std::ranges::move(find_brands_by_rivalry(sample, *encoder, monitor), std::back_inserter(brands));
  }
  return brands;
}

}  // namespace

void choose_ignored_words(Texts& texts, const Options& options, const Monitor& monitor) {
  constexpr std::size_t kMostNamed = 6;
  if (options.method == GroupingMethod::d2cs && !texts.corpus().control_columns.empty())
    throw InputError("--control-for needs the default --method; with D2CS, name the column's words with --ignore");
  for (const std::string& phrase : options.ignore) texts.ignore(phrase);
  for (const std::string& value : control_values(texts.corpus())) texts.ignore(value);
  if (!options.embedding.vectors.empty()) {
    if (!options.ignore.empty())
      note(monitor, "--ignore keeps words out of names, but cannot take them out of --vectors");
    return;
  }
  if (options.keep_brands) return;
  const std::size_t before = texts.ignored().listed().size();
  for (const std::string& brand : find_all_brands(texts, options, monitor)) texts.ignore(brand);
  const auto brands = std::span(texts.ignored().listed()).subspan(before);
  if (brands.empty()) return;
  const std::size_t named = std::min(brands.size(), kMostNamed);
  note(monitor, fmt::format("Grouping by subject, and not by the name{} {}{} (--keep-brands lets names count)",
                            brands.size() > 1 ? "s" : "", fmt::join(brands.first(named), ", "),
                            named < brands.size() ? fmt::format(" and {} more", brands.size() - named) : ""));
}

}  // namespace conspect
