#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "analysis/sampling_json.h"
#include "conspect/error.h"
#include "store/d2cs_tables.h"
#include "store/project.h"
#include "store/sqlite.h"

namespace conspect {

namespace fs = std::filesystem;

namespace {

template <typename Item>
std::vector<Item> json_list(std::string_view text) {
  return nlohmann::json::parse(text).get<std::vector<Item>>();
}

/// The value of an enumeration that has this name.
template <typename Enumeration>
Enumeration named(std::string_view name) {
  for (int value = 0;; ++value) {  // name_of throws past the last
    if (name_of(static_cast<Enumeration>(value)) == name) return static_cast<Enumeration>(value);
  }
}

void read_facts(Database& database, Corpus& corpus, Analysis& analysis) {
  Method& method = analysis.method;
  for (Query fact(database, "SELECT name, value FROM facts"); fact.next();) {
    const std::string_view name = fact.bytes(0);
    if (name == "input") corpus.name = fact.bytes(1);
    if (name == "model") method.model = fact.bytes(1);
    if (name == "model_revision") method.model_revision = fact.bytes(1);
    if (name == "languages") method.languages = json_list<std::string>(fact.bytes(1));
    if (name == "student") method.used_student = fact.integer(1) != 0;
    if (name == "ignored") method.ignored = json_list<std::string>(fact.bytes(1));
    if (name == "clear_themes") analysis.has_clear_themes = fact.integer(1) != 0;
    if (name == "llm") method.llm = fact.bytes(1);
    if (name == "seed") method.seed = fact.integer(1);
  }
}

void read_columns(Database& database, Corpus& corpus) {
  for (Query column(database, "SELECT name, question FROM columns ORDER BY position"); column.next();) {
    corpus.table.add_column(std::string(column.bytes(0)));
    if (!column.is_null(1)) corpus.questions.emplace_back(column.bytes(1));
  }
  for (Query role(database, "SELECT role, position FROM roles JOIN columns USING (position) ORDER BY roles.rowid");
       role.next();) {
    const std::string_view name = role.bytes(0);
    if (name == "text") corpus.text_columns.push_back(role.integer(1));
    if (name == "compare") corpus.compare_columns.push_back(role.integer(1));
    if (name == "control") corpus.control_columns.push_back(role.integer(1));
    if (name == "id") corpus.id_column = role.integer(1);
    if (name == "date") corpus.date_column = role.integer(1);
    if (name == "group") corpus.group_column = role.integer(1);
  }
}

void read_records(Database& database, Corpus& corpus, std::vector<Placement>& placements) {
  for (Query row(database,
                 "SELECT id, key, date, status, theme, fit, cells, "
                 "subtheme - (SELECT count(*) FROM themes WHERE level != 'subtheme') FROM records ORDER BY record");
       row.next();) {
    corpus.ids.emplace_back(row.bytes(0));
    corpus.keys.push_back(row.integer(1));
    if (corpus.date_column) corpus.dates.push_back(row.is_null(2) ? std::nullopt : std::optional(row.integer(2)));
    placements.push_back(
        {named<Status>(row.bytes(3)), static_cast<std::uint32_t>(row.integer(4)), static_cast<float>(row.real(5))});
    if (!row.is_null(7)) placements.back().subtheme = row.integer(7);
    const auto cells = json_list<std::string>(row.bytes(6));
    corpus.table.add_row(std::vector<std::string_view>(cells.begin(), cells.end()));
  }
  corpus.compare_numbers.resize(corpus.compare_columns.size());
  for (Query number(database, "SELECT compared, record, value FROM numbers"); number.next();) {
    std::vector<std::optional<double>>& numbers = corpus.compare_numbers.at(number.integer(0));
    numbers.resize(corpus.size());
    numbers.at(number.integer(1)) = number.real(2);
  }
}

void read_themes(Database& database, Analysis& analysis) {
  for (Query row(database,
                 "SELECT id, level, parent, name, keywords, size, stability, is_weak FROM themes ORDER BY theme");
       row.next();) {
    analysis.themes.push_back({std::string(row.bytes(0)), named<Level>(row.bytes(1)), std::string(row.bytes(2)),
                               std::string(row.bytes(3)), json_list<std::string>(row.bytes(4)),
                               static_cast<std::size_t>(row.integer(5))});
    if (!row.is_null(6)) analysis.themes.back().stability = static_cast<float>(row.real(6));
    analysis.themes.back().is_weak = row.integer(7) != 0;
  }
  std::map<std::int64_t, std::vector<Source>> sources;
  for (Query row(database, "SELECT sentence, record, position, start, end FROM sources ORDER BY rowid"); row.next();) {
    const auto number = [&](int column) { return static_cast<std::uint32_t>(row.integer(column)); };
    sources[row.integer(0)].push_back({{number(1), number(2)}, number(3), number(4)});
  }
  const auto writing_of = [&](const Query& row, int theme) -> std::optional<Writing>& {
    return row.is_null(theme) ? analysis.writing : analysis.themes.at(row.integer(theme)).writing;
  };
  for (Query row(database, "SELECT theme, lost, phrase_name, dropped FROM prose"); row.next();) {
    writing_of(row, 0) = {
        std::string(row.bytes(1)), {}, std::string(row.bytes(2)), json_list<std::string>(row.bytes(3))};
  }
  for (Query row(database,
                 "SELECT sentence, theme, text, kind, similar, is_selection FROM sentences ORDER BY sentence");
       row.next();) {
    Summary& shown = row.is_null(1) ? analysis.summary : analysis.themes.at(row.integer(1)).summary;
    Summary& summary = row.integer(5) != 0 ? writing_of(row, 1).value().selection : shown;
    summary.push_back({std::string(row.bytes(2)), named<SentenceKind>(row.bytes(3)), sources.at(row.integer(0)),
                       json_list<std::uint32_t>(row.bytes(4))});
  }
}

void read_rankings(Database& database, std::vector<Theme>& themes) {
  const std::map<std::string_view, Ranking Rankings::*> kinds{
      {"topics", &Rankings::topics}, {"terms", &Rankings::terms}, {"documents", &Rankings::documents}};
  for (Query row(database, "SELECT theme, kind, total, best FROM rankings"); row.next();) {
    std::optional<Rankings>& rankings = themes.at(row.integer(0)).rankings;
    Ranking& ranking = (rankings ? *rankings : rankings.emplace()).*kinds.at(row.bytes(1));
    ranking.total = row.integer(2);
    for (const auto& [name, score] : json_list<std::pair<std::string, double>>(row.bytes(3))) {
      ranking.best.push_back({name, score});
    }
  }
}

void read_samplings(Database& database, Analysis& analysis) {
  for (Query row(database, "SELECT theme, data FROM samplings"); row.next();) {
    (row.is_null(0) ? analysis.sampling : analysis.themes.at(row.integer(0)).sampling) =
        sampling_from_json(row.bytes(1));
  }
}

/// The table has all levels in one list, by which other tables refer to them.
void part_levels(Analysis& analysis) {
  for (Theme& theme : std::exchange(analysis.themes, {})) {
    (theme.level == Level::theme  ? analysis.themes
     : theme.level == Level::area ? analysis.areas
                                  : analysis.subthemes)
        .push_back(std::move(theme));
  }
}

/// Opens a project for `read`, and turns any failure into a refusal.
template <typename Read>
auto with_project(const fs::path& file, Read read) {
  try {
    Database database(file, Database::Access::kRead, "it");
    Query header(database, "SELECT * FROM pragma_application_id, pragma_user_version");
    if (!header.next() || header.integer(0) != kApplicationId) throw Error("it has no mark of Conspect's");
    if (header.integer(1) > kDatabaseFormat) {
      throw InputError(fmt::format("{} has format {}, and this Conspect reads up to {}; upgrade it", file.string(),
                                   header.integer(1), kDatabaseFormat));
    }
    return read(database);
  } catch (const InputError&) {
    throw;
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{} is damaged or is no Conspect project ({}); move it away, or name another folder",
                                 file.string(), error.what()));
  }
}

}  // namespace

Analysis read_analysis(const fs::path& file) {
  return with_project(file, [](Database& database) {
    Corpus corpus;
    Analysis analysis;
    read_facts(database, corpus, analysis);
    read_columns(database, corpus);
    read_records(database, corpus, analysis.placements);
    read_themes(database, analysis);
    read_rankings(database, analysis.themes);
    read_samplings(database, analysis);
    part_levels(analysis);
    analysis.d2cs = read_d2cs(database, corpus.size());
    analysis.corpus = std::make_shared<const Corpus>(std::move(corpus));
    return analysis;
  });
}

bool has_d2cs(const fs::path& file) {
  return with_project(file, has_d2cs_tables);
}

FileHashes read_file_hashes(const fs::path& file) {
  return with_project(file, [](Database& database) {
    FileHashes hashes;
    for (Query row(database, "SELECT name, hash FROM files"); row.next();) hashes.emplace(row.bytes(0), row.integer(1));
    return hashes;
  });
}

}  // namespace conspect
