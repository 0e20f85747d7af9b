#include "summary/vec2summ/edits.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "base/hash.h"
#include "base/indices.h"
#include "base/vector_math.h"

namespace conspect::vec2summ {

namespace {

constexpr std::uint32_t kLongestPhrase = 4;
// How many of each kind go on to a closer look.
constexpr std::size_t kClauses = 60;
constexpr std::size_t kClauseEdits = 150;
constexpr std::size_t kFittedEdits = 200;
constexpr std::size_t kLooseWords = 6;
constexpr std::size_t kLoosePhrases = 4;
constexpr std::size_t kDeletions = 20;
// Of a word's places, the most that are searched for phrases.
constexpr std::size_t kMostPlaces = 1500;

/// What some words add to a text, as if their vectors were at right angles to one another.
struct Effect {
  /// Their vectors' product with the cosine's gradient, their squared lengths, and their mass.
  float pull = 0;
  float energy = 0;
  float mass = 0;

  void operator+=(const Effect& other) {
    pull += other.pull;
    energy += other.energy;
    mass += other.mass;
  }
};

/// Finds the edits of one text.
class Proposer {
 public:
  Proposer(const Phrasebook& book, const Surrogate& surrogate, std::span<const std::uint32_t> text,
           std::span<const float> vector, std::span<const float> target, std::size_t most_words)
      : book_(book), text_(text), cosine_(dot(vector, target)), room_(static_cast<std::ptrdiff_t>(most_words)) {
    std::vector<float> gradient(target.begin(), target.end());
    add_scaled(gradient, vector, -cosine_);
    mean_pull_ = dot(gradient, surrogate.mean());
    for (std::size_t word = 0; word < book.entries().size(); ++word) {
      const std::span<const float> own = surrogate.word_vectors().row(word);
      effects_.push_back({dot(own, gradient), dot(own, own), surrogate.masses()[word]});
    }
    for (const std::uint32_t place : text) {
      mass_ += effects_[book.words()[place]].mass;
      room_ -= book.units()[place].role == Role::kWord ? 1 : 0;
    }
  }

  /// Clauses added as sentences, put in the place of the text's own, or deleted.
  void edit_clauses(std::vector<Edit>& kept) const {
    std::vector<Edit> edits;
    std::vector<float> gains;
    for (const Span clause : book_.clauses()) gains.push_back(gain({.added = clause}));
    const std::vector<Span> own = own_clauses();
    const auto end = static_cast<std::uint32_t>(text_.size());
    for (const std::uint32_t index : best_first(gains, kClauses)) {
      const Span clause = book_.clauses()[index];
      const std::uint32_t stop = book_.units()[clause.end].role == Role::kStop ? clause.end : Phrasebook::kSpareStop;
      edits.push_back({{end, end}, clause, stop});
      for (const Span old : own) {
        edits.push_back(role(old.end) == Role::kStop ? Edit{{old.begin, old.end + 1}, clause, stop}
                                                     : Edit{old, clause});
      }
    }
    keep_best(edits, kClauseEdits, kept);
    for (const Span old : own) {
      const bool ends_sentence = role(old.end) == Role::kStop && old.begin > 0 && role(old.begin - 1) == Role::kPause;
      const Span removed = ends_sentence ? Span{old.begin - 1, old.end} : Span{old.begin, old.end + 1};
      if (removed.size() < text_.size()) kept.push_back({removed});
    }
  }

  /// Phrases and words that the corpus has between the same two neighbours.
  void fit_phrases(std::vector<Edit>& kept) const {
    std::vector<Edit> edits;
    for (std::uint32_t begin = 0; begin < text_.size(); ++begin) {
      const std::uint32_t last = run_end(begin);
      const std::vector<std::uint32_t>& places = book_.entries()[begin == 0 ? 0 : word_at(begin - 1)].places;
      for (const std::uint32_t place : std::span(places).first(std::min(places.size(), kMostPlaces))) {
        for (Span added{place + 1, place + 2}; is_phrase(added); ++added.end) {
          for (std::uint32_t end = begin; end <= last; ++end) {
            if (word_at(end) == book_.words()[added.end]) edits.push_back({{begin, end}, added});
          }
        }
      }
    }
    keep_best(edits, kFittedEdits, kept);
  }

  /// The most wanted words and phrases, anywhere.
  void place_loosely(std::vector<Edit>& kept) const {
    std::vector<Edit> words;
    for (const Phrasebook::Entry& entry : book_.entries()) {
      const Span added{entry.places[0], entry.places[0] + 1};
      if (entry.content != 0 && is_phrase(added)) words.push_back({.added = added});
    }
    std::vector<Edit> wanted;
    keep_best(words, kLooseWords, wanted, /*heeds_room=*/false);
    std::vector<Edit> phrases;
    for (const Edit& edit : wanted) {
      for (const std::uint32_t place : book_.entry_at(edit.added.begin).places) {
        for (const Span added : {Span{place - 1, place + 1}, Span{place, place + 2}, Span{place - 1, place + 2}}) {
          if (is_phrase(added)) phrases.push_back({.added = added});
        }
      }
    }
    keep_best(phrases, kLoosePhrases, wanted, /*heeds_room=*/false);
    for (const Edit& edit : wanted) {
      for (std::uint32_t at = 0; at < text_.size(); ++at) {
        if (fits({{at, at}, edit.added})) kept.push_back({{at, at}, edit.added});
        if (run_end(at) > at && fits({{at, at + 1}, edit.added})) kept.push_back({{at, at + 1}, edit.added});
      }
    }
  }

