#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "summary/vec2summ/units.h"
#include "text/texts.h"

namespace conspect::vec2summ {

/// The distinct sentences of a group, laid end to end, as material for edits. A text is a list of places in it.
/// Of a large group it holds a fair sample.
class Phrasebook {
 public:
  /// The place of an empty stop, to end a clause that was no sentence.
  static constexpr std::uint32_t kSpareStop = 0;

  /// All the spellings of a word that differ only in case.
  struct Entry {
    /// How it is written inside a sentence, if it ever is.
    std::string_view inner_spelling;
    /// Its stem, if it is a content word; else 0.
    Term content = 0;
    WordFlags flags = 0;
    std::vector<std::uint32_t> places;
  };

  /// A sentence of more than `most_words` is cut into several, at a pause if there is one.
  Phrasebook(const Texts& texts, std::span<const Member> members, std::size_t most_words, const Monitor& monitor);

  std::span<const Unit> units() const { return units_; }
  /// By place: an index into `entries`. Every stop has 0.
  std::span<const std::uint32_t> words() const { return words_; }
  std::span<const Entry> entries() const { return entries_; }
  const Entry& entry_at(std::uint32_t place) const { return entries_[words_[place]]; }
  /// Without their stops, which follow them. Never empty.
  std::span<const Span> sentences() const { return sentences_; }
  /// By sentence: the member that it came from.
  std::span<const Member> origins() const { return origins_; }
  /// Sentences, and parts of them between pauses, that can stand anywhere.
  std::span<const Span> clauses() const { return clauses_; }
  /// The mean units of the texts that it holds.
  std::size_t typical_length() const { return units_.size() / texts_; }

  /// With a capital letter after each stop, and without one that a word had only for starting its sentence.
  std::string spell(std::span<const std::uint32_t> places) const;

 private:
  struct Index;

  void add_sentence(std::span<const Unit> body, Unit stop, const Language& language, Index& index);
  void add_unit(const Unit& unit, const Language& language, Index& index);
  void add_clauses(Span sentence);

  /// What the units are views of.
  std::deque<std::string> storage_;
  std::vector<Unit> units_;
  std::vector<std::uint32_t> words_;
  std::vector<Entry> entries_;
  std::vector<Span> sentences_;
  std::vector<Member> origins_;
  std::vector<Span> clauses_;
  std::size_t texts_ = 0;
};

/// The places of a span, in order.
std::vector<std::uint32_t> places_of(Span span);

}  // namespace conspect::vec2summ
