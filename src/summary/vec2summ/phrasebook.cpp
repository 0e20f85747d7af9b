#include "summary/vec2summ/phrasebook.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "base/hash.h"
#include "base/task.h"
#include "summary/vec2summ/noise.h"
#include "text/sentences.h"
#include "text/words.h"

namespace conspect::vec2summ {

namespace {

constexpr std::size_t kMostUnits = 400'000;
constexpr std::size_t kMostSentences = 30'000;
// So that a few long texts do not take all the room.
constexpr std::size_t kFewestTexts = 200;
constexpr std::size_t kShortestClause = 3;

/// How many units, from the first, make a sentence of at most `most_words`.
std::size_t first_part(std::span<const Unit> body, std::size_t most_words) {
  std::size_t last_pause = 0;
  for (std::size_t index = 0, words = 0; index < body.size(); ++index) {
    if (body[index].role == Role::kPause) last_pause = index;
    words += body[index].role == Role::kWord || body[index].is_spaced ? 1 : 0;
    if (words > most_words) return 4 * last_pause >= index ? last_pause : index;
  }
  return body.size();
}

/// For a sentence that had none: Chinese and Japanese have their own, and the other scripts without spaces use a space.
std::string_view stop_after(char32_t character) {
  return !is_unspaced(character) ? "." : character >= 0x3000 ? "。" : " ";
}

}  // namespace

struct Phrasebook::Index {
  std::unordered_map<std::string, std::uint32_t> entries;
  std::unordered_set<std::uint64_t> sentences;
};

std::vector<std::uint32_t> places_of(Span span) {
  std::vector<std::uint32_t> places(span.size());
  std::iota(places.begin(), places.end(), span.begin);
  return places;
}

Phrasebook::Phrasebook(const Texts& texts, std::span<const Member> members, std::size_t most_words,
                       const Monitor& monitor)
    : units_{{.role = Role::kStop}}, words_{0}, entries_{{.places = {kSpareStop}}} {
  Index index;
  const std::size_t units_each = kMostUnits / std::min(members.size(), kFewestTexts);
  for (const Member& member : members) {
    if (units_.size() >= kMostUnits || sentences_.size() >= kMostSentences) break;
    ++texts_;
    const std::string_view text = texts[member.text];
    const Language& language = texts.languages().of(text);
    const std::size_t limit = units_.size() + units_each;
    const std::vector<Span> spans = split_sentences(text, language);
    for (auto span = spans.begin(); span != spans.end() && units_.size() < limit; ++span) {
      check_cancelled(monitor);
      const std::string& sentence = storage_.emplace_back(without_noise(span->in(text)));
      const std::vector<Unit> units = split_units(sentence);
      // Hashtags after a sentence's stop are a sentence of their own.
      if (units.empty() || (sentence.starts_with('#') && span != spans.begin())) continue;
      for (std::span<const Unit> body(units.begin(), units.end() - 1); !body.empty();) {
        const std::size_t size = first_part(body, most_words);
        add_sentence(body.first(size), size == body.size() ? units.back() : units_[kSpareStop], language, index);
        body = body.subspan(size < body.size() && body[size].role == Role::kPause ? size + 1 : size);
      }
    }
    origins_.resize(sentences_.size(), member);
  }
  if (!sentences_.empty()) return;
  const Unit whole{texts[members[0].text]};
  add_sentence({&whole, 1}, units_[kSpareStop], english(), index);
  origins_.push_back(members[0]);
}

void Phrasebook::add_sentence(std::span<const Unit> body, Unit stop, const Language& language, Index& index) {
  std::uint64_t hash = 0;
  for (const Unit& unit : body) hash = hash_bytes(unit.text, hash);
  if (!index.sentences.insert(hash).second) return;
  const Span sentence{static_cast<std::uint32_t>(units_.size()),
                      static_cast<std::uint32_t>(units_.size() + body.size())};
  for (const Unit& unit : body) add_unit(unit, language, index);
  add_unit(stop, language, index);
  sentences_.push_back(sentence);
  add_clauses(sentence);
}

void Phrasebook::add_unit(const Unit& unit, const Language& language, Index& index) {
  const std::uint32_t word =
      unit.role == Role::kStop ? 0 : index.entries.try_emplace(fold(unit.text), entries_.size()).first->second;
  if (word == entries_.size()) {
    Entry& entry = entries_.emplace_back();
    for (const Word& part : split_words(unit.text, language)) {
      entry.flags |= part.flags;
      if (!part.is(word::kStop)) entry.content = part.term;
    }
  }
  Entry& entry = entries_[word];
  const bool is_inner = units_.back().role != Role::kStop;
  if (is_inner && (entry.inner_spelling.empty() || is_lower(first_character(unit.text)))) {
    entry.inner_spelling = unit.text;
  }
  entry.places.push_back(units_.size());
  units_.push_back(unit);
  words_.push_back(word);
}

void Phrasebook::add_clauses(Span sentence) {
  const auto add = [&](Span clause) {
    // "And" and "but" only tie it to what went before; "it" and "if" need more than the clause holds.
    const auto opens_with = [&](WordFlags lists) { return (entry_at(clause.begin).flags & lists) != 0; };
    if (opens_with(word::kDangling) && opens_with(word::kJoiner | word::kContrast)) ++clause.begin;
    const bool is_part = clause.begin > sentence.begin || clause.end < sentence.end;
    if (clause.size() < (is_part ? kShortestClause : 1) || units_[clause.begin].role != Role::kWord) return;
    if (!opens_with(word::kDangling) && !(is_part && opens_with(word::kCondition | word::kJoiner)))
      clauses_.push_back(clause);
  };
  add(sentence);
  for (std::uint32_t begin = sentence.begin, end = begin; end <= sentence.end; ++end) {
    if (units_[end].role == Role::kWord) continue;
    if (begin < end && Span{begin, end} != sentence) add({begin, end});
    begin = end + 1;
  }
}

std::string Phrasebook::spell(std::span<const std::uint32_t> places) const {
  std::string text;
  for (std::size_t index = 0; index < places.size(); ++index) {
    const std::uint32_t place = places[index];
    const Unit& unit = units_[place];
    if (unit.role == Role::kStop && unit.text.empty()) {
      if (index + 1 < places.size() && !text.ends_with('.')) text += stop_after(last_character(text));
      continue;
    }
    const bool opens = index == 0 || units_[places[index - 1]].role == Role::kStop;
    const bool opened = units_[place - 1].role == Role::kStop;
    const std::string_view inner = entry_at(place).inner_spelling;
    const std::string_view spelling = opened && !opens && !inner.empty() ? inner : unit.text;
    // Two words that were never neighbours need a space, if both are of scripts that have them.
    const bool is_joint = index > 0 && places[index - 1] + 1 != place && unit.role == Role::kWord;
    const char32_t before = last_character(text);
    const bool wants_space =
        is_joint ? !is_unspaced(first_character(spelling)) && !is_unspaced(before) && before != U'。' : unit.is_spaced;
    if (wants_space && !text.empty() && before != ' ') text += ' ';
    std::size_t rest = 0;
    if (opens && count_characters(spelling, is_upper) == 0) {
      append_character(text, u_totitle(static_cast<UChar32>(next_character(spelling, rest))));
    }
    text += spelling.substr(rest);
  }
  return text;
}

}  // namespace conspect::vec2summ
