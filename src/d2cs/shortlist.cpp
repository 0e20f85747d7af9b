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
constexpr double kCellsPerRoot = 3;
constexpr std::size_t kTrainingPerCell = 32;
constexpr int kTrainingSteps = 4;
// A bag may be about several things, so it is listed in several cells.
constexpr std::size_t kListings = 6;
// Broad, ordinary bags are near to bags of any subject, so all searches meet them.
constexpr std::size_t kBagsPerHub = 30;
constexpr std::size_t kMostHubs = 3000;
constexpr std::size_t kTrialBags = 768;
// The share of the sample's neighbours that must be found. It leaves room for the estimate's own misses.
constexpr double kTrialRecall = 0.975;

using Rows = std::vector<std::uint32_t>;

/// The estimate, less the asking bag's own inner distance, which changes no order.
float estimate(float product, float inner) {
  return std::sqrt(std::max(8 - 8 * product, 0.0F)) - inner;
}

class Cells {
 public:
  Cells(const Sketches& sketches, const Monitor& monitor)
      : sketches_(sketches), monitor_(monitor), bags_(indices(sketches.means.rows())) {
    const std::size_t cells = std::min<std::size_t>(bags_.size(), std::lround(kCellsPerRoot * std::sqrt(bags_.size())));
    train(cells);
    cells_of_ = nearest_cells(bags_, kListings);
    homes_ = first_cells(cells_of_).members();
    std::vector<float> nearness(bags_.size());
    for (const std::uint32_t bag : bags_)
      nearness[bag] = -estimate(dot(sketches.means.row(bag), centre_), sketches.inner[bag]);
    hubs_ = best_first(nearness, std::min(kMostHubs, bags_.size() / kBagsPerHub));
    for (const std::uint32_t hub : hubs_) cells_of_[hub].clear();
    listed_.resize(cells);
    for (const std::uint32_t bag : bags_) {
      for (const std::uint32_t cell : cells_of_[bag]) listed_[cell].push_back(bag);
    }
  }

