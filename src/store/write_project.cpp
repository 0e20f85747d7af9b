#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "analysis/tally.h"
#include "base/corpus.h"
#include "base/hash.h"
#include "base/task.h"
#include "store/project_file.h"
#include "store/reply_store.h"
#include "store/values.h"

namespace conspect {

namespace {

constexpr std::size_t kBlockRows = 1024;

// A new file is renamed into place when whole, so it needs no journal.
constexpr std::string_view kSchema = R"(
PRAGMA page_size = {}; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
PRAGMA application_id = {}; PRAGMA user_version = {};
BEGIN;
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE records (record INTEGER PRIMARY KEY, id TEXT NOT NULL, key INTEGER NOT NULL, date INTEGER, weight REAL,
  left_out INTEGER, numbers TEXT, cells TEXT NOT NULL);
CREATE TABLE questions (question INTEGER PRIMARY KEY, analysis TEXT NOT NULL);
CREATE TABLE models (question INTEGER NOT NULL, part TEXT NOT NULL, fitted BLOB NOT NULL, checksum INTEGER NOT NULL,
  PRIMARY KEY (question, part));
CREATE TABLE themes (id TEXT PRIMARY KEY, question INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL,
  theme TEXT NOT NULL);
CREATE TABLE answers (question INTEGER NOT NULL, record INTEGER NOT NULL, status TEXT NOT NULL, theme TEXT,
  subtheme TEXT, fit REAL, text_hash INTEGER NOT NULL, mentions TEXT NOT NULL, PRIMARY KEY (question, record)) WITHOUT ROWID;
CREATE TABLE history (step INTEGER PRIMARY KEY, action TEXT NOT NULL, undo BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE files (name TEXT PRIMARY KEY, hash INTEGER NOT NULL);
CREATE TABLE encoders (question INTEGER NOT NULL, step INTEGER NOT NULL, terms BLOB NOT NULL, checksum INTEGER NOT NULL,
  PRIMARY KEY (question, step));
CREATE TABLE vectors (question INTEGER NOT NULL, step INTEGER NOT NULL, hashes BLOB NOT NULL, data BLOB NOT NULL,
  checksum INTEGER NOT NULL);
CREATE TABLE embeddings (key INTEGER NOT NULL, step INTEGER NOT NULL, checksum INTEGER NOT NULL, vector BLOB NOT NULL);
)";

/// The tables whose changes `undo` takes back. The others only grow, and it cuts them back.
constexpr std::array kStateTables{"facts", "questions", "models", "themes", "answers"};

void write_records(Database& database, const Corpus& corpus, Task& task) {
  Query insert(database, "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  const std::size_t first = database.single_integer("SELECT max(record) + 1 FROM records");
  if (first == 0) database.execute("REPLACE INTO facts VALUES ('records_checksum', 0)");
  std::uint64_t checksum = database.single_integer("SELECT value FROM facts WHERE name = 'records_checksum'");
  for (std::size_t record = first; record < corpus.size(); ++record) {
    nlohmann::json cells = nlohmann::json::array();
    for (std::size_t column = 0; column < corpus.table.columns().size(); ++column)
      cells.push_back(corpus.table.cell(record, column));
    nlohmann::json numbers;
    for (const auto& column : corpus.compare_numbers) {
      const auto number = column.empty() ? std::nullopt : column[record];
      numbers.push_back(number ? nlohmann::json(*number) : nlohmann::json());
    }
    const std::string stored_cells = cells.dump();
    checksum += record_checksum(record, corpus.ids[record], stored_cells);
    insert.run(
        record, corpus.ids[record], corpus.keys[record], corpus.dates.empty() ? std::nullopt : corpus.dates[record],
        corpus.weights.empty() ? std::nullopt : std::optional(corpus.weights[record]), corpus.is_left_out(record),
        numbers.is_null() ? std::nullopt : std::optional(numbers.dump()), stored_cells);
    if (record % kBlockRows == 0) task.advance(kBlockRows);
  }
  Query(database, "UPDATE facts SET value = ? WHERE name = 'records_checksum'").run(checksum);
}

std::optional<std::string_view> id_of(std::optional<std::uint32_t> index, const std::vector<Theme>& themes) {
  return index ? std::optional<std::string_view>(themes[*index].id) : std::nullopt;
}

void write_answers(Database& database, std::size_t question, const Analysis& analysis, const Fitted& fitted,
                   Task& task) {
  // A row that is as it was is left alone, so that a small edit writes little.
  Query insert(database,
               "INSERT INTO answers VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE "
               "SET (status, theme, subtheme, fit, text_hash, mentions) = (?3, ?4, ?5, ?6, ?7, ?8) "
               "WHERE (status, theme, subtheme, fit, text_hash, mentions) IS NOT (?3, ?4, ?5, ?6, ?7, ?8)");
  auto mention = analysis.mentions.begin();
  std::string mentions;
  for (std::uint32_t record = 0; record < analysis.placements.size(); ++record) {
    mentions.assign(1, '[');
    for (; mention != analysis.mentions.end() && mention->source.field.record == record; ++mention) {
      fmt::format_to(std::back_inserter(mentions), R"({}[{},{},{},"{}","{}",{}])", mentions.size() > 1 ? "," : "",
                     mention->source.field.column, mention->source.start, mention->source.end,
                     id_of(mention->theme, analysis.themes).value_or(""),
                     id_of(mention->subtheme, analysis.subthemes).value_or(""), static_cast<int>(mention->tone));
    }
    mentions += ']';
    const Placement& placement = analysis.placements[record];
    const bool is_placed = placement.status == Status::placed;
    insert.run(question, analysis.question.in_whole(record), status_to_text(placement.status),
               id_of(is_placed ? std::optional(placement.theme) : std::nullopt, analysis.themes),
               id_of(placement.subtheme, analysis.subthemes),
               is_placed ? std::optional<double>(placement.fit) : std::nullopt, fitted.text_hashes[record], mentions);
    if (record % kBlockRows == 0) task.advance(kBlockRows);
  }
}

}  // namespace

ProjectFile::ProjectFile(const std::filesystem::path& file, Access access, std::size_t expected_records)
    : file_(file.parent_path() / kDatabaseName),
      // Even a reader may have to roll back what a killed writer left.
      database_(file, Database::Access::kChange, file_.string()) {
  if (access == Access::kCreate) {
    // Large pages are quicker to write, and small ones waste less.
    database_.execute(fmt::format(kSchema, expected_records > 10'000 ? 65536 : 4096, kApplicationId, kDatabaseFormat));
    return;
  }
  database_.execute("PRAGMA busy_timeout = 60000");
  check_format();
  // What an undo removes must not linger in free pages. The change of mode removes a killed writer's unused journal.
  if (access == Access::kChange)
    database_.execute("PRAGMA secure_delete = ON; PRAGMA journal_mode = PERSIST; PRAGMA journal_mode = DELETE");
  database_.execute("BEGIN");
}

void ProjectFile::write(const Project& project, const Monitor& monitor) {
  const Study& study = project.study;
  Task task(monitor, "Saving", static_cast<double>(study.corpus->size() + count_records(study).total));
  Query fact(database_, "REPLACE INTO facts VALUES (?, ?)");
  fact.run("corpus", roles_to_json(*study.corpus));
  fact.run("settings", settings_to_json(project));
  write_records(database_, *study.corpus, task);
  database_.execute("DELETE FROM themes WHERE true");
  Query insert_theme(database_, "INSERT INTO themes VALUES (?, ?, ?, ?, ?)");
  for (std::size_t question = 0; question < study.questions.size(); ++question) {
    const Analysis& analysis = study.questions[question];
    Query(database_, "REPLACE INTO questions VALUES (?, ?)").run(question, analysis_to_json(analysis));
    // In parts, so that a step's undo holds only those that it changed.
    for (const auto& [part, bytes] : fitted_to_cbor(project.fitted[question]))
      Query(database_, "REPLACE INTO models VALUES (?, ?, ?, ?)").run(question, part, Blob{bytes}, hash_bytes(bytes));
    std::size_t position = 0;
    for (const Theme* theme : all_levels(analysis))
      insert_theme.run(theme->id, question, position++, theme->name, theme_to_json(*theme));
    write_answers(database_, question, analysis, project.fitted[question], task);
  }
}

void ProjectFile::write_step(const Project& project, const Monitor& monitor) {
  const Recorder recorder(database_, kStateTables);
  write(project, monitor);
  const std::string inverse = recorder.inverse();
  Query(database_, "INSERT INTO history VALUES (?, ?, ?, ?)")
      .run(project.study.history.size(), project.study.history.back(), Blob{inverse}, hash_bytes(inverse));
}

bool ProjectFile::undo() {
  const std::int64_t step = last_step();
  if (step == 0) return false;
  database_.apply(read_undo(step));
  database_.execute(fmt::format(R"(
    DELETE FROM history WHERE step = {0};
    DELETE FROM vectors WHERE step = {0};
    DELETE FROM encoders WHERE step = {0};
    DELETE FROM embeddings WHERE step = {0};
    DELETE FROM records WHERE record > (SELECT max(record) FROM answers);)",
                                step));
  remove_replies(database_, step);
  return true;
}

void ProjectFile::write_table(std::size_t question, const TermTable& table) {
  const std::string terms = table_to_cbor(table);
  Query(database_, "INSERT INTO encoders VALUES (?, ?, ?, ?)")
      .run(question, last_step(), Blob{terms}, hash_bytes(terms));
}

void ProjectFile::write_vectors(std::size_t question, const TextVectors& texts, const std::vector<bool>& wanted,
                                const Monitor& monitor) {
  const std::int64_t step = last_step();
  const std::size_t width = texts.vectors.columns();
  Query insert(database_, "INSERT INTO vectors VALUES (?, ?, ?, ?, ?)");
  for (std::size_t first = 0; first < texts.hashes.size(); first += kBlockRows) {
    check_cancelled(monitor);
    const std::size_t end = std::min(first + kBlockRows, texts.hashes.size());
    const std::vector<std::int16_t> block = texts.vectors.read_rounded(first, end);
    std::vector<std::uint64_t> hashes;
    std::string data;
    for (std::size_t row = first; row < end; ++row) {
      if (!wanted.empty() && !wanted[row]) continue;
      hashes.push_back(texts.hashes[row]);
      data += bytes_of(std::span(block).subspan((row - first) * width, width));
    }
    if (hashes.empty()) continue;
    insert.run(question, step, Blob{bytes_of(hashes)}, Blob{data}, hash_bytes(data, hash_bytes(bytes_of(hashes))));
  }
}

void ProjectFile::write_files(const FileHashes& hashes) {
  database_.execute("DELETE FROM files");
  Query insert(database_, "INSERT INTO files VALUES (?, ?)");
  for (const auto& [name, hash] : hashes) insert.run(name, hash);
}

}  // namespace conspect
