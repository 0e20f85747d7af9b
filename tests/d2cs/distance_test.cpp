#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "base/parallel.h"
#include "base/vector_math.h"
#include "d2cs/density.h"
#include "d2cs/energy.h"
#include "d2cs/energy_neighbours.h"
#include "support/vectors.h"

namespace conspect::test {
namespace {

using testing::FloatNear;
using testing::Pointwise;

/// Easy to make again in NumPy.
Matrix waves(std::size_t rows, std::size_t columns, double shift) {
  Matrix matrix(rows, columns);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      const double phase = 1.7 * static_cast<double>(row) + 0.9 * static_cast<double>(column * (row + 1));
      matrix.row(row)[column] = static_cast<float>(std::sin(shift + phase) + 0.1 * shift);
    }
  }
  return matrix;
}

float energy(MatrixView first, MatrixView second) {
  Stack one(first.columns);
  Stack other(first.columns);
  one.add(first);
  other.add(second);
  return energy_distance(mean_distances(one, other).row(0)[0], inner_distance(first), inner_distance(second));
}

/// Bags of one to `most` vectors, each near one of the subjects.
struct Planted {
  Planted(std::size_t texts, std::size_t most, std::size_t subjects, std::uint64_t seed) {
    Random random(seed);
    while (starts.size() <= texts) starts.push_back(starts.back() + 1 + random.below(most));
    const Matrix centres = random_matrix(subjects, kColumns, seed + 1);
    Matrix vectors = random_matrix(starts.back(), kColumns, seed + 2);
    for (std::size_t text = 0; text < texts; ++text) {
      for (std::size_t row = starts[text]; row < starts[text + 1]; ++row)
        add_scaled(vectors.row(row), centres.row(text % subjects));
    }
    file = std::make_unique<VectorFile>(vectors.rows(), kColumns);
    file->write(0, vectors);
  }

  Bags bags() const { return {*file, starts, {}}; }

  static constexpr std::size_t kColumns = 24;
  std::vector<std::size_t> starts{0};
  std::unique_ptr<VectorFile> file;
};

TEST(EnergyDistance, EqualsDcor) {
  // Recorded from dcor.energy_distance, version 0.7.
  EXPECT_NEAR(energy(waves(1, 6, 0), waves(1, 6, 1)), 3.0480437, 1e-5);
  EXPECT_NEAR(energy(waves(3, 6, 0), waves(5, 6, 2)), 1.2989678, 1e-5);
  EXPECT_NEAR(energy(waves(40, 384, 1), waves(7, 384, 3)), 4.3559407, 1e-5);
  EXPECT_NEAR(energy(waves(600, 16, 1), waves(700, 16, 2)), 0.0415262, 1e-5);
  EXPECT_NEAR(energy(waves(9, 384, 1), waves(6, 384, 1)), 1.0820646, 1e-5);
}

RC_GTEST_PROP(EnergyDistance, IsSymmetricAndZeroOnlyForEqualBags, (std::uint64_t seed)) {
  const Matrix first = random_matrix(1 + seed % 7, 5, seed);
  const Matrix second = random_matrix(1 + seed % 4, 5, seed + 1);
  RC_ASSERT(energy(first, second) > 0);
  RC_ASSERT(std::abs(energy(first, second) - energy(second, first)) < 1e-5);
  RC_ASSERT(energy(first, first) == 0);
}

TEST(Density, EqualsScipy) {
  const auto stretched = [](Matrix matrix) {
    constexpr std::array kWidths{8.0F, 7.0F, 6.0F, 5.0F, 4.0F, 0.3F, 0.2F, 0.1F};
    for (std::size_t at = 0; at < matrix.values().size(); ++at) matrix.values()[at] *= kWidths[at % kWidths.size()];
    return matrix;
  };
  std::vector<float> logarithms =
      Density(stretched(waves(60, 8, 1))).at(stretched(waves(4, 8, 2)), std::vector(4, SIZE_MAX));
  add_scaled(logarithms, std::vector(4, logarithms[0]), -1);
  // Recorded from scipy.stats.gaussian_kde on five principal components, less the first value.
  EXPECT_THAT(logarithms, Pointwise(FloatNear(1e-3F), {0.0F, 0.0663975F, 0.0825842F, 0.1019743F}));
}

