#include "summary/screen.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/indices.h"
#include "base/vector_math.h"
#include "summary/changes.h"

namespace conspect {

namespace {

// The least closeness of a sentence to one source or to all together. Chosen with bench/screen.py.
constexpr float kLeastCloseness = 0.40F;
// Lexical vectors overlook words that the corpus lacks, so then this share of the content words must be the sources'.
constexpr float kLeastSharedWords = 0.2F;
// A source bears on a sentence at this share of the best one's closeness, or with a word of its own at the second.
constexpr float kNearlyAsClose = 0.85F;
constexpr float kCloseWithNewWord = 0.4F;

/// A sentence in the wrong language is close to its sources for a multilingual model, and slips past every word list.
bool shares_no_word(const Wording& claim, std::span<const Wording> sources) {
  return std::ranges::all_of(sources, [&](const Wording& source) {
    return source.language == claim.language &&
           std::ranges::none_of(claim.tokens, [&](const Wording::Token& token) { return source.has(token.term); });
  });
}

float share_of_words(const Wording& claim, std::span<const Wording> sources) {
  Stance all;
  for (const Wording& source : sources) std::ranges::copy(source.stance.terms, std::back_inserter(all.terms));
  sort_unique(all.terms);
  return share_of_terms(claim.stance, all);
}

float closeness_to(std::span<const float> claim, const Matrix& sources, const Encoders& encoders) {
  std::vector<float> sum(sources.columns());
  float best = -1;
  for (std::size_t row = 0; row < sources.rows(); ++row) {
    add_scaled(sum, sources.row(row));
    best = std::max(best, dot(claim, sources.row(row)));
  }
  normalize(sum);
  return encoders.closeness(std::max(best, dot(claim, sum)));
}

std::optional<Objection> object(const Claim& claim, float closeness, const Languages& languages,
                                const Encoders& encoders) {
  const Wording wording(claim.text, languages.of(claim.text));
  std::vector<Wording> sources;
  sources.reserve(claim.sources.size());
  for (const std::string_view source : claim.sources) sources.emplace_back(source, languages.of(source));
  const bool is_far = encoders.precise->knows_meanings() ? closeness < kLeastCloseness
                                                         : share_of_words(wording, sources) < kLeastSharedWords;
  if (is_far || shares_no_word(wording, sources)) return Objection::kFar;
  if (changes_number(wording, sources)) return Objection::kNumber;
  if (changes_name(wording, sources)) return Objection::kName;
  if (flips_negation(wording, sources)) return Objection::kNegation;
  if (invents_quotation(wording, sources)) return Objection::kQuotation;
  return std::nullopt;
}

}  // namespace

std::string_view name_of(Objection objection) {
  constexpr std::array kNames{"no_source", "far", "number", "name", "negation", "quotation"};
  return kNames.at(static_cast<std::size_t>(objection));
}

std::vector<std::optional<Objection>> screen(std::span<const Claim> claims, const Languages& languages,
                                             const Encoders& encoders, const Monitor& monitor) {
  std::vector<std::string_view> texts;
  std::map<std::string_view, std::uint32_t> rows;
  const auto add = [&](std::string_view text) {
    if (rows.emplace(text, texts.size()).second) texts.push_back(text);
  };
  for (const Claim& claim : claims) {
    add(claim.text);
    std::ranges::for_each(claim.sources, add);
  }
  const Matrix vectors = encode_units(*encoders.precise, texts, monitor);
  std::vector<std::optional<Objection>> objections;
  for (const Claim& claim : claims) {
    check_cancelled(monitor);
    std::vector<std::uint32_t> cited(claim.sources.size());
    std::ranges::transform(claim.sources, cited.begin(), [&](std::string_view source) { return rows.at(source); });
    if (cited.empty()) {
      objections.emplace_back(Objection::kNoSource);
      continue;
    }
    const float closeness = closeness_to(vectors.row(rows.at(claim.text)), select_rows(vectors, cited), encoders);
    objections.push_back(object(claim, closeness, languages, encoders));
  }
  return objections;
}

std::vector<std::uint32_t> supporting_sources(const Claim& claim, std::span<const float> cosines, std::size_t most,
                                              const Languages& languages, const Encoders& encoders) {
  std::vector<Word> lacking = split_words(claim.text, languages.of(claim.text));
  std::erase_if(lacking, [](const Word& word) { return word.is(word::kStop); });
  std::vector<std::uint32_t> kept;
  for (const std::uint32_t index : best_first(cosines, 3 * most)) {
    const std::vector<Word> words = split_words(claim.sources[index], languages.of(claim.sources[index]));
    const auto is_supplied = [&](const Word& word) {
      return std::ranges::find(words, word.term, &Word::term) != words.end();
    };
    const float share = std::ranges::any_of(lacking, is_supplied) ? kCloseWithNewWord : kNearlyAsClose;
    if (!kept.empty() && encoders.closeness(cosines[index]) <= share * encoders.closeness(cosines[kept[0]])) continue;
    std::erase_if(lacking, is_supplied);
    kept.push_back(index);
    if (kept.size() == most) break;
  }
  return kept;
}

}  // namespace conspect
