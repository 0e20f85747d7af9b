#include "themes/brands/by_capitals.h"

#include <algorithm>
#include <unordered_map>

#include "base/hash.h"
#include "text/matching.h"
#include "themes/brands/candidates.h"

namespace conspect {

namespace {

// Among so many names, even those of very few texts count.
constexpr std::size_t kManyNames = 8;
constexpr std::size_t kFewestHolders = 2;
// Of a name's uses inside a sentence.
constexpr double kLeastCapitals = 0.7;
constexpr std::size_t kFewestCapitals = 2;
// A name that most write in lower case still has a capital of its own this often, and seldom an article. Such signs are
// weak, and count only where most names are written so.
constexpr double kLeastLoneCapitals = 0.06;
constexpr double kMostArticles = 0.2;
constexpr std::size_t kFewestCasualNames = 3;
// Where most names are subjects, only in short texts is likeness sharp enough to pick out a few that are not.
constexpr std::size_t kShortTextBytes = 300;
constexpr double kSureLikeness = 1.2;
// A name in this share of the texts needs no more proof, even an acronym, which is else more often a thing ("TV").
constexpr double kPervasiveShare = 0.1;

/// Whether a word beside these has a capital too, as in a heading or a longer name. They are inside a sentence.
bool is_among_capitals(const SampledText& text, std::size_t first, std::size_t last) {
  const auto counts = [&](std::size_t at) { return text.has_capital(at) && text.words[at].is_content(); };
  return counts(first - 1) || (last + 1 < text.words.size() && text.is_inside(last + 1) && counts(last + 1));
}

/// In English.
bool follows_article(const SampledText& text, std::size_t at) {
  return is_one_of(fold(text.spelling(at - 1, at - 1)), {"the", "a", "an", "my", "your", "our", "their", "this", "no"});
}

/// Calls `visit(key, first, last)` for each content word, and each two in a row.
template <typename Visit>
void for_each_run(const SampledText& text, Visit visit) {
  for (std::size_t at = 0; at < text.words.size(); ++at) {
    if (!text.words[at].is_content()) continue;
    visit(text.words[at].term, at, at);
    if (text.is_inside(at) && text.words[at - 1].is_content())
      visit(hash_pair(text.words[at - 1].term, text.words[at].term), at - 1, at);
  }
}

/// A word, or two, that some text writes with capitals inside a sentence.
struct Name : BrandCandidate {
  std::size_t capitals = 0;
  std::size_t lone_capitals = 0;
  std::size_t articles = 0;
  /// Whether it begins with a word of praise or blame.
  bool is_opinion = false;
  /// Whether it is on a list of English words, or has the ending of one.
  bool is_common_word = false;

