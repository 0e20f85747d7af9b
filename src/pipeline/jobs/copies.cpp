#include "pipeline/jobs/copies.h"
#include "analysis/themes.h"

#include "base/corpus.h"
#include "embed/model_files.h"
#include "input/questions.h"
#include "pipeline/project/output_folder.h"

namespace conspect {

namespace fs = std::filesystem;

namespace {

/// As many records, with no cell but those that say which question they answer.
Corpus without_cells(const Corpus& corpus) {
  Corpus bare{.name = corpus.name,
              .questions = corpus.questions,
              .text_columns = corpus.text_columns,
              .joins_texts = corpus.joins_texts,
              .question_column = corpus.question_column,
              .id_column = corpus.id_column,
              .ids = std::vector<std::string>(corpus.size()),
              .keys = std::vector<std::uint64_t>(corpus.size()),
              .readers = corpus.readers};
  for (const std::string& name : corpus.table.columns()) bare.table.add_column(name);
  std::vector<std::string_view> cells(corpus.table.columns().size());
  for (std::size_t record = 0; record < corpus.size(); ++record) {
    if (const auto column = corpus.question_column) cells[*column] = corpus.table.cell(record, *column);
    bare.table.add_row(cells);
  }
  return bare;
}

}  // namespace

void copy_project(const fs::path& from, const fs::path& to, bool overwrite, const Monitor& monitor) {
  const fs::path source = database_in(from);
  if (fs::exists(to) && fs::equivalent(from, to)) return;
  OutputFolder folder(to, monitor);
  if (!overwrite) folder.protect_user_work();
  PendingFile database(to / kDatabaseName, fs::status(source).permissions() | fs::perms::owner_all);
  Database original(source, Database::Access::kChange, source.string());
  original.execute("PRAGMA busy_timeout = 60000");
  Query(original, "VACUUM INTO ?").run(fs::absolute(database.temporary_path()).string());
  ProjectFile copy(database.temporary_path(), ProjectFile::Access::kChange);
  const auto is_committed = [&] { return database.is_in_place(); };
  folder.publish(copy.read(monitor).study, copy, is_committed, [&] {
    copy.commit();
    database.commit();
  });
}

std::vector<fs::path> export_model(const fs::path& from, const fs::path& to, const Options& options,
                                   const Monitor& monitor) {
  ProjectFile original(database_in(from), ProjectFile::Access::kRead);
  Project project = original.read(monitor);
  Study& study = project.study;
  study.corpus = std::make_shared<const Corpus>(without_cells(*study.corpus));
  study.history.clear();
  PendingFile database(to / kDatabaseName, study.corpus->readers);
  ProjectFile file(database.temporary_path(), ProjectFile::Access::kCreate, study.corpus->size());
  std::vector<fs::path> encoders;
  for (std::size_t question = 0; question < study.questions.size(); ++question) {
    Analysis& analysis = study.questions[question];
    analysis = {.corpus = corpus_of(analysis.question, study.corpus),
                .question = analysis.question,
                .method = analysis.method,
                .themes = names_alone(analysis.themes),
                .areas = names_alone(analysis.areas),
                .subthemes = names_alone(analysis.subthemes),
                .placements = analysis.placements};
    project.fitted[question].hidden.clear();
    const std::optional<TermTable> table = original.read_table(question);
    if (table) file.write_table(question, *table);
    const bool is_lexical = table && table->mean.empty();
    if (is_lexical || project.settings.used_server || analysis.method.model.empty()) continue;
    const std::string& name = !options.embedding.model.empty()  ? options.embedding.model
                              : !project.settings.model.empty() ? project.settings.model
                                                                : analysis.method.model;
    encoders.push_back(locate_model(name, monitor).require("config.json").parent_path());
  }
  file.write(project, monitor);
  file.commit();
  database.commit();
  return encoders;
}

}  // namespace conspect
