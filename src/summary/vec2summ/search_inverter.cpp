#include "summary/vec2summ/search_inverter.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/hash.h"
#include "base/indices.h"
#include "base/vector_math.h"
#include "text/words.h"

namespace conspect::vec2summ {

namespace {

// An edit that is foreseen to raise the loss by more than this is not worth the encoder's time.
constexpr float kMostRise = 0.02F;
// Perplexity is a mean, so a long text would hide a bad joint. No edit lengthens one beyond a third of a typical
// text, within these bounds.
constexpr std::size_t kLeastRoom = 22;
constexpr std::size_t kMostRoom = 60;
// So that one wanted phrase, tried in several places, leaves room for others.
constexpr std::size_t kUsesOfAPhrase = 2;

}  // namespace

struct SearchInverter::Candidate {
  std::vector<std::uint32_t> places;
  float penalty;
  /// As the surrogate foresees it.
  float loss;
  /// Hashes of the content words that it has, and of those that the edit brought; their order is ignored.
  std::uint64_t content;
  std::uint64_t brought;
};

std::vector<std::uint32_t> sentence_places(const Phrasebook& book, std::size_t sentence) {
  return places_of({book.sentences()[sentence].begin, book.sentences()[sentence].end + 1});
}

SearchInverter::SearchInverter(const Phrasebook& book, Matrix vectors, const Encoder& encoder,
                               const Vec2SummOptions& options, std::size_t most_words, const Monitor& monitor)
    : book_(book),
      encoder_(encoder),
      vectors_(std::move(vectors)),
      surrogate_(book, vectors_, monitor),
      language_(book.words().subspan(1), book.entries().size()),
      lambda_(options.lambda.value_or(kLambda)),
      beam_(options.beam),
      most_words_(most_words) {}

std::vector<std::uint32_t> SearchInverter::words_of(std::span<const std::uint32_t> places) const {
  std::vector<std::uint32_t> words(places.size());
  std::ranges::transform(places, words.begin(), [&](std::uint32_t place) { return book_.words()[place]; });
  return words;
}

float SearchInverter::penalty(std::span<const std::uint32_t> places) const {
  return static_cast<float>(lambda_ * language_.perplexity(words_of(places)));
}

std::vector<Draft> SearchInverter::hypothesize(std::span<const float> target, const Monitor& /*monitor*/) const {
  std::vector<float> cosines(vectors_.rows());
  dot_each(vectors_, target, cosines);
  std::vector<Draft> drafts;
  for (const std::uint32_t sentence : best_first(cosines, std::max(kFirstGuesses, beam_))) {
    const std::vector<std::uint32_t> places = sentence_places(book_, sentence);
    drafts.push_back({book_.spell(places), places, penalty(places)});
  }
  return drafts;
}

/// Whether half or more of the content words that an edit adds are in the rest of the text already, or it
/// puts a word beside itself.
bool SearchInverter::repeats(const Edit& edit, std::span<const std::uint32_t> text) const {
  const auto is_same = [&](std::uint32_t a, std::uint32_t b) { return book_.words()[a] == book_.words()[b]; };
  if (edit.added.size() > 0 && !edit.stop &&
      ((edit.removed.begin > 0 && is_same(text[edit.removed.begin - 1], edit.added.begin)) ||
       is_same(edit.added.end - 1, text[edit.removed.end]))) {
    return true;
  }
  std::size_t added = 0;
  std::size_t known = 0;
  for (std::uint32_t place = edit.added.begin; place < edit.added.end; ++place) {
    const Term term = book_.entry_at(place).content;
    if (term == 0) continue;
    const auto has_it = [&](std::uint32_t other) { return book_.entry_at(other).content == term; };
    ++added;
    if (std::ranges::any_of(text.first(edit.removed.begin), has_it) ||
        std::ranges::any_of(text.subspan(edit.removed.end), has_it)) {
      ++known;
    }
  }
  return known > 0 && 2 * known >= added;
}

std::vector<SearchInverter::Candidate> SearchInverter::foresee(const Hypothesis& parent,
                                                               std::span<const float> target) const {
  const auto content_hash = [&](std::span<const std::uint32_t> places) {
    std::uint64_t hash = 0;
    for (const std::uint32_t place : places) hash += mix(book_.entry_at(place).content);
    return hash;
  };
  std::vector<float> vector = parent.vector;
  normalize(vector);
  const std::vector<std::uint32_t> words = words_of(parent.tokens);
  const std::size_t room = std::min(most_words_, std::clamp(book_.typical_length() / 3, kLeastRoom, kMostRoom));
  std::vector<Candidate> candidates;
  for (const Edit& edit : propose_edits(book_, surrogate_, parent.tokens, vector, target, room)) {
    if (repeats(edit, parent.tokens)) continue;
    const std::vector<float> foreseen =
        surrogate_.predict(vector, words, std::span(words).subspan(edit.removed.begin, edit.removed.size()),
                           book_.words().subspan(edit.added.begin, edit.added.size()));
    std::vector<std::uint32_t> places = apply_edit(edit, parent.tokens);
    const float own_penalty = penalty(places);
    const float loss = 2 - 2 * dot(foreseen, target) + own_penalty;
    if (loss > parent.loss() + kMostRise) continue;
    const std::uint64_t content = content_hash(places);
    candidates.push_back({std::move(places), own_penalty, loss, content, content_hash(places_of(edit.added))});
  }
  return candidates;
}

std::vector<Draft> SearchInverter::correct(std::span<const float> target, std::span<const Hypothesis> beam,
                                           const Tried& tried, const Monitor& monitor) const {
  std::vector<float> unit(target.begin(), target.end());
  normalize(unit);
  std::vector<Draft> drafts(beam.begin(), beam.end());
  std::unordered_set<std::uint64_t> contents;
  for (const Hypothesis& parent : beam) {
    check_cancelled(monitor);
    std::vector<Candidate> candidates = foresee(parent, unit);
    std::ranges::stable_sort(candidates, {}, &Candidate::loss);
    std::unordered_map<std::uint64_t, std::size_t> uses;
    const std::size_t full = drafts.size() + kCorrections;
    for (Candidate& candidate : candidates) {
      if (drafts.size() == full) break;
      if (contents.contains(candidate.content) || (candidate.brought != 0 && uses[candidate.brought] == kUsesOfAPhrase))
        continue;
      std::string text = book_.spell(candidate.places);
      if (tried.contains(text) || count_words(text) > most_words_) continue;
      contents.insert(candidate.content);
      ++uses[candidate.brought];
      drafts.push_back({std::move(text), std::move(candidate.places), candidate.penalty});
    }
  }
  return drafts;
}

}  // namespace conspect::vec2summ
