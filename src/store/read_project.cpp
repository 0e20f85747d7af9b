#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "base/corpus.h"
#include "base/hash.h"
#include "base/task.h"
#include "conspect/error.h"
#include "input/questions.h"
#include "input/respondents.h"
#include "store/project_file.h"
#include "store/values.h"

namespace conspect {

namespace {

using Json = nlohmann::json;

/// A blob that nothing else could show to be damaged. Its checksum is in the next column.
std::string_view checked_blob(const Query& row, int column, std::uint64_t seed = 0) {
  const std::string_view bytes = row.bytes(column);
  if (hash_bytes(bytes, seed) != static_cast<std::uint64_t>(row.integer(column + 1)))
    throw Error("a checksum is wrong");
  return bytes;
}

/// Of a row with a block's hashes, data and checksum.
std::string_view checked_vectors(const Query& row) {
  return checked_blob(row, 1, hash_bytes(row.bytes(0)));
}

std::string read_fact(Database& database, std::string_view name) {
  Query fact(database, "SELECT value FROM facts WHERE name = ?");
  return std::string(fact.run(name) ? fact.bytes(0) : "");
}

void check_columns(const Corpus& corpus, std::vector<std::size_t> columns) {
  for (const auto& listed : {corpus.text_columns, corpus.compare_columns, corpus.control_columns})
    columns.insert(columns.end(), listed.begin(), listed.end());
  for (const auto column :
       {corpus.id_column, corpus.date_column, corpus.question_column, corpus.weight_column, corpus.respondent_column})
    columns.push_back(column.value_or(0));
  if (corpus.text_columns.empty() || std::ranges::max(columns) >= corpus.table.columns().size())
    throw Error("a column is missing");
}

Corpus read_records(Database& database, const Monitor& monitor) {
  Corpus corpus;
  read_roles(read_fact(database, "corpus"), corpus);
  check_columns(corpus, {});
  corpus.compare_numbers.resize(corpus.compare_columns.size());
  std::uint64_t checksum = 0;
  for (Query row(database, "SELECT id, key, date, weight, left_out, numbers, cells FROM records ORDER BY record");
       row.next();) {
    check_cancelled(monitor);
    checksum += record_checksum(corpus.ids.size(), row.bytes(0), row.bytes(6));
    corpus.ids.emplace_back(row.bytes(0));
    corpus.keys.push_back(row.integer(1));
    if (corpus.date_column) corpus.dates.push_back(row.is_null(2) ? std::nullopt : std::optional(row.integer(2)));
    if (corpus.weight_column) corpus.weights.push_back(row.real(3));
    if (!corpus.conditions.empty()) corpus.left_out.push_back(row.integer(4) != 0);
    const Json numbers = row.is_null(5) ? Json() : Json::parse(row.bytes(5));
    for (std::size_t index = 0; index < corpus.compare_numbers.size(); ++index)
      corpus.compare_numbers[index].push_back(
          numbers.at(index).is_null() ? std::nullopt : std::optional(numbers[index].get<double>()));
    const auto cells = Json::parse(row.bytes(6)).get<std::vector<std::string>>();
    if (cells.size() > corpus.table.columns().size()) throw Error("a record has too many cells");
    corpus.table.add_row(std::vector<std::string_view>(cells.begin(), cells.end()));
  }
  const std::string expected = read_fact(database, "records_checksum");
  if (!expected.empty() && expected != std::to_string(static_cast<std::int64_t>(checksum)))
    throw Error("the records' checksum is wrong");
  for (auto& numbers : corpus.compare_numbers) {
    if (std::ranges::none_of(numbers, &std::optional<double>::has_value)) numbers.clear();
  }
  number_respondents(corpus);
  return corpus;
}

void read_themes(Database& database, std::size_t question, Analysis& analysis) {
  Query row(database, "SELECT theme FROM themes WHERE question = ? ORDER BY position");
  for (bool more = row.run(question); more; more = row.next()) {
    Theme theme = read_theme(row.bytes(0));
    if (theme.level < Level::area || theme.level > Level::subtheme) throw Error("a theme has no level");
    (theme.level == Level::theme  ? analysis.themes
     : theme.level == Level::area ? analysis.areas
                                  : analysis.subthemes)
        .push_back(std::move(theme));
  }
}

/// Finds the themes of one level by their ids.
class ThemeIndex {
 public:
  explicit ThemeIndex(const std::vector<Theme>& themes) {
    for (const Theme& theme : themes) indices_.emplace(theme.id, &theme - themes.data());
  }
  std::optional<std::uint32_t> operator[](std::string_view id) const {
    return id.empty() ? std::nullopt : std::optional(indices_.at(id));
  }

