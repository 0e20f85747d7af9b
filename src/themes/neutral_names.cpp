#include "themes/neutral_names.h"

#include <algorithm>
#include <utility>

#include "text/display.h"
#include "text/leaning.h"
#include "themes/grammar.h"
#include "themes/names.h"

namespace conspect {

namespace {

/// The longest run of words that takes no side, from one content word to another.
std::string_view neutral_part(std::string_view phrase, const Language& language) {
  const std::vector<Word> words = split_words(phrase, language);
  const std::vector<bool> is_partial = find_partial_words(phrase, words, language);
  Span best;
  std::size_t most = 1;
  for (std::size_t index = 0, first = 0, content = 0; index < words.size(); ++index) {
    if (is_partial[index]) content = 0;
    if (is_partial[index] || !words[index].is_content() || words[index].is(word::kWeak)) continue;
    if (content++ == 0) first = index;
    if (content < most) continue;
    most = content;
    best = {words[first].span.begin, words[index].span.end};
  }
  // "Hours late" leaves no subject.
  return language.code() == "en" && is_vague(fold(best.in(phrase))) ? "" : best.in(phrase);
}

/// The same for each of the two things that a name may join.
std::string neutral_parts(std::string_view name, const Language& language) {
  for (const std::string_view joint : {" & ", " and "}) {
    const std::size_t at = name.find(joint);
    if (at == std::string_view::npos) continue;
    const std::string_view first = neutral_part(name.substr(0, at), language);
    const std::string_view second = neutral_part(name.substr(at + joint.size()), language);
    if (!first.empty() && !second.empty() && fold(first) != fold(second))
      return std::string(first).append(joint).append(second);
  }
  return std::string(neutral_part(name, language));
}

/// What an English name's verdict is on, if the word itself shows that: "late" is on punctuality. Else empty.
std::string_view aspect_of(std::string_view name, const Language& language) {
  static constexpr std::pair<std::string_view, std::string_view> kAspects[] = {
      {"punctuality", "late punctual delayed delay delays"},
      {"speed", "slow slower slowly sluggish fast faster quick quickly"},
      {"price", "expensive overpriced pricey cheap affordable"},
      {"cleanliness", "dirty filthy clean spotless"},
      {"noise", "noisy loud quiet"},
      {"comfort", "uncomfortable comfortable comfy"},
      {"courtesy", "rude unfriendly polite friendly courteous"},
      {"helpfulness", "unhelpful helpful"},
      {"clarity", "confusing unclear clear"},
      {"reliability", "unreliable reliable"},
      {"safety", "unsafe dangerous safe"},
      {"accuracy", "inaccurate accurate"}};
  if (language.code() != "en") return {};
  for (const Word& word : split_words(name, language)) {
    const std::string folded = fold(word.span.in(name));
    for (const auto& [aspect, verdicts] : kAspects) {
      if (std::ranges::count(split_on_space(verdicts), folded) > 0) return aspect;
    }
  }
  return {};
}

bool share_a_word(std::string_view a, std::string_view b, const Language& language) {
  const std::vector<Word> others = split_words(b, language);
  return std::ranges::any_of(split_words(a, language), [&](const Word& word) {
    return word.is_content() && std::ranges::count(others, word.term, &Word::term) > 0;
  });
}

}  // namespace

bool takes_a_side(std::string_view name, const Languages& languages) {
  if (name.starts_with(kMixedOpening)) return false;
  const Language& language = languages.of(name);
  const std::vector<Word> words = split_words(name, language);
  // "Thanks" tells what texts do, however they mean it.
  if (words.size() == 1 && words[0].is(word::kGreeting)) return false;
  return std::ranges::count(find_partial_words(name, words, language), true) > 0;
}

std::vector<std::string> neutral_names(std::string_view name, std::span<const std::string> keywords,
                                       const Languages& languages, const std::set<std::string>& taken) {
  const Language& language = languages.of(name);
  const std::string rest = neutral_parts(name, language);
  std::vector<std::string_view> subjects{rest};
  for (const std::string& keyword : keywords) subjects.push_back(neutral_part(keyword, language));
  // A keyword of several words is surely a subject. One word may be any that happens to be frequent.
  std::erase(subjects, "");
  const std::string_view aspect = rest.empty() ? aspect_of(name, language) : "";
  if (!aspect.empty() && (subjects.empty() || subjects[0].find(' ') == std::string_view::npos))
    subjects.insert(subjects.begin(), aspect);
  if (subjects.empty()) return {};
  std::vector<std::string> names{as_title(subjects[0])};
  const std::string joint = is_pair(names[0]) ? ", " : language.code() == "en" ? " and " : " & ";
  for (const std::string_view other : std::span(subjects).subspan(1)) {
    names.push_back(share_a_word(subjects[0], other, language) ? as_title(other) : names[0] + joint + printable(other));
  }
  // "App" says nothing beside "Best app".
  std::stable_partition(names.begin(), names.end(), [&](const std::string& neutral) {
    const auto has_it = [&](const std::string& other) {
      return other != fold(name) && share_a_word(neutral, other, language);
    };
    return neutral.find(' ') != std::string::npos || std::ranges::none_of(taken, has_it);
  });
  return names;
}

}  // namespace conspect