  bool is_one_word() const { return terms[0] == terms[1]; }
  double share_of_uses(std::size_t count) const { return static_cast<double>(count) / static_cast<double>(uses); }
  bool is_casual() const { return share_of_uses(capitals) < kLeastCapitals; }
};

bool has_english_ending(std::string_view spelling) {
  const std::string folded = fold(spelling);
  return folded.ends_with("ed") || folded.ends_with("ing") || folded.ends_with("tion") || folded.ends_with("ment");
}

bool is_acronym(std::string_view spelling) {
  return 2 * count_characters(spelling, is_upper) > count_characters(spelling, is_letter);
}

std::vector<Name> widespread_names(std::span<const SampledText> sample, bool is_english) {
  std::unordered_map<Term, Name> names;
  for (const SampledText& text : sample) {
    for_each_run(text, [&](Term key, std::size_t first, std::size_t last) {
      if (!text.is_inside(first) || text.capitalises_nouns) return;
      if (!text.has_capital(first) || !text.has_capital(last)) return;
      const std::string_view spelling = text.spelling(first, last);
      Name& name = names[key];
      ++name.capitals;
      name.lone_capitals += is_among_capitals(text, first, last) || is_acronym(spelling) ? 0 : 1;
      ++name.spellings[spelling];
      name.is_opinion = text.words[first].is(word::kPositive | word::kNegative);
      name.is_common_word = text.words[last].flags != 0 || has_english_ending(spelling);
      name.terms = {text.words[first].term, text.words[last].term};
    });
  }
  std::erase_if(names, [](const auto& entry) { return entry.second.capitals < kFewestCapitals; });
  for (std::uint32_t text = 0; text < sample.size(); ++text) {
    for_each_run(sample[text], [&](Term key, std::size_t first, std::size_t /*last*/) {
      const auto found = names.find(key);
      if (found == names.end()) return;
      Name& name = found->second;
      if (sample[text].is_inside(first) && !sample[text].capitalises_nouns) {
        ++name.uses;
        name.articles += follows_article(sample[text], first) ? 1 : 0;
      }
      name.add_holder(text);
    });
  }
  const auto fewest = std::max(kFewestHolders, sample.size() / kTextsPerHolder);
  std::vector<Name> kept;
  for (auto& [key, name] : names) {
    if (name.holders.size() < fewest) continue;
    const bool may_be_casual = is_english && name.holders.size() >= kSureHolders && !name.is_opinion &&
                               !name.is_common_word && name.lone_capitals > kFewestCapitals &&
                               name.share_of_uses(name.lone_capitals) >= kLeastLoneCapitals &&
                               name.share_of_uses(name.articles) < kMostArticles;
    if (!name.is_casual() || may_be_casual) kept.push_back(std::move(name));
  }
  if (kept.size() < kManyNames)
    std::erase_if(kept, [](const Name& name) { return name.holders.size() < kSureHolders; });
  std::ranges::sort(kept, std::greater(), [](const Name& name) { return std::pair(name.holders.size(), name.terms); });
  return kept;
}

/// Whether a word is mostly a part of a longer name, as "Rock" is of "Hard Rock".
bool is_part(const Name& word, std::span<const Name> names) {
  return std::ranges::any_of(names, [&](const Name& longer) {
    return !longer.is_one_word() && std::ranges::count(longer.terms, word.terms[0]) > 0 &&
           4 * longer.holders.size() >= 3 * word.holders.size();
  });
}

/// Among people who give names their capitals, "WiFi" is no name.
void drop_casual_unless_usual(std::vector<Name>& names, std::span<const SampledText> sample) {
  if (std::ranges::none_of(names, &Name::is_casual)) return;
  const OtherWords others = words_beside(names, sample);
  std::erase_if(names, [&](const Name& name) {
    return name.is_casual() && others.likeness(name.holders) > OtherWords::kMostLikeness;
  });
  std::vector<Name> proper = names;
  const std::size_t casual = std::erase_if(proper, [](const Name& name) { return name.is_casual(); });
  if (casual < kFewestCasualNames || 2 * count_holders(proper) > count_holders(names)) names = std::move(proper);
}

}  // namespace

std::vector<std::string> find_brands_by_capitals(std::span<const SampledText> sample, const Languages& languages) {
  std::vector<Name> names = widespread_names(sample, languages.all().front().code() == "en");
  drop_casual_unless_usual(names, sample);
  if (names.empty()) return {};
  const OtherWords others = words_beside(names, sample);
  const bool are_all_brands = keep_subjectless(names, others);
  std::size_t bytes = 0;
  for (const SampledText& text : sample) bytes += text.text.size();
  if (!are_all_brands && bytes > kShortTextBytes * sample.size()) return {};

  std::vector<std::string> brands;
  for (const Name& name : names) {
    const double share = static_cast<double>(name.holders.size()) / static_cast<double>(sample.size());
    if (name.is_one_word() && (name.is_opinion || is_part(name, names))) continue;
    const bool is_sure = are_all_brands || (name.holders.size() >= kSureHolders && !name.is_opinion &&
                                            others.likeness(name.holders) < kSureLikeness);
    if ((share >= kPervasiveShare && name.holders.size() >= kSureHolders) || (is_sure && !is_acronym(name.spelling())))
      brands.emplace_back(name.spelling());
  }
  return brands;
}

}  // namespace conspect
