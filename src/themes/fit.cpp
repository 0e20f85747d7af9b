#include "themes/fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/decompositions.h"
#include "base/indices.h"
#include "base/parallel.h"
#include "base/task.h"
#include "base/vector_math.h"
#include "conspect/error.h"
#include "graph/neighbours.h"
#include "metrics/silhouette.h"
#include "text/display.h"

namespace conspect {

namespace {

// The share of a round covariance that is mixed into the measured one.
constexpr float kShrinkage = 0.3F;
// A text is unplaced below this share of the fit of its theme's median member.
constexpr float kLeastFit = 0.05F;
// So is one below this share of the median cosine to a core, and by so many times the way up to the upper quartile.
constexpr float kLeastCoreShare = 0.28F;
constexpr float kCoreSpreads = 3.5F;
constexpr std::size_t kLargeTheme = 150;
// That alone would let in every third foreign text. So the bar rises, up to this share of the median, until it costs
// the second share of the corpus, strays included; and at least the third.
constexpr float kLooseCoreShare = 0.6F;
constexpr float kLooseTexts = 0.025F;
constexpr float kFewestLooseTexts = 0.005F;
// With this many texts, a share of their median is trusted by half.
constexpr float kDoubtfulTexts = 40;
// Texts with this mean cosine have a common subject.
constexpr float kSubjectCosine = 0.16F;
constexpr std::size_t kFewestForStrays = 30;
constexpr std::size_t kMostForStrays = 4000;

struct StrayRule {
  /// A stray's mean cosine to so many neighbours is below `share` of the median text's, and below `ceiling`.
  std::size_t neighbours;
  float share;
  float ceiling;
  /// It stays unplaced below this share of the median cosine to a core.
  float core_share;
};

/// A handful of strays weigh on a few hundred texts, and keep each other company. So more neighbours are asked there.
StrayRule stray_rule(std::size_t texts) {
  constexpr std::size_t kFewTexts = 600;
  if (texts > kFewTexts) return {3, 0.57F, 0.36F, 0.56F};
  return {std::clamp<std::size_t>(texts / 30, 3, 10), 0.55F, 0.3F, 0.75F};
}

/// How far texts have a common subject, from 0 to 1. To the news or an encyclopedia, hardly anything is foreign.
float focus_of(const Matrix& vectors) {
  const std::vector<float> mean = mean_row(vectors);
  return std::min(dot(mean, mean) / kSubjectCosine, 1.0F);
}

/// A share of the median of one or more values, and less of it if they are few.
float share_of_median(float share, const std::vector<float>& values) {
  const auto count = static_cast<float>(values.size());
  return share * count / (count + kDoubtfulTexts) * quantile(values, 0.5);
}

/// The rows but those whose nearest neighbours are far less close than is usual. Among few texts, such strays would
/// find each other and bend a theme their way.
std::vector<std::uint32_t> without_strays(const Matrix& vectors, std::vector<std::uint32_t> rows, std::size_t fewest,
                                          const Monitor& monitor) {
  const StrayRule rule = stray_rule(rows.size());
  if (rows.size() < kFewestForStrays || rows.size() > kMostForStrays) return rows;
  std::vector<float> company;
  for (const std::vector<Neighbour>& nearest :
       nearest_neighbours(select_rows(vectors, rows), rule.neighbours, monitor)) {
    company.push_back(0);
    for (const Neighbour& other : nearest) company.back() += other.similarity / static_cast<float>(rule.neighbours);
  }
  // Templates and near copies would raise the bar for everything else.
  const float least = std::min(rule.share * quantile(company, 0.5), rule.ceiling);
  std::vector<std::uint32_t> kept;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (company[index] >= least) kept.push_back(rows[index]);
  }
  return kept.size() >= fewest ? kept : rows;
}

/// Fisher's linear discriminant. Unlike the nearest centroid, it discounts what varies inside every theme, and so
/// redraws the graph's borders faithfully.
void fit_discriminant(const Matrix& reduced, const Partition& partition, ThemeModel& model) {
  const std::vector<std::uint32_t> sizes = partition.sizes();
  Matrix means = group_sums(reduced, partition);
  for (std::size_t group = 0; group < means.rows(); ++group)
    scale(means.row(group), 1 / static_cast<float>(sizes[group]));
  Matrix deviations = reduced;
  for (std::size_t row = 0; row < reduced.rows(); ++row)
    add_scaled(deviations.row(row), means.row(partition.group_of[row]), -1);
  // Few texts measure a covariance badly.
  const float shrinkage = kShrinkage + 2 * static_cast<float>(reduced.columns()) / static_cast<float>(reduced.rows());
  Matrix covariance = gram(deviations);
  scale(covariance.values(), 1 / (static_cast<float>(reduced.rows()) * (1 + shrinkage)));
  model.weights = transposed(solve_ridge(covariance, transposed(means), shrinkage));
  for (std::size_t group = 0; group < means.rows(); ++group) {
    model.biases.push_back(std::log(static_cast<float>(sizes[group])) -
                           dot(model.weights.row(group), means.row(group)) / 2);
  }
}

void fit_thresholds(const Matrix& centred, const Partition& partition, ThemeModel& model) {
  model.centroids = group_sums(centred, partition);
  normalize_rows(model.centroids);
  for (const std::vector<std::uint32_t>& members : partition.members()) {
    std::vector<float> fits;
    fits.reserve(members.size());
    for (const std::uint32_t row : members)
      fits.push_back(dot(centred.row(row), model.centroids.row(model.thresholds.size())));
    // A group of nearly all the texts has no direction from their mean.
    model.thresholds.push_back(5 * members.size() > 4 * centred.rows() ? -1 : kLeastFit * quantile(fits, 0.5));
  }
}

/// The value far below most of one or more: both as a share of their median, and for their spread above it.
float far_below(const std::vector<float>& values) {
  const float median = quantile(values, 0.5);
  return std::min(kLeastCoreShare * median, median - kCoreSpreads * (quantile(values, 0.75) - median));
}

/// In two passes, so that strays have no part in the core that they are measured against. `strays` were left
/// out of these vectors before.
void fit_cores(const Matrix& vectors, const Partition& partition, std::size_t strays, ThemeModel& model) {
  model.cores = group_sums(vectors, partition);
  std::vector<float> fits;
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    const std::span<const float> sum = model.cores.row(partition.group_of[row]);
    const float product = dot(sum, vectors.row(row));
    const float others_square = dot(sum, sum) - 2 * product + 1;
    fits.push_back(others_square > 1e-3F ? (product - 1) / std::sqrt(others_square) : 1);
  }
  const float stray_share = static_cast<float>(strays) / static_cast<float>(strays + vectors.rows());
  const float loose = focus_of(vectors) * std::max(kLooseTexts - stray_share, kFewestLooseTexts);
  const float least =
      std::max(far_below(fits), std::min(share_of_median(kLooseCoreShare, fits), quantile(fits, loose)));
  for (const std::vector<std::uint32_t>& members : partition.members()) {
    const std::span<float> core = model.cores.row(model.core_thresholds.size());
    std::vector<float> own;
    own.reserve(members.size());
    for (const std::uint32_t row : members) own.push_back(fits[row]);
    const float best = std::ranges::max(own);
    for (const std::uint32_t row : members) {
      if (fits[row] < least && fits[row] < best) add_scaled(core, vectors.row(row), -1);
    }
    normalize(core);
    // A large theme is no group of strays, however loose.
    const float own_least = std::max(far_below(own), share_of_median(kLooseCoreShare, own));
    model.core_thresholds.push_back(members.size() < kLargeTheme ? least : std::min(least, own_least));
  }
}

