#include "metrics/significance.h"

#include <gtest/gtest.h>

#include <cmath>

namespace conspect::test {
namespace {

// The expected values are from SciPy 1.17 and statsmodels.

TEST(Significance, TailsMatchScipy) {
  EXPECT_NEAR(normal_tails(1.3), 0.19360096917122072, 1e-14);
  EXPECT_NEAR(normal_tails(-7) / 2.55962508777167e-12, 1, 1e-9);
  EXPECT_NEAR(student_tails(2.1, 4), 0.10365328631760218, 1e-12);
  EXPECT_NEAR(student_tails(-0.3, 17.5), 0.76771147286769, 1e-12);
  EXPECT_NEAR(student_tails(6, 250) / 6.887649707353069e-09, 1, 1e-9);
  EXPECT_NEAR(student_tails(3, 1e6), 0.0026998625414218, 1e-9);
  EXPECT_EQ(student_tails(0, 5), 1);
  EXPECT_NEAR(student_bound(0.05, 2), 4.302652729749462, 1e-8);
  EXPECT_NEAR(student_bound(0.05, 40.5), 2.020298428185433, 1e-8);
}

TEST(Significance, FisherMatchesScipy) {
  EXPECT_NEAR(fisher_greater(4, 10, 2, 300) / 8.086589046286115e-06, 1, 1e-9);
  EXPECT_NEAR(fisher_greater(60, 500, 20, 490) / 2.787136340819601e-06, 1, 1e-9);
  EXPECT_NEAR(fisher_greater(1200, 100'000, 9000, 900'000) / 3.0125318685407744e-09, 1, 1e-6);
  EXPECT_NEAR(fisher_greater(3, 100, 30, 200), 0.9998799019684076, 1e-10);
  EXPECT_NEAR(fisher_greater(10, 100, 10, 100), 0.5928511035198102, 1e-10);
  EXPECT_NEAR(fisher_greater(5, 5, 0, 7), 1.0 / 792, 1e-12);
  EXPECT_EQ(fisher_greater(0, 0, 0, 0), 1);
}

TEST(Significance, MeansMatchScipyAndStatsmodels) {
  WeightedMean plain;
  WeightedMean weighted;
  for (const auto& [value, weight] : {std::pair(1, 1.0), {2, 2}, {2, 0.5}, {4, 1}, {5, 3}, {3, 1.5}}) {
    plain.add(value, 1);
    weighted.add(value, weight);
  }
  EXPECT_NEAR(plain.mean() + plain.margin(), 4.378060769360514, 1e-8);
  EXPECT_NEAR(weighted.mean(), 3.27777778, 1e-8);
  EXPECT_NEAR(weighted.effective_size(), 4.628571428571429, 1e-12);
  // The sandwich error HC0, with the correction for a small sample.
  EXPECT_NEAR(weighted.standard_error(), 0.69847254 / std::sqrt(1 - 1 / 4.628571428571429), 1e-7);
}

}  // namespace
}  // namespace conspect::test
