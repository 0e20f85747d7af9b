#include "d2cs/shortlist.h"

#include "base/indices.h"
#include "base/parallel.h"
#include "base/task.h"
#include "base/vector_math.h"
#include "graph/graph.h"
#include "metrics/silhouette.h"

namespace conspect {

namespace {

// The cells number this many times the root of the bags.
constexpr double kCellsPerRoot = 2;
constexpr std::size_t kTrainingPerCell = 48;
constexpr int kTrainingSteps = 5;
constexpr std::size_t kTrialBags = 512;
// The share of the sample's neighbours that must be found. It leaves room for the estimate's own misses.
constexpr double kTrialRecall = 0.975;
constexpr std::size_t kBagsAtOnce = 2048;

using Rows = std::vector<std::uint32_t>;

class Cells {
 public:
  Cells(const Sketches& sketches, const Monitor& monitor) : sketches_(sketches), monitor_(monitor) {
    const std::size_t bags = sketches.means.rows();
    const std::size_t cells = std::min<std::size_t>(bags, std::lround(kCellsPerRoot * std::sqrt(bags)));
    const Rows training = indices(std::min(bags, cells * kTrainingPerCell));
    centre_ = mean_row(select_rows(sketches.means, training));
    const Matrix sample = directions(training);
    centroids_ = select_rows(sample, indices(cells));
    for (int step = 0; step < kTrainingSteps; ++step) {
      centroids_ = group_sums(sample, {nearest_cells(training.size()), cells});
      normalize_rows(centroids_);
    }
    cell_of_ = nearest_cells(bags);
    members_ = Partition{cell_of_, cells}.members();
  }

  /// How many cells a bag must search.
  std::size_t count_probes(std::size_t needed) const {
    const Rows trial = indices(std::min(kTrialBags, cell_of_.size()));
    std::vector<std::vector<float>> ranks(trial.size());
    parallel_blocks(trial.size(), 128, [&](std::size_t begin, std::size_t end) {
      const auto bags = std::span(trial).subspan(begin, end - begin);
      const std::vector<Nearest> truth = search(bags, members_.size(), needed);
      const Matrix closeness = closeness_to_cells(bags);
      for (std::size_t row = 0; row < bags.size(); ++row) {
        for (const Near& near : truth[row].kept()) {
          const float own = closeness.row(row)[cell_of_[near.index]];
          const auto ahead = std::ranges::count_if(closeness.row(row), [&](float other) { return other >= own; });
          ranks[begin + row].push_back(static_cast<float>(ahead));
        }
      }
    });
    std::vector<float> all{1};
    for (const std::vector<float>& own : ranks) all.insert(all.end(), own.begin(), own.end());
    return static_cast<std::size_t>(quantile(all, kTrialRecall));
  }

  /// Cell by cell, so that bags which follow each other search the same cells.
  Rows in_order() const {
    Rows order;
    for (const Rows& members : members_) order.insert(order.end(), members.begin(), members.end());
    return order;
  }

  /// On the calling thread.
  std::vector<Nearest> search(std::span<const std::uint32_t> bags, std::size_t probes, std::size_t length) const {
    const Matrix closeness = closeness_to_cells(bags);
    std::vector<Rows> visitors(members_.size());
    for (std::uint32_t row = 0; row < bags.size(); ++row) {
      for (const std::uint32_t cell : best_first(closeness.row(row), probes)) visitors[cell].push_back(row);
    }
    const Matrix means = select_rows(sketches_.means, bags);
    std::vector<Nearest> found(bags.size(), Nearest(length));
    for (std::size_t cell = 0; cell < members_.size(); ++cell) {
      check_cancelled(monitor_);
      const Rows& members = members_[cell];
      if (visitors[cell].empty()) continue;
      Matrix products(visitors[cell].size(), members.size());
      multiply_transposed(select_rows(means, visitors[cell]), select_rows(sketches_.means, members), products.view());
      std::vector<float> inner;
      for (const std::uint32_t member : members) inner.push_back(sketches_.inner[member]);
      for (std::size_t visit = 0; visit < products.rows(); ++visit) {
        const std::uint32_t row = visitors[cell][visit];
        offer(bags[row], members, inner, products.row(visit), found[row]);
      }
    }
    return found;
  }

 private:
  /// The asking bag's own inner distance is the same for all, and is left out.
  static void offer(std::uint32_t bag, const Rows& members, std::span<const float> inner,
                    std::span<const float> products, Nearest& nearest) {
    for (std::size_t index = 0; index < members.size(); ++index) {
      const float square = 8 - 8 * products[index];
      const float reach = nearest.reach() + inner[index];
      if (square > reach * reach || members[index] == bag) continue;
      nearest.offer({std::sqrt(std::max(square, 0.0F)) - inner[index], members[index]});
    }
  }

  Matrix directions(std::span<const std::uint32_t> bags) const {
    Matrix rows = select_rows(sketches_.means, bags);
    for (std::size_t row = 0; row < rows.rows(); ++row) add_scaled(rows.row(row), centre_, -1);
    normalize_rows(rows);
    return rows;
  }

  Matrix closeness_to_cells(std::span<const std::uint32_t> bags) const {
    check_cancelled(monitor_);
    Matrix closeness(bags.size(), centroids_.rows());
    multiply_transposed(directions(bags), centroids_, closeness.view());
    return closeness;
  }

  /// Of the first bags.
  Rows nearest_cells(std::size_t count) const {
    const Rows bags = indices(count);
    Rows cells(count);
    parallel_blocks(count, 512, [&](std::size_t begin, std::size_t end) {
      const Matrix closeness = closeness_to_cells(std::span(bags).subspan(begin, end - begin));
      for (std::size_t bag = begin; bag < end; ++bag) cells[bag] = best_index(closeness.row(bag - begin));
    });
    return cells;
  }

  const Sketches& sketches_;
  const Monitor& monitor_;
  std::vector<float> centre_;
  Matrix centroids_;
  Rows cell_of_;
  std::vector<Rows> members_;
};

}  // namespace

std::vector<Nearest> shortlist(const Sketches& sketches, std::size_t length, std::size_t needed,
                               const Monitor& monitor) {
  Task task(monitor, "Shortlisting neighbours", static_cast<double>(sketches.means.rows()));
  const Cells cells(sketches, monitor);
  const std::size_t probes = cells.count_probes(needed);
  const Rows order = cells.in_order();
  std::vector<Nearest> lists(order.size(), Nearest(length));
  parallel_blocks(order.size(), kBagsAtOnce, [&](std::size_t begin, std::size_t end) {
    std::vector<Nearest> found = cells.search(std::span(order).subspan(begin, end - begin), probes, length);
    for (std::size_t place = begin; place < end; ++place) lists[order[place]] = std::move(found[place - begin]);
    task.advance(static_cast<double>(end - begin));
  });
  return lists;
}

}  // namespace conspect
