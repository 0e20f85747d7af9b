#include "themes/phrases.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "base/hash.h"
#include "base/indices.h"
#include "base/task.h"

namespace conspect {

namespace {

constexpr std::size_t kPhraseSampleTexts = 1500;
constexpr std::size_t kLeastTextBytes = 1500;
constexpr std::size_t kLongestPhrase = 5;
constexpr std::size_t kLongestPhraseBytes = 60;
constexpr std::size_t kMostPhrases = 3000;
// Among fewer texts, the best name may occur only once.
constexpr std::size_t kFewTexts = 120;
constexpr float kMostBound = 0.6F;
// So many texts show a group's language. In running text, at least this share of words are stop words.
constexpr std::size_t kLanguageSample = 40;
constexpr float kLeastStopShare = 0.2F;
// A number in a phrase that fewer texts hold is one case's detail, as in "on hold for 45 minutes".
constexpr std::size_t kFewestNumberHolders = 5;
// What is read of all groups together, for the grammar of the small ones.
constexpr std::size_t kBackgroundBytes = 40'000;
// Shares of a phrase's uses.
constexpr float kLeastDetermined = 0.25F;
constexpr float kLeastPlural = 0.08F;

std::vector<ReadText> read_sample(const Texts& texts, std::span<const Member> members, std::size_t most_bytes) {
  std::vector<Member> sample(members.begin(), members.end());
  std::ranges::stable_sort(sample, std::greater(), [](const Member& member) { return member.weight / 8; });
  const std::size_t text_bytes = std::max(kLeastTextBytes, most_bytes / sample.size());
  std::vector<ReadText> readings;
  for (std::size_t bytes = 0; readings.size() < std::min(sample.size(), kPhraseSampleTexts) && bytes < most_bytes;) {
    const Member& member = sample[readings.size()];
    const std::string_view whole = texts[member.text];
    const std::string_view text = start_of(whole, text_bytes);
    // A repeated text counts for more, but its wording is still only one text's.
    const Language& language = texts.languages().of(text);
    readings.push_back({text, split_words(text, language), std::sqrt(static_cast<float>(member.weight)), &language});
    if (text.size() < whole.size() && !readings.back().words.empty()) readings.back().words.pop_back();
    texts.ignored().mark(readings.back().words);
    bytes += text.size();
  }
  return readings;
}

/// A language of too few texts to count in the corpus may still fill a group. This marks its stop words there, and
/// returns what the readings then refer to.
std::optional<Languages> adopt_own_language(std::span<ReadText> readings) {
  const auto has_stop_words = [&](auto is_stop) {
    std::size_t stops = 0;
    std::size_t words = 0;
    for (const ReadText& reading : readings.first(std::min(readings.size(), kLanguageSample))) {
      words += reading.words.size();
      for (const Word& word : reading.words) stops += is_stop(word, reading) ? 1 : 0;
    }
    return static_cast<float>(stops) >= kLeastStopShare * static_cast<float>(words);
  };
  if (has_stop_words([](const Word& word, const ReadText&) { return word.is(word::kStop); })) return std::nullopt;
  std::vector<std::string_view> sample;
  for (const ReadText& reading : readings.first(std::min(readings.size(), kLanguageSample)))
    sample.push_back(reading.text);
  std::optional<Languages> found(std::in_place, sample);
  const Language& own = found->all().front();
  const auto flags_of = [&](const Word& word, const ReadText& reading) {
    return own.flags(fold(word.span.in(reading.text)));
  };
  if (!own.has_word_lists() ||
      !has_stop_words([&](const Word& word, const ReadText& in) { return (flags_of(word, in) & word::kStop) != 0; }))
    return std::nullopt;
  for (ReadText& reading : readings) {
    reading.language = &own;
    for (Word& word : reading.words) word.flags |= flags_of(word, reading);
  }
  return found;
}

/// Calls `visit(key, begin, end)` for each run of words that could be a phrase. A word's key is its term.
template <typename Visit>
void for_each_run(const ReadText& reading, Visit visit) {
  const std::vector<Word>& words = reading.words;
  for (std::size_t begin = 0; begin < words.size(); ++begin) {
    if (!reading.is_nameable(begin)) continue;
    Term key = words[begin].term;
    visit(key, begin, begin + 1);
    for (std::size_t at = begin + 1; at < begin + kLongestPhrase && reading.continues(at); ++at) {
      if (words[at].is(word::kStop) && !words[at].is(word::kJoiner)) break;
      if (words[at].span.end - words[begin].span.begin > kLongestPhraseBytes) break;
      key = hash_pair(key, words[at].term);
      // "Top up" and "check-in" end with a particle.
      const bool is_particle = words[at].is(word::kParticle) && at == begin + 1 && !words[at - 1].is(word::kWeak);
      if (reading.is_nameable(at) || is_particle) visit(key, begin, at + 1);
    }
  }
}

struct Occurrences {
  float weight = 0;
  std::uint32_t holders = 0;
  std::uint32_t last_holder = UINT32_MAX;
};

/// What is gathered over a phrase's uses.
struct Uses {
  /// Those that start a sentence, or shout, count for less: their case may not be the word's own.
  std::map<std::string_view, float> spellings;
  /// Of the uses right after a negation, with it.
  std::map<std::string_view, float> denials;
  float all = 0;
  /// Those after a word without which it makes no sense: "two hours late".
  float bound = 0;
  /// Those after an English word such as "a" or "the".
  float determined = 0;
  bool has_number = false;
  bool starts_with_opinion = false;
  bool ends_with_opinion = false;
  const Language* language = nullptr;
};

void record_use(const ReadText& reading, std::size_t begin, std::size_t end, Phrase& phrase, Uses& uses) {
  const std::span<const Word> words = std::span(reading.words).subspan(begin, end - begin);
  const std::string_view spelling = Span{words.front().span.begin, words.back().span.end}.in(reading.text);
  const bool shouts = spelling.size() > 3 && count_characters(spelling, is_lower) == 0;
  const bool starts_with_and = spelling.starts_with("ו");  // in Hebrew
  // German declines adjectives, and the form that starts a sentence is most likely the one to stand alone.
  const float at_start = reading.language->code() == "de" ? 8 : 0.4F;
  uses.spellings[spelling] += shouts || starts_with_and ? 0.1F : reading.continues(begin) ? 1 : at_start;
  phrase.closed_after += reading.is_open_after(end) ? 0 : 1;
  phrase.closed_before += reading.is_open_before(begin) ? 0 : 1;
  if (reading.continues(begin) && reading.words[begin - 1].is(word::kNumber | word::kBinding)) ++uses.bound;
  if (reading.continues(begin) && reading.words[begin - 1].is(word::kNegation))
    ++uses.denials[Span{reading.words[begin - 1].span.begin, words.back().span.end}.in(reading.text)];
  if (reading.is_determined(begin)) ++uses.determined;
  if (uses.all++ > 0) return;
  uses.language = reading.language;
  uses.has_number = std::ranges::any_of(words, [](const Word& word) { return word.is(word::kNumber); });
  uses.ends_with_opinion = words.back().is(word::kPositive | word::kNegative);
  uses.starts_with_opinion = words.front().is(word::kPositive | word::kNegative);
  phrase.is_list = std::ranges::any_of(split_on_space(spelling), is_conjunction);
  phrase.words = words.size();
  phrase.terms = content_terms(words);
  // "Thanks" can name a theme, where "thanks for the flight" and "likes" cannot.
  phrase.is_opinion = words.size() == 1 && words[0].is(word::kPositive | word::kNegative | word::kGreeting);
  phrase.is_weak = !phrase.is_opinion &&
                   (words.front().is(word::kWeak | word::kGreeting) || words.back().is(word::kWeak | word::kGreeting));
  const std::string last = fold(words.back().span.in(reading.text));
  if (reading.language->code() != "en") return;
  // "Ten minutes past" is one case.
  const bool starts_with_amount = words.front().is(word::kBinding);
  if (words.size() == 1 ? is_vague(last) : starts_with_amount || trails_off(last)) phrase.is_weak = true;
}

/// "Bag" needs an article where "bags" does not. So an English phrase that often has one takes its plural, if the texts
/// use that too.
std::string_view in_heading_number(std::string_view spelling, const Uses& uses) {
  if (uses.language->code() != "en" || uses.determined < kLeastDetermined * uses.all) return spelling;
  const std::string singular = fold(spelling);
  const std::string plural =
      singular.ends_with('y') ? singular.substr(0, singular.size() - 1) + "ies" : singular + "es";
  std::string_view best;
  float weight = 0;
  for (const auto& [other, own_weight] : uses.spellings) {
    if (other.size() <= spelling.size() || (fold(other) != singular + "s" && fold(other) != plural)) continue;
    if (best.empty() || own_weight > uses.spellings.at(best)) best = other;
    weight += own_weight;
  }
  return weight >= kLeastPlural * uses.all ? best : spelling;
}

/// "Not easy to use", where most uses of "easy to use" are denied. Else empty.
std::string_view usual_denial(const Uses& uses) {
  float denied = 0;
  for (const auto& [spelling, count] : uses.denials) denied += count;
  if (denied <= kMostBound * uses.all) return {};
  return heaviest_key(uses.denials);
}

void conclude(const Uses& uses, const Grammar& grammar, Phrase& phrase) {
  const auto appeal = [&](const auto& spelling) {
    return spelling.second * (grammar.needs_more(spelling.first) ? 0.3F : 1);
  };
  const std::string_view spelling = std::ranges::max_element(uses.spellings, {}, appeal)->first;
  const bool is_german = uses.language->code() == "de";
  phrase.text = is_german ? spelling : grammar.in_usual_case(spelling);
  // "Paying jobs" is what is left of "higher paying jobs" and "well paying jobs".
  const bool is_cut = phrase.words > 1 && split_on_space(spelling)[0].ends_with("ing") &&
                      uses.all - phrase.closed_before > kMostBound * uses.all;
  // "Guests arrived" tells of one day, where "card declined" is a complaint.
  const bool is_event =
      phrase.holders == 1 && spelling.ends_with("ed") && !uses.ends_with_opinion && !spelling.ends_with("eed");
  phrase.needs_more = is_cut || is_event || grammar.needs_more(phrase.text) ||
                      (is_german && is_german_fragment(phrase.text)) ||
                      (phrase.words > 1 && uses.bound > kMostBound * uses.all) ||
                      (uses.has_number && phrase.holders < kFewestNumberHolders) ||
                      (!uses.starts_with_opinion && grammar.ends_with_purpose(phrase.text));
  phrase.is_opinion = phrase.is_opinion || (phrase.words == 1 && grammar.is_predicate(phrase.text));
  phrase.is_proper = !is_german && grammar.is_proper(phrase.text);
  phrase.is_noun_phrase = uses.language->code() != "en" || grammar.is_noun_phrase(phrase.text);
  phrase.can_pair = phrase.is_noun_phrase && !phrase.is_opinion && !phrase.is_list &&
                    (uses.language->code() == "en" ? grammar.ends_with_known_noun(phrase.text)
                                                   : grammar.ends_inside_sentences(phrase.text));
  if (const std::string_view plural = in_heading_number(spelling, uses); plural != spelling)
    phrase.text = grammar.in_usual_case(plural);
  if (const std::string_view denial = usual_denial(uses); !denial.empty())
    phrase.text = is_german ? denial : grammar.in_usual_case(denial);
  // As if it had one more use, half open: a single use proves little.
  phrase.closed_after = (phrase.closed_after + 0.5F) / (uses.all + 1);
  // What comes before "late" only says how late.
  phrase.closed_before = ((phrase.is_opinion ? uses.all : phrase.closed_before) + 0.5F) / (uses.all + 1);
}

/// `places` says where each word is among `phrases`. A word that is not there has no known holders.
TextSet holders_of_all(std::span<const Term> terms, std::span<const Phrase> phrases,
                       const std::unordered_map<Term, std::size_t>& places) {
  TextSet holders;
  holders.set();
  for (const Term term : terms) {
    const auto place = places.find(term);
    if (place == places.end()) return {};
    holders &= phrases[place->second].touched;
  }
  return holders;
}

}  // namespace

float Phrase::wholeness() const {
  const float weakness = !is_weak ? 1 : words == 1 ? 0.04F : 0.15F;
  // A noun is whole without the words that narrow it, where "paying jobs" is not.
  const float start = words == 1 ? 0.5F + 0.4F * closed_before : 0.3F + 0.7F * closed_before;
  return (0.15F + 0.85F * closed_after) * start * weakness * (is_opinion ? 0.6F : 1) * (needs_more ? 0.3F : 1) *
         (is_noun_phrase ? 1 : 0.75F);
}

std::vector<Term> content_terms(std::span<const Word> words) {
  std::vector<Term> terms;
  for (const Word& word : words) {
    if (word.is_content()) terms.push_back(word.term);
  }
  sort_unique(terms);
  return terms;
}

Grammar background_grammar(const Texts& texts, std::span<const std::vector<Member>> groups) {
  Grammar grammar;
  if (groups.size() < 2 || std::ranges::none_of(groups, [](const auto& group) { return group.size() < kFewTexts; }))
    return grammar;
  for (const std::vector<Member>& members : groups) {
    const auto some = std::span(members).first(std::min(members.size(), kFewTexts));
    for (const ReadText& reading : read_sample(texts, some, kBackgroundBytes / groups.size())) grammar.learn(reading);
  }
  return grammar;
}

PhraseCounts::PhraseCounts(const Texts& texts, std::span<const Member> members, std::size_t sample_bytes,
                           const Grammar& background, const Monitor& monitor) {
  std::vector<ReadText> readings = read_sample(texts, members, sample_bytes);
  const std::optional<Languages> own = adopt_own_language(readings);
  if (own && std::ranges::count(texts.languages().all(), own->all().front().code(), &Language::code) == 0)
    foreign_language = own->all().front().name();
  check_cancelled(monitor);
  std::unordered_map<Term, Occurrences> tallies;
  float total = 0;
  for (std::uint32_t index = 0; index < readings.size(); ++index) {
    total += readings[index].weight;
    for_each_run(readings[index], [&](Term key, std::size_t /*begin*/, std::size_t /*end*/) {
      Occurrences& tally = tallies[key];
      if (std::exchange(tally.last_holder, index) == index) return;
      tally.weight += readings[index].weight;
      ++tally.holders;
    });
  }
  for (const auto& [key, tally] : tallies) {
    if (tally.holders > 1 || readings.size() < kFewTexts || tally.weight > 2) {
      phrases.push_back({.key = key, .share = tally.weight / total, .holders = tally.holders});
      shares.emplace(key, phrases.back().share);
    }
  }
  std::ranges::sort(phrases, std::greater(), [](const Phrase& phrase) { return std::tie(phrase.share, phrase.key); });
  phrases.resize(std::min(phrases.size(), kMostPhrases));

  std::unordered_map<Term, std::size_t> places;
  for (const Phrase& phrase : phrases) places.emplace(phrase.key, places.size());
  std::vector<Uses> uses(phrases.size());
  Grammar grammar(&background);
  for (std::size_t index = 0; index < readings.size(); ++index) {
    grammar.learn(readings[index]);
    for_each_run(readings[index], [&](Term key, std::size_t begin, std::size_t end) {
      const auto place = places.find(key);
      if (place == places.end()) return;
      record_use(readings[index], begin, end, phrases[place->second], uses[place->second]);
      if (index < kReachTexts) phrases[place->second].touched.set(index);
    });
  }
  for (std::size_t index = 0; index < phrases.size(); ++index) {
    Phrase& phrase = phrases[index];
    conclude(uses[index], grammar, phrase);
    if (phrase.terms.size() > 1) phrase.touched |= holders_of_all(phrase.terms, phrases, places);
    phrase.reach = std::max(phrase.share, static_cast<float>(phrase.touched.count()) /
                                              static_cast<float>(std::min(readings.size(), kReachTexts)));
  }
}

float PhraseCounts::share_of(Term key) const {
  const auto found = shares.find(key);
  return found == shares.end() ? 0 : found->second;
}

}  // namespace conspect
