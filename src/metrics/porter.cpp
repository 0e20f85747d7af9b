#include "metrics/porter.h"

#include <initializer_list>
#include <string_view>

namespace conspect {

namespace {

struct Rule {
  std::string_view suffix;
  std::string_view replacement;
};

/// 'v' for each vowel and 'c' for each consonant; y is a vowel after a consonant.
std::string shape_of(std::string_view stem) {
  std::string shape;
  for (const char letter : stem) {
    const bool is_vowel =
        std::string_view("aeiou").find(letter) != std::string_view::npos || (letter == 'y' && shape.ends_with('c'));
    shape += is_vowel ? 'v' : 'c';
  }
  return shape;
}

/// Porter's m: how often a consonant follows a vowel.
int measure(std::string_view stem) {
  const std::string shape = shape_of(stem);
  int count = 0;
  for (std::size_t at = 1; at < shape.size(); ++at) count += shape[at - 1] == 'v' && shape[at] == 'c' ? 1 : 0;
  return count;
}

bool has_vowel(std::string_view stem) {
  return shape_of(stem).find('v') != std::string::npos;
}

/// Such as "hop" and "fil", which keep or regain a final e.
bool is_short(std::string_view stem) {
  return measure(stem) == 1 && shape_of(stem).ends_with("cvc") && stem.find_last_of("wxy") != stem.size() - 1;
}

std::string_view without(std::string_view word, std::size_t letters) {
  return word.substr(0, word.size() - letters);
}

/// Applies the rule with the longest suffix that the word has, if what comes before measures enough.
void replace_suffix(std::string& word, int least_measure, std::initializer_list<Rule> rules) {
  Rule longest;
  for (const Rule& rule : rules) {
    if (word.ends_with(rule.suffix) && rule.suffix.size() > longest.suffix.size()) longest = rule;
  }
  const std::string_view stem = without(word, longest.suffix.size());
  if (measure(stem) >= least_measure) word = std::string(stem).append(longest.replacement);
}

void strip_participle(std::string& word) {
  if (word.ends_with("eed")) return replace_suffix(word, 1, {{"eed", "ee"}});
  const std::size_t letters = word.ends_with("ed") ? 2 : word.ends_with("ing") ? 3 : 0;
  if (letters == 0 || !has_vowel(without(word, letters))) return;
  word.resize(word.size() - letters);
  const bool is_doubled = word.size() > 1 && word.back() == word[word.size() - 2];
  if (is_doubled && word.find_last_of("aeiouylsz") != word.size() - 1) {
    word.pop_back();
  } else if (word.ends_with("at") || word.ends_with("bl") || word.ends_with("iz") || is_short(word)) {
    word += 'e';
  }
}

void strip_derivations(std::string& word) {
  replace_suffix(word, 1,
                 {{"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"}, {"anci", "ance"}, {"izer", "ize"},
                  {"bli", "ble"},     {"alli", "al"},     {"entli", "ent"}, {"eli", "e"},     {"ousli", "ous"},
                  {"ization", "ize"}, {"ation", "ate"},   {"ator", "ate"},  {"alism", "al"},  {"iveness", "ive"},
                  {"fulness", "ful"}, {"ousness", "ous"}, {"aliti", "al"},  {"iviti", "ive"}, {"biliti", "ble"},
                  {"logi", "log"}});
  replace_suffix(word, 1,
                 {{"icate", "ic"}, {"ative"}, {"alize", "al"}, {"iciti", "ic"}, {"ical", "ic"}, {"ful"}, {"ness"}});
  for (const std::string_view suffix : {"al", "ance", "ence", "er", "ic", "able", "ible", "ant", "ement", "ou", "ism",
                                        "ate", "iti", "ous", "ive", "ize"}) {
    if (!word.ends_with(suffix)) continue;
    replace_suffix(word, 2, {{suffix}});
    break;
  }
  replace_suffix(word, 2, {{"ment"}});
  replace_suffix(word, 2, {{word.ends_with("sion") || word.ends_with("tion") ? "ion" : "ent"}});
}

}  // namespace

std::string porter_stem(std::string word) {
  if (word.size() < 3) return word;
  replace_suffix(word, 0, {{"sses", "ss"}, {"ies", "i"}, {"ss", "ss"}, {"s"}});
  strip_participle(word);
  if (word.ends_with('y') && has_vowel(without(word, 1))) word.back() = 'i';
  strip_derivations(word);
  if (word.ends_with('e') && !is_short(without(word, 1))) replace_suffix(word, 1, {{"e"}});
  if (word.ends_with("ll") && measure(word) > 1) word.pop_back();
  return word;
}

}  // namespace conspect