/// Gives the model those strays that it would place, though they are far from every core.
void keep_out(const Matrix& strays, const Matrix& sample, const Partition& partition, ThemeModel& model) {
  std::vector<float> fits;
  fits.reserve(sample.rows());
  for (std::size_t row = 0; row < sample.rows(); ++row)
    fits.push_back(dot(sample.row(row), model.cores.row(partition.group_of[row])));
  const float least = share_of_median(stray_rule(sample.rows() + strays.rows()).core_share, fits);
  model.strays = Matrix(0, sample.columns());
  for (std::size_t row = 0; row < strays.rows(); ++row) {
    const auto theme = place(model, strays.row(row)).theme;
    if (theme && dot(strays.row(row), model.cores.row(*theme)) < least) model.strays.add_row(strays.row(row));
  }
}

/// Unrelated texts find each other in the graph, for want of anything closer. Such a group is small, and unlike
/// the others its members are hardly more like each other than like the rest; nothing is placed there.
void close_leftovers(const Matrix& vectors, const Partition& partition, ThemeModel& model) {
  const std::vector<std::uint32_t> sizes = partition.sizes();
  const Matrix sums = group_sums(vectors, partition);
  std::vector<float> total(vectors.columns());
  for (std::size_t group = 0; group < sums.rows(); ++group) add_scaled(total, sums.row(group));
  std::vector<float> cohesion;
  for (std::size_t group = 0; group < sums.rows() && sums.rows() > 1; ++group) {
    const auto size = static_cast<float>(sizes[group]);
    const float square = dot(sums.row(group), sums.row(group));
    const float inside = size > 1 ? (square - size) / (size * (size - 1)) : 1;
    const float outside = (dot(sums.row(group), total) - square) / (size * (static_cast<float>(vectors.rows()) - size));
    cohesion.push_back((inside - outside) / std::max(1 - outside, 1e-6F));
  }
  for (std::size_t group = 0; group < cohesion.size(); ++group) {
    const bool is_small = sizes[group] * std::size_t{12} < vectors.rows() && sizes[group] < 50;
    if (is_small && cohesion[group] < 0.18F * quantile(cohesion, 0.5)) model.thresholds[group] = kUnreachableCosine;
  }
}

}  // namespace

