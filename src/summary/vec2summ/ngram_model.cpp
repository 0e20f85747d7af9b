#include "summary/vec2summ/ngram_model.h"

#include <cmath>

#include "base/hash.h"

namespace conspect::vec2summ {

NgramModel::History NgramModel::after(const History& history, std::uint32_t word) {
  History next{};
  for (std::size_t length = 1; length < next.size(); ++length) {
    next[length] = hash_pair(word == kStop ? next[length - 1] : history[length - 1], word);
  }
  return next;
}

NgramModel::NgramModel(std::span<const std::uint32_t> words, std::size_t vocabulary) : vocabulary_(vocabulary) {
  contexts_.reserve(words.size());
  counts_.reserve(2 * words.size());
  History history = after({}, kStop);
  for (const std::uint32_t word : words) {
    bool is_new = true;
    for (auto context = history.rbegin(); context != history.rend() && is_new; ++context) {
      is_new = ++counts_[hash_pair(*context, word)] == 1;
      Followers& followers = contexts_[*context];
      ++followers.total;
      followers.kinds += is_new ? 1 : 0;
    }
    history = after(history, word);
  }
}

double NgramModel::log_probability(std::span<const std::uint32_t> words) const {
  double total = 0;
  History history = after({}, kStop);
  for (const std::uint32_t word : words) {
    double probability = 1 / static_cast<double>(vocabulary_);
    for (const std::uint64_t context : history) {
      const auto followers = contexts_.find(context);
      if (followers == contexts_.end()) break;
      const auto count = counts_.find(hash_pair(context, word));
      const double own = count == counts_.end() ? 0 : count->second - kDiscount;
      probability = (own + kDiscount * followers->second.kinds * probability) / followers->second.total;
    }
    total += std::log(probability);
    history = after(history, word);
  }
  return total;
}

double NgramModel::perplexity(std::span<const std::uint32_t> words) const {
  return std::exp(-log_probability(words) / static_cast<double>(words.size()));
}

}  // namespace conspect::vec2summ
