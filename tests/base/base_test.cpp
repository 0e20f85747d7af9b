#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <cmath>

#include "base/decompositions.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/indices.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/task.h"
#include "base/vector_file.h"
#include "base/vector_math.h"
#include "conspect/error.h"
#include "support/files.h"
#include "support/vectors.h"

namespace conspect {
namespace {

using testing::ElementsAre;
using testing::FloatNear;

TEST(Hash, MatchesPublishedValues) {
  EXPECT_EQ(hash_bytes(""), 0x2D06800538D394C2U);
  EXPECT_EQ(Random(0).next(), 0xE220A8397B1DCDAFU);
}

TEST(Indices, TiesGoToTheLowerIndex) {
  EXPECT_THAT(best_first(std::vector{1, 3, 2, 3}, 3), ElementsAre(1, 3, 2));
}

TEST(Parallel, VisitsEachIndexOnce) {
  std::vector<std::atomic<int>> visits(1001);
  parallel_blocks(visits.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) ++visits[index];
  });
  for (const auto& count : visits) ASSERT_EQ(count, 1);
}

TEST(Parallel, RethrowsTheFailureOfTheLowestIndex) {
  const auto fail = [](std::size_t index) {
    if (index >= 7) throw Error(std::to_string(index));
  };
  EXPECT_THAT([&] { parallel_for(100, fail); }, testing::ThrowsMessage<Error>("7"));
}

TEST(Task, ReportsSharesAndStopsWhenCancelled) {
  std::vector<double> shares;
  Task task({.progress = [&](std::string_view, double share) { shares.push_back(share); },
             .cancelled = [&] { return shares.size() == 2; }},
            "stage", 4);
  task.advance();
  EXPECT_THROW(task.advance(), Cancelled);
  EXPECT_THAT(shares, ElementsAre(0, 0.25));
}

TEST(PendingFile, AppearsOnlyWhenCommitted) {
  const test::ScratchFolder folder;
  const auto path = folder.write("out.txt", "old");
  PendingFile(path).append("abandoned");
  EXPECT_EQ(MappedFile(path).bytes(), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);

  PendingFile file(path);
  file.append("new");
  file.commit();
  EXPECT_EQ(MappedFile(path).bytes(), "new");
}

TEST(Matrix, ProductsEqualPlainSums) {
  const Matrix a = test::random_matrix(530, 37, 1);
  const Matrix b = test::random_matrix(9, 37, 2);
  const Matrix products = dot_products(a, b);
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < b.rows(); ++j) {
      double sum = 0;
      for (std::size_t k = 0; k < a.columns(); ++k) sum += a.row(i)[k] * b.row(j)[k];
      ASSERT_NEAR(products.row(i)[j], sum, 1e-4);
      ASSERT_NEAR(dot(a.row(i), b.row(j)), sum, 1e-4);
    }
  }
}

TEST(VectorFile, KeepsDirectionsToFourDecimals) {
  Matrix block = test::random_matrix(5, 3, 1);
  VectorFile file(7, 3);
  file.write(2, block);
  normalize_rows(block);
  const Matrix stored = file.read(2, 7);
  for (std::size_t at = 0; at < block.values().size(); ++at) EXPECT_NEAR(stored.values()[at], block.values()[at], 2e-5);
  EXPECT_EQ(file.read(0, 2), Matrix(2, 3));
  EXPECT_EQ(file.read(std::vector<std::uint32_t>{6, 2}), select_rows(stored, std::vector<std::uint32_t>{4, 0}));
}

TEST(TruncatedSvd, MatchesAHandCalculationAndDropsTheNullSpace) {
  // [[3, 0, 0], [4, 5, 0]] has the singular values sqrt(45) and sqrt(5), and (1, 1, 0) / sqrt(2) leads.
  const Components svd = truncated_svd({{{0, 3}}, {{0, 4}, {1, 5}}}, 3, 3);
  EXPECT_THAT(svd.values, ElementsAre(FloatNear(std::sqrt(45.0F), 1e-3), FloatNear(std::sqrt(5.0F), 1e-3)));
  EXPECT_NEAR(std::abs(dot(svd.directions.row(0), std::vector{1.0F, 1.0F, 0.0F})), std::sqrt(2), 1e-4);
}

}  // namespace
}  // namespace conspect