  void delete_phrases(std::vector<Edit>& kept) const {
    std::vector<Edit> edits;
    for (std::uint32_t begin = 0; begin < text_.size(); ++begin) {
      const bool starts_clause = begin == 0 || role(begin - 1) != Role::kWord;
      for (std::uint32_t end = begin + 1; end <= run_end(begin); ++end) {
        if (!starts_clause || role(end) == Role::kWord) edits.push_back({{begin, end}});
      }
    }
    keep_best(edits, kDeletions, kept);
  }

 private:
  std::uint32_t word_at(std::uint32_t at) const { return book_.words()[text_[at]]; }
  Role role(std::uint32_t at) const { return book_.units()[text_[at]].role; }

  bool is_movable(std::uint32_t place) const {
    return book_.units()[place].role == Role::kWord && (book_.entry_at(place).flags & word::kNegation) == 0;
  }

  bool is_phrase(Span span) const {
    for (std::uint32_t place = span.begin; place < span.end; ++place) {
      if (place >= book_.units().size() || !is_movable(place)) return false;
    }
    return span.size() <= kLongestPhrase;
  }

  /// Where the longest phrase of the text that starts at `begin` ends. A stop always follows.
  std::uint32_t run_end(std::uint32_t begin) const {
    std::uint32_t end = begin;
    while (end - begin < kLongestPhrase && is_movable(text_[end])) ++end;
    return end;
  }

  /// The text's runs between marks, and its sentences that have several.
  std::vector<Span> own_clauses() const {
    std::vector<Span> clauses;
    for (std::uint32_t sentence = 0, begin = 0, end = 0; end < text_.size(); ++end) {
      if (role(end) == Role::kWord) continue;
      if (begin < end) clauses.push_back({begin, end});
      if (role(end) == Role::kStop && sentence < begin) clauses.push_back({sentence, end});
      begin = end + 1;
      if (role(end) == Role::kStop) sentence = begin;
    }
    return clauses;
  }

  /// Marks are counted as words here; the spelt text is checked again.
  bool fits(const Edit& edit) const {
    return std::ptrdiff_t{edit.added.size()} - std::ptrdiff_t{edit.removed.size()} <=
           std::max<std::ptrdiff_t>(room_, 0);
  }

  /// The rise in cosine, to second order.
  float gain(const Edit& edit) const {
    Effect lost, won;
    for (std::uint32_t at = edit.removed.begin; at < edit.removed.end; ++at) lost += effects_[word_at(at)];
    for (std::uint32_t at = edit.added.begin; at < edit.added.end; ++at) won += effects_[book_.words()[at]];
    const float mass = std::max(mass_ - lost.mass + won.mass, 1.0F);
    const float pull = (won.pull - lost.pull) / std::sqrt(mass) + (1 - std::sqrt(mass_ / mass)) * mean_pull_;
    return pull - cosine_ * (won.energy + lost.energy) / (2 * mass);
  }

  /// The best `count`, of which no two put the same words in the same place.
  void keep_best(std::span<const Edit> edits, std::size_t count, std::vector<Edit>& kept,
                 bool heeds_room = true) const {
    std::vector<const Edit*> distinct;
    std::vector<float> gains;
    std::unordered_set<std::uint64_t> seen;
    for (const Edit& edit : edits) {
      std::uint64_t hash = hash_pair(edit.removed.begin, edit.removed.end);
      for (std::uint32_t at = edit.added.begin; at < edit.added.end; ++at) hash = hash_pair(hash, book_.words()[at]);
      if ((heeds_room && !fits(edit)) || !seen.insert(hash).second) continue;
      distinct.push_back(&edit);
      gains.push_back(gain(edit));
    }
    for (const std::uint32_t index : best_first(gains, count)) kept.push_back(*distinct[index]);
  }

  const Phrasebook& book_;
  std::span<const std::uint32_t> text_;
  float cosine_;
  /// The words that may still be added.
  std::ptrdiff_t room_;
  float mean_pull_ = 0;
  float mass_ = 0;
  /// By entry of the book.
  std::vector<Effect> effects_;
};

}  // namespace

std::vector<std::uint32_t> apply_edit(const Edit& edit, std::span<const std::uint32_t> text) {
  std::vector<std::uint32_t> edited(text.begin(), text.begin() + edit.removed.begin);
  for (std::uint32_t place = edit.added.begin; place < edit.added.end; ++place) edited.push_back(place);
  if (edit.stop) edited.push_back(*edit.stop);
  edited.insert(edited.end(), text.begin() + edit.removed.end, text.end());
  return edited;
}

std::vector<Edit> propose_edits(const Phrasebook& book, const Surrogate& surrogate, std::span<const std::uint32_t> text,
                                std::span<const float> vector, std::span<const float> target, std::size_t most_words) {
  const Proposer proposer(book, surrogate, text, vector, target, most_words);
  std::vector<Edit> edits;
  proposer.edit_clauses(edits);
  proposer.fit_phrases(edits);
  proposer.place_loosely(edits);
  proposer.delete_phrases(edits);
  return edits;
}

}  // namespace conspect::vec2summ