 private:
  std::unordered_map<std::string_view, std::uint32_t> indices_;
};

void read_answers(Database& database, std::size_t question, Analysis& analysis, Fitted& fitted,
                  const Monitor& monitor) {
  const ThemeIndex themes(analysis.themes);
  const ThemeIndex subthemes(analysis.subthemes);
  Query row(database,
            "SELECT status, theme, subtheme, fit, text_hash, mentions FROM answers WHERE question = ? ORDER BY record");
  for (bool more = row.run(question); more; more = row.next()) {
    check_cancelled(monitor);
    const auto record = static_cast<std::uint32_t>(analysis.placements.size());
    const Status status = read_status(row.bytes(0));
    const auto theme = themes[row.bytes(1)];
    if (theme.has_value() != (status == Status::placed)) throw Error("a record's theme is missing");
    analysis.placements.push_back(
        {status, theme.value_or(0), static_cast<float>(row.real(3)), subthemes[row.bytes(2)]});
    fitted.text_hashes.push_back(row.integer(4));
    for (const Json& mention : Json::parse(row.bytes(5))) {
      analysis.mentions.push_back({{{record, mention.at(0)}, mention.at(1), mention.at(2)},
                                   themes[mention.at(3).get_ref<const std::string&>()],
                                   subthemes[mention.at(4).get_ref<const std::string&>()],
                                   std::min(mention.at(5).get<Tone>(), Tone::negative)});
    }
  }
}

Fitted read_model(Database& database, std::size_t question) {
  CborParts parts;
  Query row(database, "SELECT part, fitted, checksum FROM models WHERE question = ?");
  for (bool more = row.run(question); more; more = row.next()) parts.emplace(row.bytes(0), checked_blob(row, 1));
  return read_fitted(parts);
}

void read_questions(Database& database, Project& project, const Monitor& monitor) {
  Study& study = project.study;
  std::vector<Question> questions;
  for (Query row(database, "SELECT analysis FROM questions ORDER BY question"); row.next();) {
    Analysis& analysis = study.questions.emplace_back();
    read_analysis(row.bytes(0), analysis);
    check_columns(*study.corpus, analysis.question.columns);
    read_themes(database, questions.size(), analysis);
    read_answers(database, questions.size(), analysis,
                 project.fitted.emplace_back(read_model(database, questions.size())), monitor);
    questions.push_back(analysis.question);
  }
  questions = find_questions(*study.corpus, std::move(questions));
  if (questions.size() != study.questions.size()) throw Error("a question is missing");
  for (std::size_t index = 0; index < questions.size(); ++index) {
    if (questions[index].columns.empty()) throw Error("a question has no column");
    study.questions[index].corpus = corpus_of(questions[index], study.corpus);
    study.questions[index].question = std::move(questions[index]);
  }
}

}  // namespace

template <typename Read>
auto ProjectFile::guarded(Read read) {
  try {
    return read();
  } catch (const InputError&) {
    throw;
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    std::string_view reason = error.what();
    if (reason.starts_with("cannot use")) reason.remove_prefix(reason.rfind(": ") + 2);
    throw InputError(fmt::format("{} is damaged or is no Conspect project ({}); move it away, or name another folder",
                                 file_.string(), reason.substr(0, 120)));
  }
}

void ProjectFile::check_format() {
  guarded([&] {
    if (database_.single_integer("PRAGMA application_id") != kApplicationId)
      throw Error("it has no mark of Conspect's");
    if (const std::int64_t format = database_.single_integer("PRAGMA user_version"); format > kDatabaseFormat) {
      throw InputError(fmt::format("{} has format {}, and this Conspect reads up to {}; upgrade it", file_.string(),
                                   format, kDatabaseFormat));
    }
  });
}

void ProjectFile::check_integrity() {
  guarded([&] {
    if (Query check(database_, "PRAGMA quick_check(1)"); !check.next() || check.bytes(0) != "ok")
      throw Error("a page is broken");
    for (Query row(database_, "SELECT hashes, data, checksum FROM vectors"); row.next();) checked_vectors(row);
    for (Query row(database_, "SELECT terms, checksum FROM encoders"); row.next();) checked_blob(row, 0);
    for (Query row(database_, "SELECT undo, checksum FROM history"); row.next();) checked_blob(row, 0);
  });
}

Project ProjectFile::read(const Monitor& monitor) {
  return guarded([&] {
    Project project;
    Corpus corpus = read_records(database_, monitor);
    corpus.readers = std::filesystem::status(file_).permissions() | std::filesystem::perms::owner_all;
    project.study.corpus = std::make_shared<const Corpus>(std::move(corpus));
    read_settings(read_fact(database_, "settings"), project);
    read_questions(database_, project, monitor);
    for (Query row(database_, "SELECT action FROM history ORDER BY step"); row.next();)
      project.study.history.emplace_back(row.bytes(0));
    check_bounds(project);
    return project;
  });
}

std::optional<TermTable> ProjectFile::read_table(std::size_t question) {
  return guarded([&] {
    Query row(database_, "SELECT terms, checksum FROM encoders WHERE question = ? ORDER BY step DESC");
    return row.run(question) ? std::optional(read_term_table(checked_blob(row, 0))) : std::nullopt;
  });
}

std::vector<bool> ProjectFile::read_vectors(std::size_t question, TextVectors& wanted) {
  return guarded([&] {
    std::unordered_map<std::uint64_t, std::uint32_t> rows;
    for (std::uint32_t row = 0; row < wanted.hashes.size(); ++row) rows.emplace(wanted.hashes[row], row);
    std::vector<bool> is_found(wanted.hashes.size());
    const std::size_t row_bytes = wanted.vectors.columns() * sizeof(std::int16_t);
    Query block(database_, "SELECT hashes, data, checksum FROM vectors WHERE question = ?");
    for (bool more = block.run(question); more; more = block.next()) {
      std::vector<std::uint64_t> hashes(block.bytes(0).size() / sizeof(std::uint64_t));
      const std::string_view data = checked_vectors(block);
      if (hashes.empty() || data.size() != hashes.size() * row_bytes) throw Error("its vectors have the wrong size");
      std::memcpy(hashes.data(), block.bytes(0).data(), hashes.size() * sizeof(std::uint64_t));
      for (std::size_t index = 0; index < hashes.size(); ++index) {
        const auto row = rows.find(hashes[index]);
        if (row == rows.end()) continue;
        wanted.vectors.write_rounded(row->second, data.substr(index * row_bytes, row_bytes));
        is_found[row->second] = true;
      }
    }
    return is_found;
  });
}

std::string ProjectFile::read_undo(std::int64_t step) {
  return guarded([&] {
    Query row(database_, "SELECT undo, checksum FROM history WHERE step = ?");
    return std::string(row.run(step) ? checked_blob(row, 0) : "");
  });
}

FileHashes ProjectFile::read_files() {
  return guarded([&] {
    FileHashes hashes;
    for (Query row(database_, "SELECT name, hash FROM files"); row.next();)
      hashes.emplace(row.bytes(0), row.integer(1));
    return hashes;
  });
}

std::string ProjectFile::describe_user_work() {
  return guarded([&]() -> std::string {
    if (const std::size_t steps = database_.single_integer("SELECT count(*) FROM history"); steps > 0)
      return steps == 1 ? "an edit or an added batch" : fmt::format("{} edits or added batches", steps);
    Query other(
        database_,
        "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite%' AND name NOT IN "
        "('facts', 'records', 'questions', 'models', 'themes', 'answers', 'history', 'files', 'encoders', "
        "'vectors', 'embeddings', 'replies')");
    return other.next() ? fmt::format("a table of your own, \"{}\"", other.bytes(0)) : "";
  });
}

}  // namespace conspect
