#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>

namespace conspect::vec2summ {

/// A model of four-word sequences, with interpolated Kneser-Ney smoothing. Words are numbers, and `kStop` ends a
/// sentence: what follows it starts afresh.
class NgramModel {
 public:
  static constexpr std::uint32_t kStop = 0;
  /// Far below the usual 0.75, which suits the prediction of new text. The aim here is to tell the corpus's own turns
  /// of phrase from a bad joint.
  static constexpr double kDiscount = 0.1;

  /// `vocabulary` counts the words, with the stop.
  NgramModel(std::span<const std::uint32_t> words, std::size_t vocabulary);

  /// Of each word, given those before, in nats.
  double log_probability(std::span<const std::uint32_t> words) const;
  /// Of one word or more.
  double perplexity(std::span<const std::uint32_t> words) const;

 private:
  /// Hashes of the last 0, 1, 2 and 3 words.
  using History = std::array<std::uint64_t, 4>;
  struct Followers {
    std::uint32_t total = 0;
    std::uint32_t kinds = 0;
  };

  static History after(const History& history, std::uint32_t word);

  std::size_t vocabulary_;
  std::unordered_map<std::uint64_t, Followers> contexts_;
  /// Of the longest sequences, how often each occurs; of shorter ones, after how many different words.
  std::unordered_map<std::uint64_t, std::uint32_t> counts_;
};

}  // namespace conspect::vec2summ
