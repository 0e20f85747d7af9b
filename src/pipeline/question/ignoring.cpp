#include "pipeline/question/ignoring.h"

#include <fmt/format.h>

#include "base/task.h"
#include "conspect/error.h"
#include "text/brands.h"
#include "themes/controls.h"

namespace conspect {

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
  for (const std::string& brand : find_brands(texts.all().first(texts.ordinary()), texts.languages(), monitor))
    texts.ignore(brand);
  const auto brands = std::span(texts.ignored().listed()).subspan(before);
  if (brands.empty()) return;
  const std::size_t named = std::min(brands.size(), kMostNamed);
  note(monitor, fmt::format("Grouping by subject, and not by the name{} {}{} (--keep-brands lets names count)",
                            brands.size() > 1 ? "s" : "", fmt::join(brands.first(named), ", "),
                            named < brands.size() ? fmt::format(" and {} more", brands.size() - named) : ""));
}

}  // namespace conspect