  /// How many cells a bag must search. The last bags tell, as the first ones shaped the cells.
  std::size_t count_probes(std::size_t needed) const {
    const auto trial = std::span(bags_).last(std::min(kTrialBags, bags_.size()));
    std::vector<std::vector<float>> ranks(trial.size());
    parallel_blocks(trial.size(), 192, [&](std::size_t begin, std::size_t end) {
      const auto asking = trial.subspan(begin, end - begin);
      std::vector<Nearest> truth(asking.size(), Nearest(needed));
      for (const Rows& members : homes_) compare(asking, indices(asking.size()), members, truth);
      const std::vector<Rows> orders = nearest_cells(asking, listed_.size());
      for (std::size_t row = 0; row < asking.size(); ++row) {
        for (const Near& near : truth[row].kept()) {
          const Rows& cells = cells_of_[near.index];
          const auto first = cells.empty() ? orders[row].begin() : std::ranges::find_first_of(orders[row], cells);
          ranks[begin + row].push_back(static_cast<float>(first - orders[row].begin() + 1));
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
    for (const Rows& members : homes_) order.insert(order.end(), members.begin(), members.end());
    return order;
  }

  std::vector<Nearest> search(std::span<const std::uint32_t> asking, std::size_t probes, std::size_t length) const {
    std::vector<Rows> visitors(listed_.size());
    const std::vector<Rows> visits = nearest_cells(asking, probes);
    for (std::uint32_t row = 0; row < asking.size(); ++row) {
      for (const std::uint32_t cell : visits[row]) visitors[cell].push_back(row);
    }
    std::vector<Nearest> found(asking.size(), Nearest(length));
    compare(asking, indices(asking.size()), hubs_, found);
    for (std::size_t cell = 0; cell < listed_.size(); ++cell) compare(asking, visitors[cell], listed_[cell], found);
    return found;
  }

 private:
  /// Spherical k-means on the first bags.
  void train(std::size_t cells) {
    const auto training = std::span(bags_).first(std::min(bags_.size(), cells * kTrainingPerCell));
    centre_ = mean_row(select_rows(sketches_.means, training));
    const Matrix sample = directions(training);
    centroids_ = select_rows(sample, indices(cells));
    for (int step = 0; step < kTrainingSteps; ++step) {
      centroids_ = group_sums(sample, first_cells(nearest_cells(training, 1)));
      normalize_rows(centroids_);
    }
  }

  Partition first_cells(const std::vector<Rows>& cells_of) const {
    Partition partition{.groups = centroids_.rows()};
    for (const Rows& cells : cells_of) partition.group_of.push_back(cells[0]);
    return partition;
  }

  Matrix directions(std::span<const std::uint32_t> bags) const {
    Matrix rows = select_rows(sketches_.means, bags);
    for (std::size_t row = 0; row < rows.rows(); ++row) add_scaled(rows.row(row), centre_, -1);
    normalize_rows(rows);
    return rows;
  }

  std::vector<Rows> nearest_cells(std::span<const std::uint32_t> bags, std::size_t count) const {
    std::vector<Rows> cells(bags.size());
    parallel_blocks(bags.size(), 256, [&](std::size_t begin, std::size_t end) {
      check_cancelled(monitor_);
      Matrix closeness(end - begin, centroids_.rows());
      multiply_transposed(directions(bags.subspan(begin, end - begin)), centroids_, closeness.view());
      for (std::size_t bag = begin; bag < end; ++bag) {
        const Rows best = best_first(closeness.row(bag - begin), count);
        cells[bag].assign(best.begin(), best.end());
      }
    });
    return cells;
  }

  /// Offers `members` to the lists of some `rows` of `asking`.
  void compare(std::span<const std::uint32_t> asking, const Rows& rows, const Rows& members,
               std::span<Nearest> lists) const {
    constexpr std::size_t kRowsAtOnce = 256;
    if (rows.empty()) return;
    const Matrix means = select_rows(sketches_.means, members);
    std::vector<float> inner;
    inner.reserve(members.size());
    for (const std::uint32_t member : members) inner.push_back(sketches_.inner[member]);
    for (std::size_t first = 0; first < rows.size(); first += kRowsAtOnce) {
      check_cancelled(monitor_);
      Rows bags;
      for (std::size_t at = first; at < std::min(rows.size(), first + kRowsAtOnce); ++at)
        bags.push_back(asking[rows[at]]);
      Matrix products(bags.size(), members.size());
      multiply_transposed(select_rows(sketches_.means, bags), means, products.view());
      for (std::size_t row = 0; row < bags.size(); ++row)
        offer(bags[row], members, inner, products.row(row), lists[rows[first + row]]);
    }
  }

  static void offer(std::uint32_t bag, const Rows& members, std::span<const float> inner,
                    std::span<const float> products, Nearest& nearest) {
    for (std::size_t index = 0; index < members.size(); ++index) {
      const float reach = nearest.reach() + inner[index];
      if (8 - 8 * products[index] > reach * reach || members[index] == bag) continue;
      if (std::ranges::find(nearest.kept(), members[index], &Near::index) == nearest.kept().end())
        nearest.offer({estimate(products[index], inner[index]), members[index]});
    }
  }

  const Sketches& sketches_;
  const Monitor& monitor_;
  Rows bags_;
  std::vector<float> centre_;
  Matrix centroids_;
  Rows hubs_;
  /// By bag: the cells that list it; none for a hub.
  std::vector<Rows> cells_of_;
  /// By cell: the bags that have it as their nearest, and those that it lists.
  std::vector<Rows> homes_;
  std::vector<Rows> listed_;
};

}  // namespace

std::vector<Nearest> shortlist(const Sketches& sketches, std::size_t length, std::size_t needed,
                               const Monitor& monitor) {
  Task task(monitor, "Shortlisting neighbours", static_cast<double>(sketches.means.rows()));
  const Cells cells(sketches, monitor);
  const std::size_t probes = cells.count_probes(needed);
  const Rows order = cells.in_order();
  std::vector<Nearest> lists(order.size(), Nearest(length));
  // The more bags search together, the less often a cell's vectors are gathered.
  parallel_blocks(
      order.size(), std::max<std::size_t>(1024, order.size() / 32), [&](std::size_t begin, std::size_t end) {
        std::vector<Nearest> found = cells.search(std::span(order).subspan(begin, end - begin), probes, length);
        for (std::size_t place = begin; place < end; ++place) lists[order[place]] = std::move(found[place - begin]);
        task.advance(static_cast<double>(end - begin));
      });
  return lists;
}

}  // namespace conspect
