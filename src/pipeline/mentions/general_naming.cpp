#include <algorithm>

#include "pipeline/mentions/coding.h"
#include "text/words.h"
#include "themes/names.h"

namespace conspect {

void mark_general_names(const Languages& languages, Analysis& analysis) {
  const Language& language = languages.all()[0];
  if (language.code() != "en") return;
  std::vector<std::vector<Word>> names;
  names.reserve(analysis.themes.size());
  for (const Theme& theme : analysis.themes)
    names.push_back(split_words(theme.name.starts_with(kMixedOpening) ? "" : theme.name, language));
  for (std::size_t index = 0; index < names.size(); ++index) {
    Theme& theme = analysis.themes[index];
    if (theme.is_given || names[index].size() != 1 || !names[index][0].is_content() ||
        names[index][0].is(word::kPositive | word::kNegative | word::kGreeting)) {
      continue;
    }
    const auto narrows = [&](const std::vector<Word>& other) {
      return other.size() > 1 && std::ranges::count(other, names[index][0].term, &Word::term) > 0;
    };
    const std::string name = theme.name + " in general";
    if (std::ranges::none_of(names, narrows) || std::ranges::count(analysis.themes, name, &Theme::name) > 0) continue;
    for (Theme& area : analysis.areas) {
      if (area.id == theme.parent && area.name == theme.name && !area.is_given &&
          std::ranges::count(analysis.themes, area.id, &Theme::parent) == 1) {
        area.name = name;
      }
    }
    theme.name = name;
  }
}

}  // namespace conspect
