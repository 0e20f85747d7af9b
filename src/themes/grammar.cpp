#include "themes/grammar.h"

#include <algorithm>
#include <span>

#include "text/matching.h"

namespace conspect {

namespace {

bool is_participle(std::string_view word) {
  return word.ends_with("ing") || word.ends_with("ed");
}

/// A word after which comes what something is, or is doing.
bool leads_to_predicate(std::string_view word) {
  return is_one_of(word, {"is", "are", "was", "were", "been", "be", "being", "isn't", "it's", "not", "still", "got",
                          "very", "so", "too", "really"});
}

bool leads_to_noun(std::string_view word) {
  return is_one_of(word, {"the", "The", "a",    "A",    "an", "my", "My", "your", "our",  "their", "his",   "her",
                          "no",  "any", "some", "more", "of", "in", "on", "for",  "with", "from",  "about", "at"});
}

/// A word that comes before its subject in a question, and leaves the verb bare: "does my card work".
bool leads_to_question(std::string_view word) {
  return is_one_of(word, {"does", "Does", "did", "Did", "will", "Will", "would", "Would", "can", "Can", "doesn't",
                          "didn't", "won't"});
}

bool is_article(std::string_view word) {
  return is_one_of(word, {"the", "a", "an", "my"});
}

std::string_view without_plural(std::string_view word) {
  return word.substr(0, word.size() - (word.ends_with('s') ? 1 : 0));
}

bool is_unit_of_time(std::string_view folded) {
  return is_one_of(without_plural(folded), {"second", "min", "minute", "hr", "hour", "day", "week", "month", "year"});
}

/// Whether a phrase runs from one clause into the next, as "August and loved the hotel" and "car and ended" do.
bool straddles(std::span<const std::string_view> runs) {
  const auto joint = std::ranges::find(runs, "and");
  if (joint == runs.end()) return false;
  const bool starts_with_noun = runs.size() == 3 && !is_participle(runs[0]) && !runs[0].ends_with('y');
  return std::ranges::any_of(runs, is_article) ||
         (starts_with_noun && runs[2].ends_with("ed") && !runs[2].ends_with("eed"));
}

/// As "hours late" does, but not "hours of work" or "day care".
bool lacks_amount(std::span<const std::string_view> runs) {
  const std::string first = fold(runs[0]);
  return runs.size() > 1 && is_unit_of_time(first) && runs[1] != "of" &&
         (first.ends_with('s') || first == "hour" || first == "minute" || runs.size() > 2);
}

/// "XXXX" stands where a name was taken out.
bool is_mask(std::string_view word) {
  return word.size() > 2 && word.find_first_not_of("xX") == std::string_view::npos;
}

}  // namespace

bool ReadText::continues(std::size_t index) const {
  if (index == 0 || index >= words.size()) return false;
  const std::string_view gap = gap_before(text, words, index);
  return gap.empty() || gap == " " || gap == "-" || gap == " & ";
}

bool ReadText::is_nameable(std::size_t index) const {
  const std::string_view word = spelling(index);
  return words[index].is_content() && !is_mask(word) && (word.size() > 1 || is_upper(first_character(word)));
}

bool ReadText::is_open_after(std::size_t end) const {
  if (!continues(end)) return false;
  if (words[end].is(word::kParticle) || text[words[end].span.begin - 1] == '-') return true;  // "top up", "top-up"
  // "Fungi belonging to" has not ended.
  if (continues(end - 1) && is_participle(spelling(end - 1)) && is_one_of(spelling(end), {"to", "with", "as", "after"}))
    return true;
  return is_nameable(end) && !words[end].is(word::kWeak);
}

bool ReadText::is_open_before(std::size_t begin) const {
  if (!continues(begin)) return false;
  const Word& before = words[begin - 1];
  // "Great vegan range" is whole without its praise, where "gluten free range" is not without its first words.
  const bool is_verdict = before.is(word::kPositive | word::kNegative) && text[before.span.end] == ' ' &&
                          !(continues(begin - 1) && is_nameable(begin - 2));
  return before.is(word::kNumber | word::kBinding) ||
         (is_nameable(begin - 1) && !before.is(word::kWeak) && !is_verdict);
}

bool ReadText::is_determined(std::size_t index) const {
  return continues(index) &&
         (is_article(spelling(index - 1)) ||
          is_one_of(spelling(index - 1), {"The", "A", "An", "My", "our", "your", "every", "another"}));
}

void Grammar::learn(const ReadText& reading) {
  bool is_in_noun_phrase = false;
  bool is_in_question = false;
  for (std::size_t at = 1; at < reading.words.size(); ++at) {
    const std::string_view before = reading.spelling(at - 1);
    if (!reading.words[at].is_content() || !reading.continues(at)) {
      is_in_noun_phrase = is_in_question = false;
      continue;
    }
    const bool starts_run = !reading.words[at - 1].is_content();
    if (starts_run) {
      is_in_noun_phrase = leads_to_noun(before);
      is_in_question = at > 1 && reading.is_determined(at) && leads_to_question(reading.spelling(at - 2));
    }
    Count& count = counts_[reading.spelling(at)];
    const bool ends_run = !reading.is_open_after(at + 1);
    const bool is_asked = is_in_question && !starts_run && ends_run;
    ++count.uses;
    count.ends_run += ends_run ? 1 : 0;
    count.ends_noun_phrase += ends_run && is_in_noun_phrase && !is_asked ? 1 : 0;
    count.after_subject += reading.words[at - 1].is(word::kSubject) ? 1 : 0;
    count.after_auxiliary += reading.words[at - 1].is(word::kAuxiliary) || is_asked ? 1 : 0;
    count.as_predicate += leads_to_predicate(before) ? 1 : 0;
  }
}

bool Grammar::needs_more(std::string_view phrase) const {
  const std::vector<std::string_view> runs = split_on_space(phrase);
  const Count first = count_of(runs.front());
  const Count last = count_of(runs.back());
  const bool is_bare = !is_participle(runs.back());
  const std::string_view last_but_one = runs.size() > 1 ? runs.end()[-2] : "";
  // "Enforced in the county" lacks what is.
  const bool is_passive = runs.size() > 2 && runs[0].ends_with("ed") && is_one_of(runs[1], {"in", "with", "to"});
  const bool is_infinitive = is_bare && last.after_auxiliary * 3 > last.uses && !is_one_of(last_but_one, {"to", "of"});
  // "Funds not transfer" has lost its "did".
  const bool lacks_auxiliary = is_bare && last_but_one == "not" && !is_predicate(runs.back());
  // "Payment showing" and "lobby beautiful" lack their verb, where "card declined" reads as a headline.
  const bool lacks_verb = is_predicate(runs.back()) && !runs.back().ends_with("ed") && count_of(last_but_one).uses > 0;
  // "Fixed" does not say what was, and "answered the phone" not who did.
  const bool is_past = runs[0].size() > 4 && runs[0].ends_with("ed") && !runs[0].ends_with("eed") &&
                       (runs.size() == 1 || is_article(runs[1]) || is_one_of(runs[1], {"up", "out"}));
  // "Phone gave a thorough assessment" is a piece of a story.
  const bool is_story = runs.size() > 3 && is_article(runs[2]) && count_of(runs[1]).uses > 0;
  // "App the bots" runs over a full stop that was left out.
  const bool runs_on = runs.size() > 2 && is_article(runs[1]) && first.ends_noun_phrase * 3 > first.uses &&
                       (first.after_subject + first.after_auxiliary) * 10 < first.uses;
  return first.after_subject * 3 > first.uses || runs_on || is_infinitive || lacks_auxiliary || is_passive ||
         lacks_verb || is_past || is_story || lacks_amount(runs) || straddles(runs) || phrase.ends_with("'s") ||
         phrase.ends_with("’s");
}

bool Grammar::ends_with_purpose(std::string_view phrase) const {
  const std::vector<std::string_view> runs = split_on_space(phrase);
  const Count last = count_of(runs.back());
  return runs.size() > 2 && runs.end()[-2] == "to" && is_lower(first_character(runs.back())) &&
         !runs.back().ends_with('s') && last.ends_noun_phrase * 3 < last.ends_run;
}

bool Grammar::is_predicate(std::string_view word) const {
  const Count count = count_of(word);
  return count.as_predicate * 4 > count.uses;
}

bool Grammar::is_noun_phrase(std::string_view phrase) const {
  const std::vector<std::string_view> runs = split_on_space(phrase);
  const Count first = count_of(runs.front());
  const Count last = count_of(runs.back());
  const bool ends_with_noun = last.ends_noun_phrase * 3 >= last.ends_run && last.ends_run * 4 >= last.uses &&
                              !is_predicate(runs.back()) && !runs.back().ends_with("ed");
  const bool has_object = runs.size() > 2 && is_article(runs[1]);
  return ends_with_noun && !has_object && (first.after_subject + first.after_auxiliary) * 3 <= first.uses;
}

bool Grammar::ends_with_known_noun(std::string_view phrase) const {
  const std::string_view last = split_on_space(phrase).back();
  return (count_of(last).ends_noun_phrase > 1 || last.ends_with('s')) && !is_unit_of_time(last);
}

bool Grammar::ends_inside_sentences(std::string_view phrase) const {
  return count_of(split_on_space(phrase).back()).uses > 0;
}

bool Grammar::is_proper(std::string_view phrase) const {
  return std::ranges::any_of(split_on_space(phrase), [&](std::string_view run) {
    const bool is_acronym = count_characters(run, is_upper) == run.size();
    return is_upper(first_character(run)) && !is_acronym && count_of(run).uses > count_of(fold(run)).uses;
  });
}

std::string Grammar::in_usual_case(std::string_view phrase) const {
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

Grammar::Count Grammar::count_of(std::string_view word) const {
  // A word's use in the group itself says more, if there is enough of it.
  constexpr std::size_t kEnoughUses = 8;
  const auto found = counts_.find(word);
  const Count own = found == counts_.end() ? Count() : found->second;
  if (own.uses >= kEnoughUses || background_ == nullptr) return own;
  const Count wider = background_->count_of(word);
  return wider.uses > own.uses ? wider : own;
}

bool is_vague(std::string_view folded) {
  // The first are mostly parts of a turn of speech, as in "of course" and "in my opinion".
  return is_one_of(folded, {"case", "course", "matter", "fact", "opinion", "point", "reason", "idea", "kidding",
                            "nothings", "right", "stuff", "whole"}) ||
         is_one_of(without_plural(folded),
                   {"time",   "meantime", "moment",  "people", "person",     "lady",      "man",  "guy",
                    "place",  "area",     "problem", "issue",  "experience", "situation", "part", "number",
                    "amount", "type",     "item",    "option", "level",      "end"}) ||
         is_unit_of_time(folded);
}

bool trails_off(std::string_view folded) {
  return is_one_of(folded,
                   {"stuff", "new", "whatsoever", "tbh", "apparently", "eventually", "immediately", "recently"});
}

bool is_conjunction(std::string_view word) {
  return is_one_of(word, {"&", "and", "or", "und", "oder", "y", "e", "et", "ou", "och", "og", "и"});
}

bool is_german_fragment(std::string_view phrase) {
  const std::vector<std::string_view> runs = split_on_space(phrase);
  const bool is_declined = is_lower(first_character(phrase)) && (runs[0].ends_with("en") || runs[0].ends_with("em"));
  return is_lower(first_character(runs.back())) || is_declined;
}

}  // namespace conspect