std::vector<std::uint32_t> nonzero_rows(const Matrix& vectors) {
  std::vector<std::uint32_t> rows = indices(vectors.rows());
  std::erase_if(rows, [&](std::uint32_t row) { return dot(vectors.row(row), vectors.row(row)) == 0; });
  return rows;
}

ThemeModel fit_themes(const VectorFile& vectors, const LevelOptions& options, const Monitor& monitor,
                      const Controls& controls) {
  Matrix sample = vectors.read(0, std::min(vectors.rows(), kFitSample));
  std::vector<std::uint32_t> strays = nonzero_rows(sample);
  const std::vector<std::uint32_t> rows = without_strays(sample, strays, options.groups, monitor);
  std::erase_if(strays, [&](std::uint32_t row) { return std::ranges::binary_search(rows, row); });
  if (rows.size() < sample.rows()) sample = select_rows(sample, rows);
  if (options.groups > sample.rows()) {
    throw InputError(fmt::format("--themes: there {} only {} to group; ask for fewer themes",
                                 sample.rows() == 1 ? "is" : "are", counted(sample.rows(), "different text")));
  }
  if (sample.rows() == 0) return {};
  Matrix controlled = controls.remove_from(sample, rows);
  ThemeModel model{.space = Space::fit(controlled)};
  controlled = model.space.reduce(model.space.centre(std::move(controlled)));
  auto [partition, stability] = choose_level(controlled, options, monitor);
  model.stability = std::move(stability);
  const Matrix centred = model.space.centre(sample);
  fit_discriminant(model.space.reduce(centred), partition, model);
  fit_thresholds(centred, partition, model);
  fit_cores(sample, partition, strays.size(), model);
  keep_out(vectors.read(strays), sample, partition, model);
  if (options.groups == 0) close_leftovers(sample, partition, model);
  return model;
}

ThemeModel fit_partition(const Matrix& vectors, const Partition& partition) {
  if (vectors.rows() == 0) return {};
  ThemeModel model{.space = Space::fit(vectors)};
  const Matrix centred = model.space.centre(vectors);
  fit_discriminant(model.space.reduce(centred), partition, model);
  fit_thresholds(centred, partition, model);
  fit_cores(vectors, partition, 0, model);
  return model;
}

void suit_teacher(ThemeModel& model, const Matrix& by_student, const Matrix& by_teacher) {
  // The thresholds matter among the texts that fit worst.
  constexpr double kWorstShare = 0.1;
  std::vector<float> before;
  std::vector<float> after;
  for (std::size_t row = 0; row < by_student.rows(); ++row) {
    const auto theme = place(model, by_student.row(row)).theme;
    if (!theme || *theme >= model.broad_themes()) continue;
    before.push_back(dot(by_student.row(row), model.cores.row(*theme)));
    after.push_back(dot(by_teacher.row(row), model.cores.row(*theme)));
  }
  if (before.empty()) return;
  const float ratio = std::max(quantile(after, kWorstShare), 0.0F) / std::max(quantile(before, kWorstShare), 1e-3F);
  for (float& threshold : model.core_thresholds) threshold = std::min(threshold, threshold * std::min(ratio, 1.0F));
}

std::vector<Place> place_each(const ThemeModel& model, const VectorFile& vectors, const Monitor& monitor) {
  std::vector<Place> places(vectors.rows());
  Task task(monitor, "Placing texts", static_cast<double>(vectors.rows()));
  parallel_blocks(vectors.rows(), 256, [&](std::size_t begin, std::size_t end) {
    const Matrix block = vectors.read(begin, end);
    for (std::size_t row = begin; row < end; ++row) places[row] = place(model, block.row(row - begin));
    task.advance(static_cast<double>(end - begin));
  });
  return places;
}

}  // namespace conspect
