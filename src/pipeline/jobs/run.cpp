#include "conspect/run.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/tally.h"
#include "base/corpus.h"
#include "base/parallel.h"
#include "conspect/error.h"
#include "input/questions.h"
#include "pipeline/project/output_folder.h"
#include "pipeline/question/codebook.h"
#include "pipeline/question/question_run.h"
#include "report/workbook.h"
#include "store/vector_store.h"
#include "text/display.h"

namespace conspect {

namespace fs = std::filesystem;

namespace {

Settings settings_of(const Options& options) {
  const std::string& model = options.embedding.model;
  const bool used_server = !options.embedding.url.empty();
  return {.model = !used_server && !model.empty() && fs::is_directory(model) ? fs::absolute(model).string() : model,
          .thorough = options.embedding.thorough,
          .used_server = used_server,
          .summarizer = options.summary.summarizer,
          .words = options.summary.words,
          .watch = options.watch,
          .place_all = options.place_all,
          .ignore = options.ignore,
          .keep_brands = options.keep_brands,
          .unit = options.unit};
}

}  // namespace

Study run(const std::shared_ptr<const Corpus>& corpus, const Options& options, const fs::path& folder,
          const Monitor& monitor) {
  const ThreadLimit limit(options.threads);
  if (!options.embedding.vectors.empty()) only_question(*corpus, "--vectors");
  const std::vector<Question> questions = find_questions(*corpus);
  check_codebook(options, questions);
  if (options.output.xlsx) check_fits_workbook(*corpus);
  OutputFolder output(folder, monitor);
  if (!options.overwrite) output.protect_user_work();
  Project project{.study = {.corpus = corpus, .output = options.output, .batches = {{corpus->name, corpus->size()}}},
                  .settings = settings_of(options)};
  Study& study = project.study;
  Servers servers(*corpus, options, folder, monitor);
  Chat* chat = servers.chat ? &*servers.chat : nullptr;
  VectorStore store(folder, /*may_write=*/true);

  PendingFile database(folder / kDatabaseName, corpus->readers);
  ProjectFile file(database.temporary_path(), ProjectFile::Access::kCreate, corpus->size());
  for (std::size_t index = 0; index < questions.size(); ++index) {
    if (questions.size() > 1)
      note(monitor,
           fmt::format("Question {} of {}: {}", index + 1, questions.size(), in_quotes(questions[index].name)));
    Outcome outcome =
        analyse_question(questions[index], corpus, options, chat, {servers.replies.cache(), store.cache()}, monitor);
    if (outcome.table) file.write_table(index, *outcome.table);
    file.write_vectors(index, outcome.vectors, {}, monitor);
    study.questions.push_back(std::move(outcome.analysis));
    project.fitted.push_back(std::move(outcome.fitted));
  }
  if (count_records(study).base() == 0) refuse_textless(*corpus);
  if (chat != nullptr) chat->note_usage();

  file.write(project, monitor);
  store.copy_to(file.database());
  const auto is_committed = [&] { return database.is_in_place(); };
  output.publish(study, file, is_committed, [&] {
    file.commit();
    servers.replies.copy_to(database.temporary_path());
    database.commit();
  });
  servers.replies.discard();
  store.discard();
  return std::move(study);
}

Study load_study(const fs::path& folder) {
  return ProjectFile(database_in(folder), ProjectFile::Access::kRead).read().study;
}

}  // namespace conspect
