#include "themes/phrases.h"

#include <algorithm>
#include <cmath>
#include <map>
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

/// In English.
bool is_participle(std::string_view word) {
  return word.ends_with("ing") || word.ends_with("ed");
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// An English word after which comes what something is, or is doing.
bool leads_to_predicate(std::string_view word) {
  return is_one_of(word, {"is", "are", "was", "were", "been", "be", "being", "isn't", "it's", "not", "still", "got",
                          "very", "so", "too", "really"});
}

bool leads_to_noun(std::string_view word) {
  return is_one_of(word, {"the", "The", "a",    "A",    "an", "my", "My", "your", "our",  "their", "his",   "her",
                          "no",  "any", "some", "more", "of", "in", "on", "for",  "with", "from",  "about", "at"});
}

/// An English word that is mostly part of a turn of speech, as in "of course" and "in my opinion".
bool is_vague(const std::string& folded) {
  return is_one_of(folded, {"case", "course", "matter", "fact", "opinion", "point", "reason", "idea", "kidding",
                            "nothings", "right", "stuff", "whole"});
}

bool is_article(std::string_view word) {
  return is_one_of(word, {"the", "a", "an", "my"});
}

/// Whether an English phrase runs from one clause into the next, as "August and loved the hotel" does.
bool straddles(std::span<const std::string_view> runs) {
  const auto joint = std::ranges::find(runs, "and");
  return joint != runs.end() && std::ranges::any_of(runs, is_article);
}

bool is_conjunction(std::string_view word) {
  return is_one_of(word, {"&", "and", "or", "und", "oder", "y", "e", "et", "ou", "och", "og", "и"});
}

/// "XXXX" stands where a name was taken out.
bool is_mask(std::string_view word) {
  return word.size() > 2 && word.find_first_not_of("xX") == std::string_view::npos;
}

/// A text of the sample.
struct Reading {
  std::string_view text;
  std::vector<Word> words;
  float weight;
  const Language* language;

  /// Whether nothing but a space or a hyphen parts a word from the one before.
  bool continues(std::size_t index) const {
    if (index == 0 || index >= words.size()) return false;
    const std::string_view gap = Span{words[index - 1].span.end, words[index].span.begin}.in(text);
    return gap.empty() || gap == " " || gap == "-" || gap == " & ";
  }
  bool is_nameable(std::size_t index) const {
    const std::string_view word = words[index].span.in(text);
    return words[index].is_content() && !is_mask(word) && (word.size() > 1 || is_upper(first_character(word)));
  }
  /// Whether the run from `begin` to `end` could go on, at that end, with another content word.
  bool is_open_after(std::size_t end) const {
    if (!continues(end)) return false;
    const std::string_view next = words[end].span.in(text);
    if (words[end].is(word::kParticle) || text[words[end].span.begin - 1] == '-') return true;  // "top up", "top-up"
    // "Fungi belonging to" has not ended.
    if (continues(end - 1) && is_participle(words[end - 1].span.in(text)) &&
        is_one_of(next, {"to", "with", "as", "after"}))
      return true;
    return is_nameable(end) && !words[end].is(word::kWeak);
  }
  bool is_open_before(std::size_t begin) const {
    return continues(begin) && (words[begin - 1].is(word::kNumber | word::kBinding) ||
                                (is_nameable(begin - 1) && !words[begin - 1].is(word::kWeak)));
  }
};

std::vector<Reading> read_sample(const Texts& texts, std::span<const Member> members, std::size_t most_bytes) {
  std::vector<Member> sample(members.begin(), members.end());
  std::ranges::stable_sort(sample, std::greater(), [](const Member& member) { return member.weight / 8; });
  const std::size_t text_bytes = std::max(kLeastTextBytes, most_bytes / sample.size());
  std::vector<Reading> readings;
  for (std::size_t bytes = 0; readings.size() < std::min(sample.size(), kPhraseSampleTexts) && bytes < most_bytes;) {
    const Member& member = sample[readings.size()];
    const std::string_view whole = texts[member.text];
    const std::string_view text = whole.substr(0, character_start(whole, text_bytes));
    // A repeated text counts for more, but its wording is still only one text's.
    const Language& language = texts.languages().of(text);
    readings.push_back({text, split_words(text, language), std::sqrt(static_cast<float>(member.weight)), &language});
    if (text.size() < whole.size() && !readings.back().words.empty()) readings.back().words.pop_back();
    texts.ignored().mark(readings.back().words);
    bytes += text.size();
  }
  return readings;
}

/// Calls `visit(key, begin, end)` for each run of words that could be a phrase. A word's key is its term.
template <typename Visit>
void for_each_run(const Reading& reading, Visit visit) {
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

struct Tally {
  float weight = 0;
  std::uint32_t holders = 0;
  std::uint32_t last_holder = UINT32_MAX;
};

/// Tells verbs and nouns by the company that they keep, as there is no tagger.
class Grammar {
 public:
  void learn(const Reading& reading) {
    bool is_in_noun_phrase = false;
    for (std::size_t at = 1; at < reading.words.size(); ++at) {
      const std::string_view before = reading.words[at - 1].span.in(reading.text);
      if (!reading.words[at].is_content() || !reading.continues(at)) {
        is_in_noun_phrase = false;
        continue;
      }
      if (!reading.words[at - 1].is_content()) is_in_noun_phrase = leads_to_noun(before);
      Count& count = counts_[reading.words[at].span.in(reading.text)];
      if (!reading.is_open_after(at + 1)) {
        ++count.ends_run;
        count.ends_noun_phrase += is_in_noun_phrase ? 1 : 0;
      }
      ++count.uses;
      count.after_subject += reading.words[at - 1].is(word::kSubject) ? 1 : 0;
      count.after_auxiliary += reading.words[at - 1].is(word::kAuxiliary) ? 1 : 0;
      count.as_predicate += leads_to_predicate(before) ? 1 : 0;
    }
  }

  bool needs_more(std::string_view phrase) const {
    const std::vector<std::string_view> runs = split_on_space(phrase);
    const Count first = count_of(runs.front());
    const Count last = count_of(runs.back());
    const bool is_bare = !is_participle(runs.back());
    // "Enforced in the county" lacks what is.
    const bool is_passive =
        runs.size() > 2 && runs[0].ends_with("ed") && (runs[1] == "in" || runs[1] == "with" || runs[1] == "to");
    const bool is_infinitive =
        is_bare && last.after_auxiliary * 3 > last.uses && !(runs.size() > 2 && runs.end()[-2] == "to");
    // "Payment showing" and "lobby beautiful" lack their verb, where "card declined" reads as a headline.
    const bool lacks_verb = runs.size() > 1 && is_predicate(runs.back()) && !runs.back().ends_with("ed") &&
                            count_of(runs.end()[-2]).uses > 0;
    // "Fixed" does not say what was, and "answered the phone" not who did.
    const bool is_past = runs[0].size() > 4 && runs[0].ends_with("ed") && !runs[0].ends_with("eed") &&
                         (runs.size() == 1 || is_article(runs[1]));
    return first.after_subject * 3 > first.uses || is_infinitive || is_passive || lacks_verb || is_past ||
           straddles(runs) || phrase.ends_with("'s") || phrase.ends_with("’s");
  }

  bool is_predicate(std::string_view word) const { return count_of(word).as_predicate * 4 > count_of(word).uses; }

  /// Whether an English phrase ends with a noun, and begins with no verb.
  bool is_noun_phrase(std::string_view phrase) const {
    const std::vector<std::string_view> runs = split_on_space(phrase);
    const Count first = count_of(runs.front());
    const Count last = count_of(runs.back());
    const bool ends_with_noun = last.ends_noun_phrase * 3 >= last.ends_run && last.ends_run * 4 >= last.uses &&
                                !is_predicate(runs.back()) && !runs.back().ends_with("ed");
    const bool has_object = runs.size() > 2 && is_article(runs[1]);
    return ends_with_noun && !has_object && (first.after_subject + first.after_auxiliary) * 3 <= first.uses;
  }

  /// Without capitals that come from starting a sentence, from shouting or from a slip.
  std::string in_usual_case(std::string_view phrase) const {
    std::string usual;
    const bool has_one_capital = count_characters(phrase, is_upper) == 1;
    std::size_t copied = 0;
    for (const std::string_view run : split_on_space(phrase)) {
      const std::size_t capitals = count_characters(run, is_upper);
      const Span span = span_of(run, phrase);
      const bool has_inner_capital = capitals > (is_upper(first_character(run)) ? 1 : 0);
      if (!has_inner_capital && (span.begin > 0 || capitals == 0 || !has_one_capital)) continue;
      const std::string lower = fold(run);
      const bool is_small = has_inner_capital && span.begin > 0 && is_one_of(lower, {"with", "of", "for", "to"});
      if (count_of(lower).uses <= count_of(run).uses && lower != "the" && lower != "and" && !is_small) continue;
      usual.append(phrase.substr(copied, span.begin - copied)).append(lower);
      copied = span.end;
    }
    return usual.append(phrase.substr(copied));
  }

 private:
  struct Count {
    std::size_t uses = 0;
    std::size_t after_subject = 0;
    std::size_t after_auxiliary = 0;
    std::size_t as_predicate = 0;
    std::size_t ends_run = 0;
    std::size_t ends_noun_phrase = 0;
  };

  Count count_of(std::string_view word) const {
    const auto found = counts_.find(word);
    return found == counts_.end() ? Count() : found->second;
  }

  std::unordered_map<std::string_view, Count> counts_;
};

/// What is gathered over a phrase's uses.
struct Uses {
  /// Those that start a sentence, or shout, count for less: their case may not be the word's own.
  std::map<std::string_view, float> spellings;
  float all = 0;
  /// Those after a word without which it makes no sense: "two hours late".
  float bound = 0;
  const Language* language = nullptr;
};

/// "Grünen Wiese" lacks its article, and "Städten einführen" is the end of a clause.
bool is_german_fragment(std::string_view phrase) {
  const std::vector<std::string_view> runs = split_on_space(phrase);
  const bool is_declined = is_lower(first_character(phrase)) && (runs[0].ends_with("en") || runs[0].ends_with("em"));
  return is_lower(first_character(runs.back())) || is_declined;
}

void record_use(const Reading& reading, std::size_t begin, std::size_t end, Phrase& phrase, Uses& uses) {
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
  if (uses.all++ > 0) return;
  uses.language = reading.language;
  phrase.is_list = std::ranges::any_of(split_on_space(spelling), is_conjunction);
  phrase.words = words.size();
  // "Thanks" can name a theme, where "thanks for the flight" and "likes" cannot.
  phrase.is_opinion = words.size() == 1 && words[0].is(word::kPositive | word::kNegative | word::kGreeting);
  phrase.is_weak = !phrase.is_opinion &&
                   (words.front().is(word::kWeak | word::kGreeting) || words.back().is(word::kWeak | word::kGreeting));
  const std::string last = fold(words.back().span.in(reading.text));
  if (reading.language->code() == "en" &&
      (words.size() == 1 ? is_vague(last) : is_one_of(last, {"stuff", "new", "whatsoever"})))
    phrase.is_weak = true;
  phrase.terms = content_terms(words);
}

void conclude(const Uses& uses, const Grammar& grammar, Phrase& phrase) {
  const auto appeal = [&](const auto& spelling) {
    return spelling.second * (grammar.needs_more(spelling.first) ? 0.3F : 1);
  };
  const std::string_view spelling = std::ranges::max_element(uses.spellings, {}, appeal)->first;
  const bool is_german = uses.language->code() == "de";
  phrase.text = is_german ? spelling : grammar.in_usual_case(spelling);
  phrase.needs_more = grammar.needs_more(phrase.text) || (is_german && is_german_fragment(phrase.text)) ||
                      (phrase.words > 1 && uses.bound > kMostBound * uses.all);
  phrase.is_opinion = phrase.is_opinion || (phrase.words == 1 && grammar.is_predicate(phrase.text));
  phrase.is_noun_phrase = uses.language->code() != "en" || grammar.is_noun_phrase(phrase.text);
  // As if it had one more use, half open: a single use proves little.
  phrase.closed_after = (phrase.closed_after + 0.5F) / (uses.all + 1);
  phrase.closed_before = (phrase.closed_before + 0.5F) / (uses.all + 1);
}

}  // namespace

float Phrase::wholeness() const {
  const float weakness = !is_weak ? 1 : words == 1 ? 0.1F : 0.3F;
  return (0.15F + 0.85F * closed_after) * (0.3F + 0.7F * closed_before) * weakness * (is_opinion ? 0.6F : 1) *
         (needs_more ? 0.3F : 1) * (is_noun_phrase ? 1 : 0.75F);
}

std::vector<Term> content_terms(std::span<const Word> words) {
  std::vector<Term> terms;
  for (const Word& word : words) {
    if (word.is_content()) terms.push_back(word.term);
  }
  sort_unique(terms);
  return terms;
}

PhraseCounts::PhraseCounts(const Texts& texts, std::span<const Member> members, std::size_t sample_bytes,
                           const Monitor& monitor) {
  const std::vector<Reading> readings = read_sample(texts, members, sample_bytes);
  check_cancelled(monitor);
  std::unordered_map<Term, Tally> tallies;
  float total = 0;
  for (std::uint32_t index = 0; index < readings.size(); ++index) {
    total += readings[index].weight;
    for_each_run(readings[index], [&](Term key, std::size_t /*begin*/, std::size_t /*end*/) {
      Tally& tally = tallies[key];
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
  Grammar grammar;
  for (const Reading& reading : readings) {
    grammar.learn(reading);
    for_each_run(reading, [&](Term key, std::size_t begin, std::size_t end) {
      const auto place = places.find(key);
      if (place != places.end()) record_use(reading, begin, end, phrases[place->second], uses[place->second]);
    });
  }
  for (std::size_t index = 0; index < phrases.size(); ++index) conclude(uses[index], grammar, phrases[index]);
}

float PhraseCounts::share_of(Term key) const {
  const auto found = shares.find(key);
  return found == shares.end() ? 0 : found->second;
}

}  // namespace conspect
