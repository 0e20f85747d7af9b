#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/sampling_json.h"
#include "base/task.h"
#include "store/d2cs_tables.h"
#include "store/project.h"
#include "store/sqlite.h"

namespace conspect {

namespace {

constexpr std::size_t kBlockRows = 1024;

// The file is renamed into place when whole, so it needs no journal.
constexpr std::string_view kSchema = R"(
PRAGMA page_size = {}; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
PRAGMA application_id = {}; PRAGMA user_version = {};
BEGIN;
CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE files (name TEXT PRIMARY KEY, hash INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE columns (position INTEGER PRIMARY KEY, name TEXT NOT NULL, question TEXT);
CREATE TABLE roles (role TEXT NOT NULL, position INTEGER NOT NULL REFERENCES columns);
CREATE TABLE records (record INTEGER PRIMARY KEY, id TEXT NOT NULL, key INTEGER NOT NULL, date INTEGER,
  status TEXT NOT NULL, theme INTEGER REFERENCES themes, fit REAL, vector INTEGER, cells TEXT NOT NULL,
  subtheme INTEGER REFERENCES themes);
CREATE TABLE numbers (compared INTEGER NOT NULL, record INTEGER NOT NULL REFERENCES records, value REAL NOT NULL);
CREATE TABLE themes (theme INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, level TEXT NOT NULL, parent TEXT,
  name TEXT NOT NULL, keywords TEXT NOT NULL, size INTEGER NOT NULL, model_row INTEGER, stability REAL,
  is_weak INTEGER NOT NULL);
CREATE TABLE sentences (sentence INTEGER PRIMARY KEY, theme INTEGER REFERENCES themes, text TEXT NOT NULL,
  kind TEXT NOT NULL, similar TEXT NOT NULL, is_selection INTEGER NOT NULL);
CREATE TABLE prose (theme INTEGER REFERENCES themes, lost TEXT NOT NULL, phrase_name TEXT NOT NULL,
  dropped TEXT NOT NULL);
CREATE TABLE sources (sentence INTEGER NOT NULL REFERENCES sentences, record INTEGER NOT NULL REFERENCES records,
  position INTEGER NOT NULL REFERENCES columns, start INTEGER NOT NULL, end INTEGER NOT NULL);
CREATE TABLE rankings (theme INTEGER NOT NULL REFERENCES themes, kind TEXT NOT NULL, total INTEGER NOT NULL,
  best TEXT NOT NULL);
CREATE TABLE samplings (theme INTEGER REFERENCES themes, data TEXT NOT NULL);
CREATE TABLE model (name TEXT PRIMARY KEY, rows INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE vectors (first INTEGER PRIMARY KEY, rows INTEGER NOT NULL, data BLOB NOT NULL);
)";

void write_facts(Database& database, const Analysis& analysis, const FileHashes& files) {
  Query fact(database, "INSERT INTO facts VALUES (?, ?)");
  fact.run("input", analysis.corpus->name);
  fact.run("model", analysis.method.model);
  fact.run("model_revision", analysis.method.model_revision);
  fact.run("languages", nlohmann::json(analysis.method.languages).dump());
  fact.run("student", analysis.method.used_student);
  fact.run("seed", analysis.method.seed);
  fact.run("ignored", nlohmann::json(analysis.method.ignored).dump());
  fact.run("clear_themes", analysis.has_clear_themes);
  fact.run("llm", analysis.method.llm);
  Query file(database, "INSERT INTO files VALUES (?, ?)");
  for (const auto& [name, hash] : files) file.run(name, hash);
}

void write_columns(Database& database, const Corpus& corpus) {
  Query column(database, "INSERT INTO columns VALUES (?, ?, ?)");
  for (std::size_t index = 0; index < corpus.table.columns().size(); ++index) {
    column.run(index, corpus.table.columns()[index],
               index < corpus.questions.size() ? std::optional(corpus.questions[index]) : std::nullopt);
  }
  Query role(database, "INSERT INTO roles VALUES (?, ?)");
  for (const std::size_t index : corpus.text_columns) role.run("text", index);
  for (const std::size_t index : corpus.compare_columns) role.run("compare", index);
  for (const std::size_t index : corpus.control_columns) role.run("control", index);
  if (corpus.id_column) role.run("id", corpus.id_column);
  if (corpus.date_column) role.run("date", corpus.date_column);
  if (corpus.group_column) role.run("group", corpus.group_column);
  Query number(database, "INSERT INTO numbers VALUES (?, ?, ?)");
  for (std::size_t compared = 0; compared < corpus.compare_numbers.size(); ++compared) {
    for (std::size_t record = 0; record < corpus.compare_numbers[compared].size(); ++record) {
      if (const auto value = corpus.compare_numbers[compared][record]) number.run(compared, record, value);
    }
  }
}

void write_records(Database& database, const Analysis& analysis, const Fitted& fitted, Task& task) {
  const Corpus& corpus = *analysis.corpus;
  const std::size_t first_subtheme = analysis.themes.size() + analysis.areas.size();
  Query insert(database, "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (std::size_t record = 0; record < corpus.size(); ++record) {
    nlohmann::json cells = nlohmann::json::array();
    for (std::size_t column = 0; column < corpus.table.columns().size(); ++column)
      cells.push_back(corpus.table.cell(record, column));
    const Placement& placement = analysis.placements[record];
    const bool is_placed = placement.status == Status::placed;
    insert.run(record, corpus.ids[record], corpus.keys[record],
               corpus.dates.empty() ? std::nullopt : corpus.dates[record], name_of(placement.status),
               is_placed ? std::optional(placement.theme) : std::nullopt,
               is_placed ? std::optional<double>(placement.fit) : std::nullopt, fitted.rows[record], cells.dump(),
               placement.subtheme ? std::optional(first_subtheme + *placement.subtheme) : std::nullopt);
    if (record % kBlockRows == 0) task.advance(kBlockRows);
  }
}

void write_themes(Database& database, const Analysis& analysis, const Fitted& fitted) {
  Query insert_theme(database, "INSERT INTO themes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  Query insert_sentence(database, "INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?)");
  Query insert_prose(database, "INSERT INTO prose VALUES (?, ?, ?, ?)");
  Query insert_source(database, "INSERT INTO sources VALUES (?, ?, ?, ?, ?)");
  std::size_t number = 0;
  const auto write_sentences = [&](const Summary& summary, std::optional<std::uint32_t> theme, bool is_selection) {
    for (const Sentence& sentence : summary) {
      insert_sentence.run(number, theme, sentence.text, name_of(sentence.kind), nlohmann::json(sentence.similar).dump(),
                          is_selection);
      for (const Source& source : sentence.sources) {
        insert_source.run(number, source.field.record, source.field.column, source.start, source.end);
      }
      ++number;
    }
  };
  const auto write_summary = [&](const auto& holder, std::optional<std::uint32_t> theme) {
    write_sentences(holder.summary, theme, false);
    if (const std::optional<Writing>& writing = holder.writing) {
      write_sentences(writing->selection, theme, true);
      insert_prose.run(theme, writing->lost, writing->phrase_name, nlohmann::json(writing->dropped).dump());
    }
  };
  write_summary(analysis, std::nullopt);
  const std::vector<const Theme*> all = all_levels(analysis);
  for (std::uint32_t index = 0; index < all.size(); ++index) {
    const Theme& theme = *all[index];
    const auto row = std::ranges::find(fitted.themes, std::optional(index));
    insert_theme.run(index, theme.id, name_of(theme.level),
                     theme.parent.empty() ? std::nullopt : std::optional(theme.parent), theme.name,
                     nlohmann::json(theme.keywords).dump(), theme.size,
                     row == fitted.themes.end() ? std::nullopt : std::optional(row - fitted.themes.begin()),
                     std::optional<double>(theme.stability), theme.is_weak);
    write_summary(theme, index);
  }
}

void write_rankings(Database& database, const Analysis& analysis) {
  Query insert(database, "INSERT INTO rankings VALUES (?, ?, ?, ?)");
  for (std::size_t theme = 0; theme < analysis.themes.size(); ++theme) {
    const auto write = [&](std::string_view kind, const Ranking& ranking) {
      nlohmann::json best = nlohmann::json::array();
      for (const Ranking::Entry& entry : ranking.best) best.push_back(nlohmann::json::array({entry.name, entry.score}));
      insert.run(theme, kind, ranking.total, best.dump());
    };
    if (const std::optional<Rankings>& rankings = analysis.themes[theme].rankings) {
      write("topics", rankings->topics);
      write("terms", rankings->terms);
      write("documents", rankings->documents);
    }
  }
}

void write_samplings(Database& database, const Analysis& analysis) {
  Query insert(database, "INSERT INTO samplings VALUES (?, ?)");
  const auto write = [&](std::optional<std::size_t> theme, const std::optional<Sampling>& sampling) {
    if (sampling) insert.run(theme, sampling_to_json(*sampling, /*with_projection=*/true));
  };
  write(std::nullopt, analysis.sampling);
  for (std::size_t theme = 0; theme < analysis.themes.size(); ++theme) write(theme, analysis.themes[theme].sampling);
}

void write_model(Database& database, const Fitted& fitted) {
  const ThemeModel& model = fitted.model;
  Query insert(database, "INSERT INTO model VALUES (?, ?, ?)");
  insert.run("mean", 1, Blob{bytes_of(model.space.mean)});
  insert.run("projection", model.space.projection.rows(), Blob{bytes_of(model.space.projection.values())});
  insert.run("weights", model.weights.rows(), Blob{bytes_of(model.weights.values())});
  insert.run("biases", 1, Blob{bytes_of(model.biases)});
  insert.run("centroids", model.centroids.rows(), Blob{bytes_of(model.centroids.values())});
  insert.run("thresholds", 1, Blob{bytes_of(model.thresholds)});
  insert.run("cores", model.cores.rows(), Blob{bytes_of(model.cores.values())});
  insert.run("core_thresholds", 1, Blob{bytes_of(model.core_thresholds)});
  insert.run("strays", model.strays.rows(), Blob{bytes_of(model.strays.values())});
  insert.run("subthemes", fitted.subtheme_rules.rows(), Blob{bytes_of(fitted.subtheme_rules.values())});
}

void write_vectors(Database& database, const VectorFile& vectors, Task& task) {
  Query insert(database, "INSERT INTO vectors VALUES (?, ?, ?)");
  for (std::size_t first = 0; first < vectors.rows(); first += kBlockRows) {
    const std::size_t rows = std::min(kBlockRows, vectors.rows() - first);
    insert.run(first, rows, Blob{bytes_of(vectors.read_rounded(first, first + rows))});
    task.advance(static_cast<double>(rows));
  }
}

}  // namespace

void write_project(const std::filesystem::path& file, const Analysis& analysis, const Fitted& fitted,
                   const FileHashes& files, const Monitor& monitor) {
  Task task(monitor, "Saving", static_cast<double>(analysis.corpus->size() + fitted.vectors.rows()));
  Database database(file, Database::Access::kCreate, (file.parent_path() / kDatabaseName).string());
  // Large pages are quicker to write, and small ones waste less.
  const int page_bytes = analysis.corpus->size() > 10'000 ? 65536 : 4096;
  database.execute(fmt::format(kSchema, page_bytes, kApplicationId, kDatabaseFormat));
  write_facts(database, analysis, files);
  write_columns(database, *analysis.corpus);
  write_records(database, analysis, fitted, task);
  write_themes(database, analysis, fitted);
  write_rankings(database, analysis);
  write_samplings(database, analysis);
  if (analysis.d2cs) write_d2cs(database, *analysis.d2cs);
  write_model(database, fitted);
  write_vectors(database, fitted.vectors, task);
  database.execute("COMMIT");
}

}  // namespace conspect
