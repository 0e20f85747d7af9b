#include "summary/tedes/tensor.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <cmath>
#include <fstream>
#include <numeric>

#include "base/indices.h"
#include "summary/tedes/collections.h"
#include "support/files.h"

namespace conspect::test {
namespace {

using tedes::Topic;
using Vector = std::vector<double>;
using Modes = std::array<Vector, 3>;

/// The tensor written out entry by entry from the paper's definition.
struct Dense {
  struct Entry {
    std::array<std::size_t, 3> at;
    double value;
  };
  std::array<std::size_t, 3> shape;
  std::vector<Entry> entries;

  Dense(const tedes::Collection& collection, const std::vector<Topic>& topics)
      : shape{collection.stems().size(), topics.size(), collection.sentences().back().document + 1} {
    for (std::uint32_t term = 0; term < shape[0]; ++term) {
      if (collection.stems()[term].is_stop) continue;
      const auto count_in = [&](std::uint32_t sentence) {
        return std::ranges::count(collection.sentences()[sentence].tokens, term, &tedes::Collection::Token::stem);
      };
      Vector counts(shape[2]);
      for (const std::uint32_t sentence : indices(collection.sentences().size())) {
        counts[collection.sentences()[sentence].document] += static_cast<double>(count_in(sentence));
      }
      const auto holders = std::ranges::count_if(counts, [](double count) { return count > 0; });
      const double idf = std::log(1 + static_cast<double>(shape[2]) / static_cast<double>(holders));
      for (std::size_t topic = 0; topic < shape[1]; ++topic) {
        if (std::ranges::none_of(topics[topic].sentences, count_in)) continue;
        for (std::size_t document = 0; document < shape[2]; ++document) {
          if (counts[document] > 0)
            entries.push_back({{term, topic, document}, (1 + std::log(counts[document])) * idf});
        }
      }
    }
  }

  /// The unit vector that is best for one mode, given those of the other two.
  Vector solve(std::size_t mode, const Modes& vectors) const {
    Vector result(shape[mode]);
    const std::size_t a = (mode + 1) % 3;
    const std::size_t b = (mode + 2) % 3;
    for (const auto& [at, value] : entries) result[at[mode]] += value * vectors[a][at[a]] * vectors[b][at[b]];
    const double length = std::sqrt(std::inner_product(result.begin(), result.end(), result.begin(), 0.0));
    for (double& value : result) value /= length;
    return result;
  }

  /// The leading singular vector of an unfolding, by a dense eigensolver.
  Vector hosvd(std::size_t mode) const {
    const std::size_t a = (mode + 1) % 3;
    const std::size_t b = (mode + 2) % 3;
    Matrix unfolded(shape[a] * shape[b], shape[mode]);
    for (const auto& [at, value] : entries)
      unfolded.row(at[a] * shape[b] + at[b])[at[mode]] = static_cast<float>(value);
    const Components leading = leading_eigenvectors(gram(unfolded), 1);
    Vector vector;
    for (const float value : leading.directions.row(0)) vector.push_back(std::abs(value));
    return vector;
  }

  Vector means(std::size_t mode) const {
    Vector sums(shape[mode]);
    Vector counts(shape[mode]);
    for (const auto& [at, value] : entries) {
      sums[at[mode]] += value;
      ++counts[at[mode]];
    }
    for (std::size_t index = 0; index < sums.size(); ++index) sums[index] /= std::max(counts[index], 1.0);
    return sums;
  }
};

bool are_close(const Vector& a, const Vector& b) {
  return std::ranges::equal(a, b, [](double x, double y) { return std::abs(x - y) < 1e-5; });
}

bool are_close(const tedes::Scores& scores, const Modes& modes) {
  return are_close(scores.terms, modes[0]) && are_close(scores.topics, modes[1]) &&
         are_close(scores.documents, modes[2]);
}

TEST(Tensor, DecomposesAsADenseOneDoesOnTheExample) {
  std::ifstream lines(source_file("examples/feedback.csv"));
  Sample sample;
  for (std::string line; std::getline(lines, line);) sample.add(sample.texts.size() / 10, 1, line);
  for (const auto cluster : {tedes::suffix_tree_topics, tedes::lingo_topics}) {
    const std::vector<Topic> topics = cluster(sample.collection, {});
    ASSERT_GE(topics.size(), 15);
    const Dense dense(sample.collection, topics);
    Modes expected{Vector(), dense.hosvd(1), dense.hosvd(2)};
    for (std::size_t step = 0; step < 900; ++step) expected[step % 3] = dense.solve(step % 3, expected);
    EXPECT_TRUE(are_close(decompose(build_tensor(sample.collection, topics), {}), expected));
  }
}

RC_GTEST_PROP(Tensor, GivesVectorsOfWhichEachIsBestForTheOthers, (std::uint64_t seed)) {
  const Sample sample = random_sample(seed);
  const std::vector<Topic> topics = suffix_tree_topics(sample.collection, {});
  const Dense dense(sample.collection, topics);
  RC_PRE(!topics.empty());
  const tedes::Tensor tensor = build_tensor(sample.collection, topics);
  const tedes::Scores scores = decompose(tensor, {});
  const Modes found{scores.terms, scores.topics, scores.documents};
  RC_ASSERT(are_close(scores, {dense.solve(0, found), dense.solve(1, found), dense.solve(2, found)}));
  RC_ASSERT(are_close(average_entries(tensor), {dense.means(0), dense.means(1), dense.means(2)}));
}

RC_GTEST_PROP(Tensor, TreatsAWeightAsCopies, (std::uint64_t seed)) {
  Random random(seed);
  Sample weighted;
  for (std::uint32_t index = 0; index < 8; ++index) weighted.add(index, index == 0 ? 3 : 1, random_sentence(random));
  Sample copied;
  for (std::uint32_t index = 0; index < 10; ++index) copied.add(index, 1, weighted.texts[index < 8 ? index : 0]);
  const std::vector<Topic> topics{{"", {0, 1, 2, 3, 4}}, {"", {3, 4, 5, 6, 7}}};
  tedes::Scores expected = decompose(build_tensor(copied.collection, topics), {});
  expected.documents.resize(8);
  RC_ASSERT(are_close(decompose(build_tensor(weighted.collection, topics), {}),
                      {expected.terms, expected.topics, expected.documents}));
}

TEST(Tensor, OfOneDocumentRanksByCounts) {
  Sample sample;
  for (const char* sentence : {"fox", "fox", "fox", "gate"}) sample.add(0, 1, sentence);
  const std::vector<Topic> topics{{"", {0, 1, 2, 3}}};
  const double fox = 1 + std::log(3);
  EXPECT_TRUE(are_close(decompose(build_tensor(sample.collection, topics), {}),
                        {Vector{fox / std::hypot(fox, 1), 1 / std::hypot(fox, 1)}, Vector{1}, Vector{1}}));
}

TEST(Tensor, WithoutTermsScoresZero) {
  const std::vector<Topic> topics{{"", {0}}};
  EXPECT_TRUE(
      are_close(decompose(build_tensor(Sample{"the"}.collection, topics), {}), {Vector{0}, Vector{0}, Vector{0}}));
}

}  // namespace
}  // namespace conspect::test
