#include "neural/beam_search.h"

#include <algorithm>
#include <cmath>

#include "base/indices.h"
#include "conspect/error.h"

namespace conspect {

namespace {

struct Output {
  TokenIds ids;
  /// The log probability: in all while it is open, and per token once it has ended.
  float score = 0;
};

/// The search for one encoded sequence. Both lists have the best first.
struct Search {
  T5Decoder::Memory memory;
  std::vector<Output> open{{}};
  std::vector<Output> ended;
};

/// Turns logits into log probabilities, plus `so_far`.
void accumulate(std::span<float> logits, float so_far) {
  const float highest = std::ranges::max(logits);
  double total = 0;
  for (const float logit : logits) total += std::exp(std::max(logit - highest, -50.0F));
  if (!std::isfinite(total)) {
    throw InputError("the model's weights are damaged, as they give no numbers; delete them and fetch them again");
  }
  const float shift = so_far - highest - static_cast<float>(std::log(total));
  for (float& logit : logits) logit += shift;
}

/// Extends the open outputs by a token, given a row of logits for each. Returns which of them each new one continues.
std::vector<std::size_t> advance(Search& search, MutableView logits, std::size_t beam, std::size_t most_tokens) {
  for (std::size_t row = 0; row < logits.rows; ++row) accumulate(logits.row(row), search.open[row].score);
  const std::span<const float> scores(logits.data, logits.rows * logits.columns);
  const std::size_t length = search.open[0].ids.size() + 1;
  std::vector<Output> open;
  std::vector<std::size_t> parents;
  // Twice the beam leaves enough open, even if every output ends here.
  const std::vector<std::uint32_t> best = best_first(scores, 2 * beam);
  for (std::size_t rank = 0; rank < best.size() && open.size() < beam; ++rank) {
    const std::size_t parent = best[rank] / logits.columns;
    Output next{search.open[parent].ids, scores[best[rank]]};
    next.ids.push_back(best[rank] % logits.columns);
    if (next.ids.back() != kT5End && length < most_tokens) {
      open.push_back(std::move(next));
      parents.push_back(parent);
    } else if (rank < beam) {
      next.score /= static_cast<float>(length);
      search.ended.push_back(std::move(next));
    }
  }
  std::ranges::stable_sort(search.ended, std::greater(), &Output::score);
  search.ended.resize(std::min(search.ended.size(), beam));
  const bool is_settled = search.ended.size() == beam && !open.empty() &&
                          open[0].score / static_cast<float>(length) <= search.ended.back().score;
  search.open = is_settled ? std::vector<Output>() : std::move(open);
  parents.resize(search.open.size());
  return parents;
}

}  // namespace

std::vector<std::vector<TokenIds>> beam_search(const T5Decoder& decoder, std::span<const Matrix> encoded,
                                               std::size_t beam, std::size_t most_tokens, const Monitor& monitor) {
  std::vector<Search> searches(encoded.size());
  // The open outputs of all searches take each step together, so that the weights are read once.
  std::vector<T5Decoder::Past> pasts;
  for (std::size_t index = 0; index < encoded.size(); ++index) {
    searches[index].memory = decoder.remember(encoded[index]);
    pasts.push_back({&searches[index].memory});
  }
  for (TokenIds last(pasts.size(), kT5Padding); !pasts.empty();) {
    Matrix logits = decoder.step(pasts, last, monitor);
    std::vector<T5Decoder::Past> continued;
    last.clear();
    std::size_t first = 0;
    for (Search& search : searches) {
      const std::size_t rows = search.open.size();
      if (rows == 0) continue;
      for (const std::size_t parent : advance(search, logits.view().row_range(first, first + rows), beam, most_tokens))
        continued.push_back(pasts[first + parent]);
      for (const Output& output : search.open) last.push_back(output.ids.back());
      first += rows;
    }
    pasts = std::move(continued);
  }
  std::vector<std::vector<TokenIds>> found(searches.size());
  for (std::size_t index = 0; index < searches.size(); ++index) {
    for (Output& output : searches[index].ended) found[index].push_back(std::move(output.ids));
  }
  return found;
}

}  // namespace conspect
