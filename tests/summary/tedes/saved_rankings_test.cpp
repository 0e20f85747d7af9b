#include <gtest/gtest.h>

#include "conspect/json.h"
#include "conspect/run.h"
#include "support/files.h"

namespace conspect::test {
namespace {

TEST(Rankings, SurviveTheDatabase) {
  const ScratchFolder folder;
  const Options options{.embedding = {.model = "lexical"}, .summary = {.summarizer = SummarizerKind::tedes}};
  const Analysis made = run(read_corpus({.paths = {source_file("examples/feedback.csv")}}), options, folder.path());
  ASSERT_FALSE(made.themes.at(0).rankings.value_or(Rankings()).terms.best.empty());
  const Analysis loaded = load_analysis(folder.path());
  EXPECT_TRUE(loaded.themes == made.themes);
  EXPECT_EQ(to_json(loaded), to_json(made));
}

}  // namespace
}  // namespace conspect::test
