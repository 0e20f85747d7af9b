#include <gtest/gtest.h>

#include <numeric>

#include "summary/vec2summ/gaussian.h"
#include "support/vectors.h"

namespace conspect::vec2summ {
namespace {

Moments moments_of(MatrixView rows) {
  Moments moments(rows.columns);
  moments.add(rows, std::vector<std::uint32_t>(rows.rows, 1));
  return moments;
}

void expect_near(std::span<const double> actual, const std::vector<double>& expected, double tolerance) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t at = 0; at < actual.size(); ++at) EXPECT_NEAR(actual[at], expected[at], tolerance) << at;
}

Moments sampled(const Gaussian& gaussian, double temperature) {
  Random random(1);
  return moments_of(gaussian.sample(20'000, temperature, random));
}

Moments given(std::vector<double> mean, std::vector<double> covariance) {
  Moments moments(mean.size());
  moments.mean = std::move(mean);
  moments.covariance = std::move(covariance);
  return moments;
}

TEST(Moments, CountRowsByWeightAndLoseNothingFarFromZero) {
  const std::vector<float> rows{1e6F, 0, 1e6F + 4, 8};
  Moments moments(2);
  moments.add({rows.data(), 2, 2, 2}, std::vector<std::uint32_t>{3, 1});
  EXPECT_EQ(moments.count, 4);
  expect_near(moments.mean, {1e6 + 1, 2}, 1e-9);
  expect_near(moments.covariance, {3, 6, 6, 12}, 1e-5);
}

TEST(Moments, OfAnyShardsAreThoseOfTheWhole) {
  const Matrix rows = test::random_matrix(30, 5, 1);
  const Moments whole = moments_of(rows);
  for (std::size_t cut = 0; cut <= rows.rows(); ++cut) {
    Moments merged = moments_of(rows.view().row_range(cut, rows.rows()));
    merged.merge(moments_of(rows.view().row_range(0, cut)));
    EXPECT_EQ(merged.count, whole.count);
    expect_near(merged.mean, whole.mean, 1e-12);
    expect_near(merged.covariance, whole.covariance, 1e-6);
  }
}

TEST(Gaussian, HasTheCovarianceTimesTheTemperature) {
  const Moments found = sampled(Gaussian(given({1, -2}, {2, 1, 1, 1})), 1.5);
  expect_near(found.mean, {1, -2}, 0.04);
  expect_near(found.covariance, {3, 1.5, 1.5, 1.5}, 0.08);
}

TEST(Gaussian, GetsTheRidgeOnlyIfAnEigenvalueIsTooSmall) {
  expect_near(sampled(Gaussian(given({0, 0}, {1e-4, 0, 0, 2e-6})), 1).covariance, {1e-4, 0, 0, 2e-6}, 4e-6);
  expect_near(sampled(Gaussian(given({0, 0}, {1e-4, 0, 0, 5e-7})), 1).covariance, {2e-4, 0, 0, 1e-4}, 8e-6);
  expect_near(sampled(Gaussian(given({0, 0}, {0, 0, 0, 0})), 1).covariance, {1e-4, 0, 0, 1e-4}, 4e-6);
}

TEST(Gaussian, OfLowRankKeepsTheLargestAxes) {
  expect_near(sampled(Gaussian(given({0, 0}, {0.5, 0, 0, 1}), 1), 1).covariance, {0, 0, 0, 1}, 0.04);
}

TEST(Mixture, ShrinksAMeanByWhatChanceExplains) {
  // A total variance of 10 moves the mean of 3 by 10 / 2 in squared distance, of the 25 that it lies out.
  Moments moments = given({4, 5}, {4, 1, 1, 6});
  shrink_mean(moments, 3, std::vector<double>{1, 1});
  expect_near(moments.mean, {3.4, 4.2}, 1e-12);
  shrink_mean(moments, 2, std::vector<double>{3, 4});
  expect_near(moments.mean, {3, 4}, 1e-12);
}

TEST(Mixture, GivesEachComponentItsShare) {
  const std::vector<double> weights{50, 27, 20, 2, 1};
  std::vector<double> means(weights.size());
  Random random(1);
  for (int draw = 0; draw < 2000; ++draw) {
    const std::vector<std::size_t> shares = share_out(weights, 10, random);
    ASSERT_EQ(std::accumulate(shares.begin(), shares.end(), std::size_t{0}), 10);
    for (std::size_t at = 0; at < weights.size(); ++at) {
      ASSERT_LT(std::abs(static_cast<double>(shares[at]) - weights[at] / 10), 1);
      means[at] += static_cast<double>(shares[at]) / 2000;
    }
  }
  expect_near(means, {5, 2.7, 2, 0.2, 0.1}, 0.04);
}

}  // namespace
}  // namespace conspect::vec2summ
