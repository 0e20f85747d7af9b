#include <gmock/gmock.h>

#include <atomic>

#include "base/files.h"
#include "conspect/error.h"
#include "conspect/run.h"
#include "report/json.h"
#include "report/report.h"
#include "support/corpus.h"
#include "support/equality.h"
#include "support/files.h"

namespace conspect::test {
namespace {

std::shared_ptr<const Corpus> example() {
  return read_corpus({.paths = {source_file("examples/feedback.csv")}, .date = "date", .compare = {"rating"}});
}

TEST(Project, EveryOutputCanBeRenderedFromTheDatabase) {
  const ScratchFolder folder;
  const Analysis made = run(example(), lexical_options(), folder.path()).questions[0];
  const Study study = load_study(folder.path());
  const Analysis& loaded = study.questions[0];
  EXPECT_EQ(loaded.themes, made.themes);
  EXPECT_EQ(loaded.areas, made.areas);
  EXPECT_EQ(loaded.subthemes, made.subthemes);
  EXPECT_EQ(loaded.placements, made.placements);
  EXPECT_EQ(loaded.mentions, made.mentions);
  EXPECT_EQ(loaded.corpus->keys, made.corpus->keys);
  EXPECT_EQ(loaded.corpus->dates, made.corpus->dates);
  EXPECT_EQ(loaded.corpus->compare_numbers, made.corpus->compare_numbers);
  std::string documents;
  write_documents(study, [&](std::string_view bytes) { documents += bytes; });
  EXPECT_EQ(documents, MappedFile(folder.path() / "documents.csv").bytes());
  EXPECT_EQ(to_json(study), MappedFile(folder.path() / "result.json").bytes());
  EXPECT_EQ(render_markdown(study), MappedFile(folder.path() / "summary.md").bytes());
  EXPECT_EQ(render_html(study), MappedFile(folder.path() / "report.html").bytes());
}

TEST(Project, KeepsReconstructionsAndTheirPicture) {
  const ScratchFolder folder;
  Options options = lexical_options();
  options.summary = {.summarizer = SummarizerKind::vec2summ, .vec2summ = {.samples = 3, .steps = 1}};
  const Analysis made = run(example(), options, folder.path()).questions[0];
  const Study study = load_study(folder.path());
  const Analysis& loaded = study.questions[0];
  ASSERT_TRUE(made.sampling && made.themes[0].sampling && loaded.sampling);
  EXPECT_EQ(*loaded.sampling, *made.sampling);
  EXPECT_EQ(loaded.summary, made.summary);
  EXPECT_EQ(loaded.themes, made.themes);
  EXPECT_EQ(render_html(study), MappedFile(folder.path() / "report.html").bytes());
}

TEST(Project, CancellingAtAnyPointLeavesNoFile) {
  const auto corpus = example();
  const ScratchFolder whole;
  std::atomic<int> polls = 0;
  run(corpus, lexical_options(), whole.path(), {.cancelled = [&] { return ++polls < 0; }});
  for (int allowed = polls - 1; allowed >= 0; allowed -= 1 + (polls - allowed) / 2) {
    const ScratchFolder folder;
    std::atomic<int> seen = 0;
    EXPECT_THROW(run(corpus, lexical_options(), folder.path(), {.cancelled = [&] { return ++seen > allowed; }}),
                 Cancelled);
    EXPECT_TRUE(std::filesystem::is_empty(folder.path())) << allowed;
  }
}

TEST(Percentage, NeverRoundsToNoneOrAll) {
  EXPECT_EQ(percentage(1, 4), "25%");
  EXPECT_EQ(percentage(1, 30), "3.3%");
  EXPECT_EQ(percentage(1, 10'000), "<0.1%");
  EXPECT_EQ(percentage(999, 1000), ">99%");
}

}  // namespace
}  // namespace conspect::test
