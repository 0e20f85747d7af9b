#include "summary/candidates.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/indices.h"
#include "summary/background.h"
#include "summary/quotability.h"

namespace conspect {

namespace {

// What only one text says is worth little.
constexpr float kLoneText = 0.8F;
constexpr float kSingleWordWeight = 0.4F;
// What is left of the weight of a concept that is as common in the whole corpus.
constexpr float kCommonplace = 0.1F;
// A longer sentence is also offered by its clauses.
constexpr std::size_t kLongSentence = 25;
constexpr float kPersonal = 0.45F;
// Where this share of sentences gives an opinion, one that gives none ("We stayed two nights") says little.
constexpr float kOpinionated = 0.3F;
constexpr float kNoOpinion = 0.6F;

class ConceptIndex {
 public:
  std::vector<std::uint32_t> concepts_of(const std::vector<Word>& words) {
    std::vector<std::uint32_t> found;
    for (const Concept& held : find_concepts(words)) found.push_back(index(held));
    sort_unique(found);
    return found;
  }

  /// A member's sentences must come together.
  void count(std::span<const std::uint32_t> concepts, std::uint32_t member, float weight) {
    for (const std::uint32_t found : concepts) {
      if (std::exchange(tallies_[found].last_member, member) != member) tallies_[found].texts += weight;
    }
  }

  /// `texts` is the weight of all that were counted.
  std::vector<float> weights(const Background* background, float texts) const {
    std::vector<float> all;
    for (const Tally& tally : tallies_) {
      all.push_back((tally.what.is_pair ? 1 : kSingleWordWeight) * std::max(tally.texts - kLoneText, 0.0F));
      if (background == nullptr || all.back() == 0) continue;
      const auto usual = background->shares.find(tally.what.key);
      if (usual != background->shares.end())
        all.back() *= std::max(1 - usual->second * texts / tally.texts, kCommonplace);
    }
    return all;
  }

 private:
  struct Tally {
    Concept what;
    float texts = 0;
    std::uint32_t last_member = UINT32_MAX;
  };

  std::uint32_t index(const Concept& what) {
    const auto [entry, is_new] = indices_.emplace(what.key, tallies_.size());
    if (is_new) tallies_.push_back({what});
    return entry->second;
  }

  std::unordered_map<Term, std::uint32_t> indices_;
  std::vector<Tally> tallies_;
};

bool gives_opinion(const Statement& statement) {
  return statement.stance.praises || statement.stance.complains;
}

float substance(const Statement& statement, bool is_opinionated) {
  const bool is_personal =
      std::ranges::any_of(statement.words, [](const Word& word) { return word.is(word::kFirstPerson); });
  const float idleness = !is_opinionated || gives_opinion(statement) ? 0 : statement.stance.negates ? 0.5F : 1;
  return (is_personal ? kPersonal : 1) * (1 - idleness * (1 - kNoOpinion));
}

}  // namespace

Candidates::Candidates(const Pool& pool, std::size_t most_words) {
  const bool is_opinionated = static_cast<float>(std::ranges::count_if(pool.sentences, gives_opinion)) >
                              kOpinionated * static_cast<float>(pool.sentences.size());
  ConceptIndex index;
  float texts = 0;
  for (std::uint32_t row = 0; row < pool.sentences.size(); ++row) {
    check_cancelled(pool.material.monitor);
    const Statement& sentence = pool.sentences[row];
    const auto offer = [&](const Statement& statement, std::vector<std::uint32_t> concepts, float factor) {
      const std::string_view text = pool.text(statement);
      const float quality = factor * quotability(statement, text) * substance(statement, is_opinionated);
      const std::size_t length = count_words(text);
      if (length <= most_words) all.push_back({statement, row, length, quality, std::move(concepts)});
    };
    std::vector<std::uint32_t> concepts = index.concepts_of(sentence.words);
    index.count(concepts, sentence.member, pool.weight(sentence));
    if (row == 0 || pool.sentences[row - 1].member != sentence.member) texts += pool.weight(sentence);
    offer(sentence, std::move(concepts), 1);
    if (std::max(sentence.words.size(), count_words(pool.text(sentence))) <= std::min(kLongSentence, most_words))
      continue;
    for (const Statement& clause : leading_clauses(sentence, pool.material.texts, most_words)) {
      offer(clause, index.concepts_of(clause.words), clause.is_last ? 1 : 0.05F);
    }
  }
  concept_weights = index.weights(pool.material.background, texts);
}

}  // namespace conspect
