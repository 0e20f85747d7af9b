#include "metrics/rouge.h"

#include <algorithm>
#include <iterator>

#include "base/hash.h"
#include "base/task.h"

namespace conspect {

namespace {

constexpr std::size_t kLongestGram = 4;
constexpr std::size_t kLongestSkip = 4;
constexpr std::size_t kSubsequence = 4;
constexpr std::size_t kSkipGrams = 5;
static_assert(kRougeNames[kSubsequence] == "rouge-l" && kRougeNames[kSkipGrams] == "rouge-su4");

/// Words, or runs of them, as hashes.
using Units = std::vector<std::uint64_t>;

Units grams(const Units& words, std::size_t length) {
  Units all;
  for (std::size_t first = 0; first + length <= words.size(); ++first) {
    std::uint64_t hash = words[first];
    for (std::size_t next = 1; next < length; ++next) hash = hash_pair(hash, words[first + next]);
    all.push_back(hash);
  }
  return all;
}

/// Pairs with up to four words between them, and single words. ROUGE-1.5.5 omits the last single word.
Units skip_grams(const Units& words) {
  Units all;
  for (std::size_t first = 0; first + 1 < words.size(); ++first) {
    all.push_back(words[first]);
    for (std::size_t second = first + 1; second < std::min(words.size(), first + kLongestSkip + 2); ++second) {
      all.push_back(hash_pair(words[first], words[second]));
    }
  }
  return all;
}

struct Counted {
  std::vector<Units> sentences;
  /// By measure, sorted: what it counts.
  std::array<Units, kRougeNames.size()> units;

  Counted(const SummaryLines& text, const RougeWords& splitter) {
    Units words;
    for (const std::string& sentence : text) {
      Units& own = sentences.emplace_back();
      for (const std::string& word : splitter.split(sentence)) own.push_back(hash_bytes(word));
      words.insert(words.end(), own.begin(), own.end());
    }
    for (std::size_t length = 1; length <= kLongestGram; ++length) units[length - 1] = grams(words, length);
    units[kSkipGrams] = skip_grams(words);
    units[kSubsequence] = std::move(words);
    for (Units& list : units) std::ranges::sort(list);
  }
};

/// Marks the words of `reference` that are in a longest common subsequence. Of several, the one that ROUGE-1.5.5
/// finds: walking back from the ends, it drops the reference's word on a tie.
void mark_subsequence(const Units& reference, const Units& summary, std::vector<bool>& marks, const Monitor& monitor) {
  std::vector<bool> drops_reference(reference.size() * summary.size());
  std::vector<std::uint32_t> above(summary.size() + 1);
  std::vector<std::uint32_t> lengths(summary.size() + 1);
  for (std::size_t row = 0; row < reference.size(); ++row) {
    if (row % 256 == 0) check_cancelled(monitor);
    for (std::size_t column = 0; column < summary.size(); ++column) {
      drops_reference[row * summary.size() + column] = above[column + 1] >= lengths[column];
      lengths[column + 1] =
          reference[row] == summary[column] ? above[column] + 1 : std::max(above[column + 1], lengths[column]);
    }
    std::swap(above, lengths);
  }
  for (std::size_t row = reference.size(), column = summary.size(); row > 0 && column > 0;) {
    if (reference[row - 1] == summary[column - 1]) {
      marks[--row] = true;
      --column;
    } else if (drops_reference[(row - 1) * summary.size() + column - 1]) {
      --row;
    } else {
      --column;
    }
  }
}

/// Lin's union LCS, sorted: the words of each reference sentence that it has in sequence with any summary sentence.
Units words_in_sequence(const Counted& reference, const Counted& summary, const Monitor& monitor) {
  Units words;
  for (const Units& sentence : reference.sentences) {
    std::vector<bool> marks(sentence.size());
    for (const Units& other : summary.sentences) mark_subsequence(sentence, other, marks, monitor);
    for (std::size_t at = 0; at < sentence.size(); ++at) {
      if (marks[at]) words.push_back(sentence[at]);
    }
  }
  std::ranges::sort(words);
  return words;
}

/// No unit matches more often than either side has it.
std::size_t count_matches(const Units& a, const Units& b) {
  Units shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return shared.size();
}

double ratio(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

RougeScores rouge(const SummaryLines& summary, std::span<const SummaryLines> references, const RougeWords& words,
                  const Monitor& monitor) {
  const Counted given(summary, words);
  std::array<std::size_t, kRougeNames.size()> matches{};
  std::array<std::size_t, kRougeNames.size()> wanted{};
  for (const SummaryLines& text : references) {
    const Counted reference(text, words);
    const Units in_sequence = words_in_sequence(reference, given, monitor);
    for (std::size_t measure = 0; measure < matches.size(); ++measure) {
      matches[measure] +=
          count_matches(given.units[measure], measure == kSubsequence ? in_sequence : reference.units[measure]);
      wanted[measure] += reference.units[measure].size();
    }
  }
  RougeScores scores;
  for (std::size_t measure = 0; measure < scores.size(); ++measure) {
    const std::size_t offered = references.size() * given.units[measure].size();
    scores[measure] = {ratio(matches[measure], wanted[measure]), ratio(matches[measure], offered),
                       ratio(2 * matches[measure], wanted[measure] + offered)};
  }
  return scores;
}

}  // namespace conspect
