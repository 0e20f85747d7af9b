#include "store/vector_store.h"

#include <gtest/gtest.h>

#include <atomic>
#include <fstream>

#include "pipeline/models/model_choice.h"
#include "support/files.h"

namespace conspect::test {
namespace {

/// Returns the vectors, and how many the transformer had to work out.
std::pair<Matrix, std::size_t> encode(const std::filesystem::path& folder, const std::vector<std::string_view>& texts,
                                      bool thorough = false) {
  VectorStore store(folder, /*may_write=*/true);
  std::atomic<std::size_t> computed = 0;
  VectorCache cache = store.cache();
  cache.keep = [&computed, keep = cache.keep](std::span<const std::uint64_t> keys, MatrixView vectors) {
    computed += keys.size();
    keep(keys, vectors);
  };
  Task task({}, "", 0);
  Matrix vectors = open_transformer(std::string(kEnglishModel), thorough, {}, cache)->encode(texts, task);
  return {std::move(vectors), computed};
}

TEST(VectorStore, SparesAnUnfinishedJobsWorkAndChangesNoBit) {
  const ScratchFolder folder;
  const ScratchFolder fresh;
  const std::vector<std::string_view> texts{"The soup was cold.", "Parking is dear.", "I cannot log in."};
  EXPECT_EQ(encode(folder.path(), {texts[1], texts[0]}).second, 2);
  const auto [resumed, computed] = encode(folder.path(), texts);
  EXPECT_EQ(computed, 1);
  EXPECT_TRUE(resumed == encode(fresh.path(), texts).first);
  const ScratchFolder precise;
  EXPECT_TRUE(encode(folder.path(), texts, /*thorough=*/true).first ==
              encode(precise.path(), texts, /*thorough=*/true).first);
}

TEST(VectorStore, StartsAgainIfItsFileIsDamaged) {
  const ScratchFolder folder;
  std::ofstream(folder.path() / kUnfinishedName) << std::string(5000, 'x');
  EXPECT_EQ(encode(folder.path(), {"The soup was cold."}).second, 1);
  EXPECT_EQ(encode(folder.path(), {"The soup was cold."}).second, 0);
}

}  // namespace
}  // namespace conspect::test
