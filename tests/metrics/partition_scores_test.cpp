#include "metrics/partition_scores.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/random.h"

namespace conspect::test {
namespace {

using Parts = std::vector<std::uint32_t>;

void expect_near(const PartitionScores& found, const PartitionScores& expected) {
  EXPECT_NEAR(found.ari, expected.ari, 1e-9);
  EXPECT_NEAR(found.ami, expected.ami, 1e-9);
  EXPECT_NEAR(found.nmi, expected.nmi, 1e-9);
  EXPECT_NEAR(found.purity, expected.purity, 1e-9);
}

// ARI, AMI and NMI were recorded from scikit-learn 1.9.1.
TEST(PartitionScores, EqualScikitLearnsOnSmallAndTrivialPartitions) {
  struct Case {
    std::string classes;
    std::string groups;
    PartitionScores expected;
  };
  const std::vector<Case> cases{
      {"aaabbb", "xxyyzz", {0.242424242424, 0.298792458171, 0.515803742979, 0.833333333333}},
      {"aabb", "xyxy", {-0.5, -0.5, 0, 0.5}},
      {"aaaaaaab", "xxxxxxyy", {0.461538461538, 0.316973968849, 0.433355801194, 0.875}},
      {"aabbccddee", "xxxyyyzzzw", {0.333333333333, 0.394775881288, 0.709188320655, 0.7}},
      {"aabb", "xxxx", {0, 0, 0, 0.5}},
      {"aaaa", "xxyy", {0, 0, 0, 1}},
      {"aabb", "wxyz", {0, 0, 0.666666666667, 1}},
      {"abcd", "xxyy", {0, 0, 0.666666666667, 0.5}},
      {"aaa", "xxx", {1, 1, 1, 1}},
      {"abc", "xyz", {1, 1, 1, 1}},
      {"a", "x", {1, 1, 1, 1}},
  };
  for (const auto& [classes, groups, expected] : cases) {
    SCOPED_TRACE(testing::Message() << classes << ' ' << groups);
    expect_near(compare_partitions(Parts(classes.begin(), classes.end()), Parts(groups.begin(), groups.end())),
                expected);
  }
}

TEST(PartitionScores, EqualScikitLearnsWithManyGroupsOfOne) {
  Parts classes;
  Parts groups;
  for (std::uint32_t item = 0; item < 20'000; ++item) {
    classes.push_back(item * item % 31);
    groups.push_back(item % 10 == 0 ? 100 + item : item % 3 == 0 ? item % 47 : classes.back() / 2);
  }
  expect_near(compare_partitions(classes, groups), {0.410284392881, 0.400338366591, 0.452184170094, 0.5864});
}

RC_GTEST_PROP(PartitionScores, AdjustedOnesAverageZeroOverAllOrders, (std::uint64_t seed)) {
  Random random(seed);
  Parts classes{0, 1};
  Parts groups{0, 1};
  while (classes.size() < 6) {
    classes.push_back(random.below(3));
    groups.push_back(random.below(3));
  }
  std::ranges::sort(groups);
  double ari = 0;
  double ami = 0;
  do {
    const PartitionScores scores = compare_partitions(classes, groups);
    ari += scores.ari;
    ami += scores.ami;
  } while (std::ranges::next_permutation(groups).found);
  RC_ASSERT(std::abs(ari) + std::abs(ami) < 1e-9);
}

}  // namespace
}  // namespace conspect::test
