#include "summary/tedes/repeats.h"

#include <algorithm>

#include "base/indices.h"
#include "base/task.h"

namespace conspect::tedes {

namespace {

constexpr std::uint32_t kEnd = UINT32_MAX;
constexpr double kFewestSentences = 2;
constexpr std::size_t kShortestLabelBytes = 3;

struct Suffix {
  std::uint32_t sentence;
  std::uint32_t first_token;
  /// The stem at the depth that is being sorted.
  std::uint32_t next = 0;
};

class TreeWalk {
 public:
  TreeWalk(const Collection& collection, std::size_t most_words, const Monitor& monitor)
      : collection_(collection), most_words_(most_words), monitor_(monitor) {}

  /// Visits the children of the node whose `suffixes` share `depth` words.
  void branch(std::span<Suffix> suffixes, std::size_t depth) {
    for (Suffix& suffix : suffixes) suffix.next = stem_at(suffix, depth);
    std::ranges::stable_sort(suffixes, {}, &Suffix::next);
    for (auto child = suffixes.begin(); child != suffixes.end() && child->next != kEnd;) {
      if (depth == 0) check_cancelled(monitor_);
      const auto end = std::ranges::upper_bound(child, suffixes.end(), child->next, {}, &Suffix::next);
      follow_edge({child, end}, depth);
      child = end;
    }
  }

  std::vector<Repeat> repeats;

 private:
  std::span<const Collection::Token> tokens(const Suffix& suffix) const {
    return std::span(collection_.sentences()[suffix.sentence].tokens).subspan(suffix.first_token);
  }

  std::uint32_t stem_at(const Suffix& suffix, std::size_t depth) const {
    return depth > 0 && tokens(suffix)[depth - 1].ends_phrase ? kEnd : tokens(suffix)[depth].stem;
  }

  void follow_edge(std::span<Suffix> suffixes, std::size_t depth) {
    Repeat repeat;
    for (const Suffix& suffix : suffixes) repeat.sentences.push_back(suffix.sentence);
    sort_unique(repeat.sentences);
    repeat.weight = collection_.weight_of(repeat.sentences);
    if (repeat.weight < kFewestSentences) return;

    std::size_t length = 0;  // up to the edge's last word that is no stop word
    for (;; ++depth) {
      const std::uint32_t stem = stem_at(suffixes[0], depth);
      const auto differs = [&](const Suffix& suffix) { return stem_at(suffix, depth) != stem; };
      if (stem == kEnd || std::ranges::any_of(suffixes, differs)) break;
      if (!collection_.stems()[stem].is_stop) length = depth + 1;
      if (length > most_words_) return;
    }
    if (length > 0) {
      repeat.tokens = tokens(suffixes[0]).first(length);
      repeat.text = Span{repeat.tokens.front().span.begin, repeat.tokens.back().span.end}.in(
          collection_.sentences()[suffixes[0].sentence].text);
      if (repeat.text.size() >= kShortestLabelBytes) repeats.push_back(std::move(repeat));
    }
    if (depth < most_words_) branch(suffixes, depth);
  }

  const Collection& collection_;
  std::size_t most_words_;
  const Monitor& monitor_;
};

}  // namespace

std::vector<Repeat> find_repeats(const Collection& collection, std::size_t most_words, const Monitor& monitor) {
  std::vector<Suffix> suffixes;
  for (std::uint32_t sentence = 0; sentence < collection.sentences().size(); ++sentence) {
    const std::vector<Collection::Token>& tokens = collection.sentences()[sentence].tokens;
    for (std::uint32_t token = 0; token < tokens.size(); ++token) {
      const Collection::Stem& stem = collection.stems()[tokens[token].stem];
      if (!stem.is_stop && !stem.is_number) suffixes.push_back({sentence, token});
    }
  }
  TreeWalk walk(collection, most_words, monitor);
  walk.branch(suffixes, 0);
  return std::move(walk.repeats);
}

}  // namespace conspect::tedes
