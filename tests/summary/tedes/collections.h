#pragma once

#include <deque>
#include <string>
#include <vector>

#include "base/random.h"
#include "summary/tedes/topics.h"

namespace conspect::test {

using Indices = std::vector<std::uint32_t>;

/// A collection of English sentences that owns its texts.
struct Sample {
  std::deque<std::string> texts;
  tedes::Collection collection;

  Sample() = default;
  /// A document for each sentence.
  Sample(std::initializer_list<std::string> sentences) {
    for (const std::string& sentence : sentences) add(texts.size(), 1, sentence);
  }

  void add(std::uint32_t document, double weight, const std::string& sentence) {
    const std::string& text = texts.emplace_back(sentence);
    collection.add(document, weight, text, split_words(text, english()));
  }
};

/// Of 3 to 10 made-up words and stop words, some far commoner than others.
inline std::string random_sentence(Random& random) {
  std::string sentence;
  for (std::size_t words = 3 + random.below(8); words > 0; --words) {
    const std::size_t number = random.below(1 + random.below(25));
    sentence += random.below(5) == 0 ? "the " : std::string("zo") + static_cast<char>('a' + number) + "k ";
  }
  return sentence;
}

/// Of 2 to 7 documents with 6 sentences each.
inline Sample random_sample(std::uint64_t seed) {
  Random random(seed);
  Sample sample;
  const std::size_t sentences = 6 * (2 + random.below(6));
  for (std::uint32_t index = 0; index < sentences; ++index) sample.add(index / 6, 1, random_sentence(random));
  return sample;
}

}  // namespace conspect::test