TEST(DensityFilter, TakesTheCommonestAndTheRarest) {
  // Each bag has ten times a sentence that all repeat, one far from the rest, and 29 from a broad cloud.
  Matrix vectors = random_matrix(400, 4, 1);
  std::vector<std::size_t> starts{0};
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    normalize(vectors.row(row).subspan(1));
    if (row % 40 != 10) scale(vectors.row(row), row % 40 < 10 ? 0 : 0.3F);
    vectors.row(row)[0] = row % 40 == 10 ? 0 : 1;
    if (row % 40 == 39) starts.push_back(row + 1);
  }
  VectorFile file(vectors.rows(), vectors.columns());
  file.write(0, vectors);
  Bags bags(file, starts, {});
  filter_by_density(bags, 0.0251, 0, {});
  for (std::size_t text = 0; text < bags.size(); ++text)
    EXPECT_THAT(bags.rows_of(text), testing::Not(testing::Contains(40 * text + 10)));
  EXPECT_EQ(bags.sentences(), 390);
  filter_by_density(bags, 0, 0.257, {});
  for (std::size_t text = 0; text < bags.size(); ++text) EXPECT_EQ(bags.rows_of(text)[0], 40 * text + 11);
}

RC_GTEST_PROP(DensityFilter, NeverEmptiesABagNorTakesMoreThanItsShare, (std::uint64_t seed)) {
  const Planted planted(1 + seed % 30, 3, 2, seed);
  Bags bags = planted.bags();
  filter_by_density(bags, 0.45, 0.2, {});
  for (std::size_t text = 0; text < bags.size(); ++text) RC_ASSERT(bags[text].rows() > 0U);
  RC_ASSERT(bags.sentences() * 100 >= planted.starts.back() * 35);
}

TEST(EnergyNeighbours, AreTheNearestByThePapersFormula) {
  const Planted planted(40, 5, 3, 7);
  const Bags bags = planted.bags();
  const auto mean_distance = [](const Matrix& first, const Matrix& second) {
    double total = 0;
    for (std::size_t pair = 0; pair < first.rows() * second.rows(); ++pair) {
      const auto row = first.row(pair / second.rows());
      std::vector<float> difference(row.begin(), row.end());
      add_scaled(difference, second.row(pair % second.rows()), -1);
      total += std::sqrt(dot(difference, difference));
    }
    return total / static_cast<double>(first.rows() * second.rows());
  };
  const NearestTexts found = energy_neighbours(bags, 3, {});
  for (std::uint32_t text = 0; text < bags.size(); ++text) {
    std::vector<std::pair<double, std::uint32_t>> all;
    for (std::uint32_t other = 0; other < bags.size(); ++other) {
      if (other == text) continue;
      all.emplace_back(2 * mean_distance(bags[text], bags[other]) - mean_distance(bags[text], bags[text]) -
                           mean_distance(bags[other], bags[other]),
                       other);
    }
    std::ranges::sort(all);
    ASSERT_EQ(found[text].size(), 3);
    for (std::size_t rank = 0; rank < 3; ++rank) {
      EXPECT_EQ(found[text][rank].index, all[rank].second);
      EXPECT_NEAR(found[text][rank].distance, all[rank].first, 1e-5);
    }
  }
}

TEST(EnergyNeighbours, AnEmptyBagHasNoneAndIsNobodys) {
  VectorFile file(4, 3);
  file.write(1, random_matrix(3, 3, 1));
  const NearestTexts found = energy_neighbours(Bags::of_one(file, {}), 5, {});
  EXPECT_TRUE(found[0].empty());
  for (std::size_t text = 1; text < 4; ++text) EXPECT_EQ(found[text].size(), 2);
}

TEST(EnergyNeighbours, TheShortlistFindsNearlyAllOnAnyThreads) {
  const Planted planted(4000, 4, 30, 3);
  const Bags bags = planted.bags();
  const NearestTexts found = energy_neighbours(bags, 10, {});
  const NearestTexts truth = exact_energy_neighbours(bags, bags.size(), 10, {});
  std::size_t shared = 0;
  for (std::size_t text = 0; text < truth.size(); ++text) {
    for (const Near& near : truth[text]) shared += std::ranges::count(found[text], near.index, &Near::index);
  }
  EXPECT_GE(shared, 38'000);
  const ThreadLimit alone(1);
  EXPECT_TRUE(energy_neighbours(bags, 10, {}) == found);
}

}  // namespace
}  // namespace conspect::test
