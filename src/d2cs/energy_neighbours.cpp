#include "d2cs/energy_neighbours.h"

#include "base/indices.h"
#include "base/parallel.h"
#include "d2cs/energy.h"
#include "d2cs/shortlist.h"

namespace conspect {

namespace {

// Up to these, all pairs take a few seconds.
constexpr std::size_t kMostExactTexts = 3000;
constexpr std::size_t kMostExactSentences = 20'000;
constexpr std::size_t kSpareCandidates = 16;
constexpr std::size_t kAskingTexts = 32;
constexpr std::size_t kComparedTexts = 512;

/// The bags that are not empty, numbered from 0.
class FilledBags {
 public:
  FilledBags(const Bags& bags, const Monitor& monitor) : bags_(bags), texts_(indices(bags.size())) {
    std::erase_if(texts_, [&](std::uint32_t text) { return bags.rows_of(text).empty(); });
    sketches_ = {Matrix(size(), bags.vectors().columns()), std::vector<float>(size())};
    parallel_blocks(size(), 64, [&](std::size_t begin, std::size_t end) {
      for (std::size_t bag = begin; bag < end; ++bag) {
        check_cancelled(monitor);
        const Matrix vectors = bags[texts_[bag]];
        std::ranges::copy(mean_row(vectors), sketches_.means.row(bag).begin());
        sketches_.inner[bag] = vectors.rows() == 1 ? 0 : inner_distance(vectors);
      }
    });
  }

  std::size_t size() const { return texts_.size(); }
  std::span<const std::uint32_t> texts() const { return texts_; }
  const Sketches& sketches() const { return sketches_; }

  /// Offers each of `others` to the list of each of `asking`, by its text.
  void compare(std::span<const std::uint32_t> asking, std::span<const std::uint32_t> others,
               std::span<Nearest> lists) const {
    const Matrix between = mean_distances(stack(asking), stack(others));
    for (std::size_t row = 0; row < asking.size(); ++row) {
      for (std::size_t column = 0; column < others.size(); ++column) {
        if (others[column] == asking[row]) continue;
        const float distance =
            energy_distance(between.row(row)[column], sketches_.inner[asking[row]], sketches_.inner[others[column]]);
        lists[row].offer({distance, texts_[others[column]]});
      }
    }
  }

 private:
  Stack stack(std::span<const std::uint32_t> bags) const {
    Stack all(bags_.vectors().columns());
    for (const std::uint32_t bag : bags) all.add(bags_[texts_[bag]]);
    return all;
  }

  const Bags& bags_;
  std::vector<std::uint32_t> texts_;
  Sketches sketches_;
};

}  // namespace

NearestTexts exact_energy_neighbours(const Bags& bags, std::size_t texts, std::size_t count, const Monitor& monitor) {
  const FilledBags filled(bags, monitor);
  const std::vector<std::uint32_t> all = indices(filled.size());
  const std::size_t asking = std::ranges::lower_bound(filled.texts(), texts) - filled.texts().begin();
  NearestTexts neighbours(texts);
  Task task(monitor, "Comparing texts", static_cast<double>(asking * all.size()));
  parallel_blocks(asking, kAskingTexts, [&](std::size_t begin, std::size_t end) {
    std::vector<Nearest> lists(end - begin, Nearest(count));
    for (std::size_t first = 0; first < all.size(); first += kComparedTexts) {
      const auto others = std::span(all).subspan(first, std::min(kComparedTexts, all.size() - first));
      filled.compare(std::span(all).subspan(begin, end - begin), others, lists);
      task.advance(static_cast<double>(lists.size() * others.size()));
    }
    for (std::size_t bag = begin; bag < end; ++bag) neighbours[filled.texts()[bag]] = lists[bag - begin].kept();
  });
  return neighbours;
}

NearestTexts energy_neighbours(const Bags& bags, std::size_t count, const Monitor& monitor) {
  if (bags.size() <= kMostExactTexts && bags.sentences() <= kMostExactSentences)
    return exact_energy_neighbours(bags, bags.size(), count, monitor);
  NearestTexts neighbours(bags.size());
  const FilledBags filled(bags, monitor);
  if (filled.size() == 0) return neighbours;
  const std::vector<Nearest> lists = shortlist(filled.sketches(), 3 * count + kSpareCandidates, count, monitor);
  Task task(monitor, "Comparing texts", static_cast<double>(filled.size()));
  parallel_blocks(filled.size(), 32, [&](std::size_t begin, std::size_t end) {
    for (auto bag = static_cast<std::uint32_t>(begin); bag < end; ++bag) {
      std::vector<std::uint32_t> candidates;
      for (const Near& near : lists[bag].kept()) candidates.push_back(near.index);
      Nearest nearest(count);
      filled.compare({&bag, 1}, candidates, {&nearest, 1});
      neighbours[filled.texts()[bag]] = nearest.kept();
    }
    task.advance(static_cast<double>(end - begin));
  });
  return neighbours;
}

}  // namespace conspect
