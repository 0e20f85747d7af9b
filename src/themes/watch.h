#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "conspect/options.h"
#include "embed/encoders.h"
#include "text/phrase_finder.h"
#include "text/texts.h"
#include "themes/mention_model.h"

namespace conspect {

/// Embeds a watch list: the user's, or else abuse, danger, fraud and breach of privacy. A user's entry with one of
/// those names has its stock wordings too. A cue that many of `texts` hold counts for little. `sample` has the unit
/// vectors of some of their clauses.
WatchModel fit_watch(const std::optional<std::vector<Code>>& list, const Texts& texts, const Matrix& sample,
                     const Encoder& encoder, const Monitor& monitor);

/// How near a clause is to one entry of the watch list.
struct Suspicion {
  std::uint32_t concern = 0;
  float score = 0;
};

/// Matches clauses against a watch list. Its arguments must outlive it.
class Watcher {
 public:
  /// The least score, by `examine`, of a clause that is worth a look in a small corpus.
  static constexpr float kBar = 0.29F;

  Watcher(const WatchModel& model, const Languages& languages, const Encoders& encoders);

  /// A first look, cheap enough for every clause. Cues make up for the rare words that a student's vector lacks.
  Suspicion screen(std::string_view text, std::span<const Word> words, const Language& language,
                   std::span<const float> vector) const;
  /// A close look, with the precise encoder's vector. What is denied or praised scores low, and for a stock concern
  /// what is only supposed, invented or discussed. `whole` is the clause's text.
  Suspicion examine(std::string_view text, std::string_view whole, const Language& language,
                    std::span<const float> vector) const;

 private:
  struct Cue {
    std::uint32_t concern;
    float weight;
  };

  struct Kind {
    /// Whether it is one of the default list.
    bool is_stock;
    /// Whether it is the user's and its name complains, so that praise is its opposite.
    bool complains;
  };

  /// By concern: the weight of its cues, which is negative for one that is denied or misleads.
  std::vector<float> weigh_cues(std::string_view text, std::span<const Word> words, const Language& language) const;

  const WatchModel& model_;
  const Languages& languages_;
  const Encoders& encoders_;
  std::vector<Kind> kinds_;
  /// Each phrase's cues, and by language what finds the phrases.
  std::vector<std::vector<Cue>> cues_;
  std::vector<PhraseFinder> finders_;
};

}  // namespace conspect
