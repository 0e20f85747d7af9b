#include <gmock/gmock.h>

#include "conspect/json.h"
#include "conspect/run.h"
#include "report/report.h"
#include "store/project.h"
#include "support/corpus.h"
#include "support/files.h"

namespace conspect::test {
namespace {

TEST(Writing, ComesBackFromTheDatabase) {
  const ScratchFolder folder;
  Analysis made = run(corpus_of({"The soup was cold.", "The soup was salty."}), lexical_options(), folder.path());
  made.method.llm = "some-model";
  made.writing = {.lost = "no sentence passed the screen", .dropped = {"far", "name"}};
  Theme& theme = made.themes.at(0);
  theme.writing = {.selection = theme.summary, .phrase_name = theme.name, .dropped = {"number"}};
  theme.name = "Poor soup";
  theme.summary = {{"Soup was cold and salty.", SentenceKind::written, {{{1, 0}, 0, 19}, {{0, 0}, 0, 18}}, {1, 0}}};

  const ScratchFolder other;
  write_project(other.path() / kDatabaseName, made, {ThemeModel(), {}, VectorFile(0, 1), {{}, {}}}, {}, {});
  const Analysis loaded = load_analysis(other.path());
  EXPECT_EQ(loaded.themes, made.themes);
  EXPECT_EQ(loaded.writing, made.writing);
  EXPECT_EQ(to_json(loaded), to_json(made));
  EXPECT_EQ(render_html(loaded), render_html(made));
  EXPECT_THAT(render_markdown(loaded), testing::HasSubstr("*Written:* Soup was cold and salty. (records r1, r0)"));
}

}  // namespace
}  // namespace conspect::test
