#include "themes/levels.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <utility>

#include "base/hash.h"
#include "base/indices.h"
#include "base/parallel.h"
#include "base/task.h"
#include "metrics/silhouette.h"
#include "themes/consensus.h"
#include "themes/merging.h"
#include "themes/terrain.h"

namespace conspect {

namespace {

constexpr std::size_t kResolutions = 14;
constexpr double kLowestResolution = 0.15;
constexpr double kHighestResolution = 5;
constexpr double kTextsPerThemeRoot = 9;
constexpr double kClausesPerThemeRoot = 3.5;
constexpr std::size_t kManyClauses = 500;
constexpr std::size_t kResamples = 16;
constexpr double kResampleSpread = 1.5;
constexpr double kResolutionStep = 1.6;
// Levels within about this share of the best clarity count too.
constexpr double kCloseShare = 0.015;
// A consensus is put together from pieces that are found at so many times its resolution.
constexpr double kPieceResolution = 8;
constexpr std::size_t kMostSubthemes = 8;
constexpr std::size_t kSubthemeResamples = 4;
// Groups whose centroids are this close differ in wording only. Among many themes, true siblings are close too.
constexpr float kTwinCosineOfFew = 0.5F;
constexpr float kTwinCosineOfMany = 0.85F;
constexpr float kFewGroups = 10;
constexpr float kManyGroups = 60;
// Texts on a few unrelated subjects reach this silhouette unsmoothed; a real survey or archive does not.
constexpr double kPlainSilhouette = 0.4;

/// A split of many texts into a few parts is the level above their themes, however clean it is.
std::size_t fewest_groups(std::size_t texts) {
  const auto count = static_cast<double>(texts);
  return texts < 500 ? 2 : std::lround(std::max(std::log2(count / 40), std::sqrt(count) / kTextsPerThemeRoot));
}

/// Fewer groups than this must be earned by merging: the graph alone prefers halves and thirds.
std::size_t fewest_before_merging(std::size_t texts) {
  return texts < 80 ? 1 : std::max<std::size_t>(fewest_groups(texts), std::lround(std::log2(texts / 10)));
}

std::size_t resamples_for(const Matrix& vectors) {
  return vectors.rows() < kManyTexts ? kResamples : kResamples / 2;
}

std::size_t smallest_group(std::size_t texts) {
  return texts < 10 ? 1 : texts < 50 ? 2 : texts < 500 ? 3 : 5;
}

/// Few groups stand apart by chance more easily than many, which the last factor offsets.
double clarity(const Terrain& terrain, const Partition& partition) {
  return (silhouette(terrain.middle, partition) + silhouette(terrain.far, partition)) *
         (1 - 0.5 / static_cast<double>(partition.groups));
}

Partition without_twins(const Matrix& vectors, Partition partition, std::size_t fewest) {
  for (std::size_t before = 0; std::exchange(before, partition.groups) != partition.groups;) {
    const float rise = std::log(static_cast<float>(partition.groups) / kFewGroups) / std::log(kManyGroups / kFewGroups);
    partition = merge_twins(vectors, partition,
                            std::lerp(kTwinCosineOfFew, kTwinCosineOfMany, std::clamp(rise, 0.0F, 1.0F)), fewest);
  }
  return partition;
}

/// A neighbour graph can fall apart inside a subject, and then no resolution joins the pieces. Merging does.
Partition plainest_above(const Matrix& vectors, Partition partition, std::size_t fewest) {
  if (static_cast<float>(partition.groups) > kManyGroups) return partition;
  double best = std::max(silhouette(vectors, partition), kPlainSilhouette);
  for (Partition coarser = partition; coarser.groups > fewest;) {
    coarser = merge_twins(vectors, coarser, -2, coarser.groups - 1);
    if (const double score = silhouette(vectors, coarser); score > best) {
      best = score;
      partition = coarser;
    }
  }
  return partition;
}

struct Candidate {
  double resolution = 0;
  Partition partition;
  double clarity = 0;
};

/// Leiden's partitions from coarse to fine, of which the last has at least `groups`.
std::vector<Candidate> sweep(const Terrain& terrain, std::size_t groups, std::uint64_t seed, Task& task) {
  std::vector<Candidate> levels(kResolutions);
  // From the finest down, as those below one with too few groups are not needed.
  std::array<std::atomic<bool>, kResolutions> is_too_coarse{};
  const auto is_needed = [&](std::size_t index) {
    return std::ranges::none_of(std::span(is_too_coarse).subspan(index), std::identity());
  };
  parallel_for(kResolutions, [&](std::size_t step) {
    const std::size_t index = kResolutions - 1 - step;
    const double rise = static_cast<double>(index) / (kResolutions - 1);
    const double resolution = kLowestResolution * std::pow(kHighestResolution / kLowestResolution, rise);
    if (is_needed(index)) {
      levels[index] = {resolution, terrain.divide(resolution, hash_pair(seed, index))};
      is_too_coarse[index] = levels[index].partition.groups < groups;
    }
    task.advance();
  });
  for (std::size_t index = 0; index + 1 < kResolutions; ++index) {
    if (!is_needed(index)) levels[index] = {};
  }
  while (levels.back().partition.groups < groups) {
    check_cancelled(task.monitor());
    const double resolution = kResolutionStep * levels.back().resolution;
    levels.push_back({resolution, terrain.divide(resolution, seed)});
  }
  std::erase_if(levels, [&](const Candidate& level) { return level.partition.groups < groups; });
  return levels;
}

/// Partitions of resamples, at resolutions within a factor of `spread` around one.
std::vector<Partition> resample(const Terrain& terrain, std::size_t count, double resolution, double spread,
                                std::uint64_t seed, Task& task) {
  std::vector<Partition> runs(count);
  parallel_for(count, [&](std::size_t index) {
    const double offset = 2 * static_cast<double>(index) / static_cast<double>(count - 1) - 1;
    runs[index] = terrain.divide_resample(resolution * std::pow(spread, offset), hash_pair(~seed, index));
    task.advance();
  });
  return runs;
}

/// A group may recur in the runs as they are, or once they are merged down to as many groups.
Division with_stability(const Terrain& terrain, Partition partition, std::vector<Partition> runs) {
  std::vector<float> figures = stability(partition, runs);
  parallel_for(runs.size(),
               [&](std::size_t run) { runs[run] = merge_down_to(terrain.middle, runs[run], partition.groups); });
  std::ranges::transform(figures, stability(partition, runs), figures.begin(), std::ranges::max);
  return {std::move(partition), std::move(figures)};
}

Division exact_level(const Terrain& terrain, const LevelOptions& options, Task& task) {
  constexpr std::size_t kCandidates = 4;
  std::vector<Candidate> levels = sweep(terrain, options.groups, options.seed, task);
  levels.resize(std::min(levels.size(), kCandidates));
  parallel_for(levels.size(), [&](std::size_t index) {
    Candidate& level = levels[index];
    level.partition = terrain.polish(merge_down_to(terrain.middle, level.partition, options.groups), 1, options.groups);
    level.clarity = clarity(terrain, level.partition);
  });
  task.advance(kResolutions);
  const Candidate& best = *std::ranges::max_element(levels, {}, &Candidate::clarity);
  return with_stability(terrain, best.partition,
                        resample(terrain, resamples_for(terrain.vectors), best.resolution, 1, options.seed, task));
}

/// One level's clarity is partly luck. So each shares in its neighbours', and all that come close have a say.
double clearest_resolution(std::span<const Candidate> levels) {
  std::vector<double> smoothed(levels.size());
  for (std::size_t at = 0; at < levels.size(); ++at) {
    const double beside = levels[at > 0 ? at - 1 : at].clarity + levels[std::min(at + 1, levels.size() - 1)].clarity;
    smoothed[at] = levels[at].clarity + beside / 2;
  }
  const double best = std::ranges::max(smoothed);
  double total = 0;
  double weights = 0;
  for (std::size_t at = 0; at < levels.size(); ++at) {
    const double weight = std::exp((smoothed[at] - best) / (kCloseShare * std::abs(best) + 1e-9));
    total += weight * std::log(levels[at].resolution);
    weights += weight;
  }
  return std::exp(total / weights);
}

}  // namespace

Division choose_level(const Matrix& vectors, const LevelOptions& options, const Monitor& monitor) {
  Task task(monitor, "Finding themes", static_cast<double>(3 * kResolutions + resamples_for(vectors)));
  const Terrain terrain(vectors, monitor);
  task.advance(kResolutions);
  if (options.groups > 0) return exact_level(terrain, options, task);
  const std::size_t of_clauses = options.are_clauses && vectors.rows() >= kManyClauses
                                     ? std::lround(std::sqrt(vectors.rows()) / kClausesPerThemeRoot)
                                     : 0;
  const std::size_t fewest = std::min(std::max(fewest_groups(vectors.rows()), of_clauses), vectors.rows());
  const std::size_t needed = std::max(fewest_before_merging(vectors.rows()), of_clauses);
  const std::size_t smallest = smallest_group(vectors.rows());
  std::vector<Candidate> levels = sweep(terrain, needed, options.seed, task);
  parallel_for(levels.size(), [&](std::size_t index) {
    Candidate& level = levels[index];
    level.clarity = clarity(terrain, terrain.polish(std::move(level.partition), smallest, needed));
    task.advance(static_cast<double>(kResolutions) / static_cast<double>(levels.size()));
  });
  const double resolution = clearest_resolution(levels);
  std::vector<Partition> runs =
      resample(terrain, resamples_for(vectors), resolution, kResampleSpread, options.seed, task);
  const Partition pieces = terrain.polish(terrain.divide(resolution * kPieceResolution, options.seed), 1, 1);
  const Partition agreed = terrain.polish(consensus(pieces, runs, needed), smallest, needed);
  parallel_for(runs.size(), [&](std::size_t run) { runs[run] = without_twins(vectors, runs[run], fewest); });
  return with_stability(terrain, plainest_above(vectors, without_twins(vectors, agreed, fewest), fewest),
                        std::move(runs));
}

Division choose_sublevel(const Matrix& vectors, std::uint64_t seed, const Monitor& monitor) {
  Task task(without_progress(monitor), "", 0);
  const Terrain terrain(vectors, monitor);
  double resolution = 1;
  Partition parts = terrain.divide(resolution, seed);
  while (parts.groups < 2) parts = terrain.divide(resolution *= kResolutionStep, seed);
  // Larger themes may have more parts.
  const std::size_t most =
      std::min(parts.groups, std::clamp<std::size_t>(std::lround(std::sqrt(vectors.rows()) / 2.5), 2, kMostSubthemes));
  Candidate best{.clarity = -HUGE_VAL};
  for (std::size_t groups = most; groups >= std::min<std::size_t>(most, vectors.rows() < 100 ? 2 : 3); --groups) {
    parts = merge_down_to(terrain.middle, parts, groups);
    Partition polished = terrain.polish(parts, std::max(smallest_group(vectors.rows()), vectors.rows() / 30), 2);
    if (const double score = clarity(terrain, polished); score > best.clarity) best = {0, std::move(polished), score};
  }
  return with_stability(terrain, std::move(best.partition),
                        resample(terrain, kSubthemeResamples, resolution, 1, seed, task));
}

}  // namespace conspect
