#include <gmock/gmock.h>

#include "conspect/run.h"
#include "report/json.h"
#include "report/report.h"
#include "store/project_file.h"
#include "support/corpus.h"
#include "support/equality.h"
#include "support/files.h"

namespace conspect::test {
namespace {

TEST(Writing, ComesBackFromTheDatabase) {
  const ScratchFolder folder;
  run(std::make_shared<const Corpus>(corpus_of({"The soup was cold.", "The soup was salty."})), lexical_options(),
      folder.path());
  ProjectFile file(folder.path() / kDatabaseName, ProjectFile::Access::kChange);
  Project project = file.read();
  Analysis& made = project.study.questions[0];
  made.method.llm = "some-model";
  made.writing = {.lost = "no sentence passed the screen", .dropped = {"far", "name"}};
  Theme& theme = made.themes.at(0);
  theme.writing = {.selection = theme.summary, .phrase_name = theme.name, .dropped = {"number"}};
  theme.name = "Poor soup";
  theme.summary = {{"Soup was cold and salty.", SentenceKind::written, {{{1, 0}, 0, 19}, {{0, 0}, 0, 18}}, {1, 0}}};

  file.write(project, {});
  file.commit();
  const Study loaded = load_study(folder.path());
  EXPECT_EQ(loaded.questions[0].themes, made.themes);
  EXPECT_EQ(loaded.questions[0].writing, made.writing);
  EXPECT_EQ(to_json(loaded), to_json(project.study));
  EXPECT_EQ(render_html(loaded), render_html(project.study));
  EXPECT_THAT(render_markdown(loaded), testing::HasSubstr("*Written:* Soup was cold and salty. (records r1, r0)"));
}

}  // namespace
}  // namespace conspect::test
