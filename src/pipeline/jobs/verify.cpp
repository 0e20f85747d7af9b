#include "pipeline/jobs/verify.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "analysis/themes.h"
#include "base/corpus.h"
#include "base/task.h"
#include "conspect/error.h"
#include "input/column_names.h"
#include "input/table_reader.h"
#include "pipeline/project/output_folder.h"
#include "report/files.h"
#include "report/json.h"
#include "report/masked_study.h"
#include "text/display.h"

namespace conspect {

namespace fs = std::filesystem;

namespace {

using Json = nlohmann::ordered_json;

struct Mismatch : Error {
  using Error::Error;
};

/// "themes/t3", rather than "themes/2".
std::string place_of(const std::string& parent, const std::string& key, const Json& value) {
  const bool has_id = value.is_object() && value.contains("id") && value["id"].is_string();
  return fmt::format("{}{}{}", parent, parent.empty() ? "" : "/", has_id ? value["id"].get<std::string>() : key);
}

class Verifier {
 public:
  Verifier(fs::path folder, Study study, bool is_this_versions, const Monitor& monitor)
      : folder_(std::move(folder)),
        study_(std::move(study)),
        is_this_versions_(is_this_versions),
        masker_(study_.output),
        monitor_(monitor) {
    for (Analysis& analysis : study_.questions) count_sizes(analysis);
    shown_ = masked(study_);
    for (std::uint32_t record = 0; record < shown_.corpus->size(); ++record)
      records_.emplace(shown_.corpus->ids[record], record);
  }

  void check() {
    const Json result = Json::parse(MappedFile(existing("result.json")).bytes(), nullptr, /*allow_exceptions=*/false);
    if (!result.is_object()) throw Mismatch("result.json is not JSON");
    check_quotes(result, "");
    check_counts(result, Json::parse(to_json(study_)), "");
    check_rows("documents.csv", write_documents, {"id", "theme_id", "theme", "note"});
    check_rows("mentions.csv", write_mentions, {"id", "theme_id", "theme", "tone", "start", "end", "text"});
  }

  Verification found;

 private:
  fs::path existing(const char* name) const {
    if (!fs::is_regular_file(folder_ / name)) throw Mismatch(fmt::format("{} is missing", name));
    return folder_ / name;
  }

  /// As the outputs would show it; nothing if there is no such span.
  std::vector<std::string> slices(const Json& source) const {
    const Corpus& corpus = *study_.corpus;
    const std::vector<std::string>& names = shown_.corpus->table.columns();
    const std::size_t column = std::ranges::find(names, source.at("column").get<std::string>()) - names.begin();
    const std::size_t start = source.at("start");
    const std::size_t end = source.at("end");
    std::vector<std::string> all;
    for (auto [record, last] = records_.equal_range(source.at("document")); record != last && column < names.size();
         ++record) {
      const std::string_view text = corpus.table.cell(record->second, column);
      if (start <= end && end <= text.size()) all.push_back(masker_(text.substr(start, end - start)));
    }
    return all;
  }

  void check_sentence(const Json& sentence, const std::string& place) {
    const bool is_quote = sentence.at("kind") == "quote";
    if (is_quote && sentence.at("sources").size() != 1)
      throw Mismatch(fmt::format("result.json, {}: a quote needs one source", place));
    for (const Json& source : sentence.at("sources")) {
      const std::vector<std::string> texts = slices(source);
      const std::string where =
          fmt::format("record {}, bytes {} to {}", in_quotes(source.at("document").get<std::string>()),
                      source.at("start").dump(), source.at("end").dump());
      if (texts.empty()) throw Mismatch(fmt::format("result.json, {}: there is no {}", place, where));
      const std::string text = sentence.at("text");
      if (is_quote && std::ranges::count(texts, text) == 0)
        throw Mismatch(fmt::format("result.json, {}: the quote is {}, but {} has {}", place, in_quotes(text), where,
                                   in_quotes(texts[0])));
    }
    found.quotes += is_quote ? 1 : 0;
  }

  void check_quotes(const Json& json, const std::string& place) {
    check_cancelled(monitor_);
    try {
      if (json.is_object() && json.contains("sources")) return check_sentence(json, place);
    } catch (const Json::exception&) {
      throw Mismatch(fmt::format("result.json, {}: that is no sentence with sources", place));
    }
    for (const auto& item : json.items()) {
      if (item.value().is_structured()) check_quotes(item.value(), place_of(place, item.key(), item.value()));
    }
  }

  /// `expected` is counted afresh from the stored rows. Another version may have drawn other conclusions from them.
  void check_counts(const Json& json, const Json& expected, const std::string& place) {
    const auto differ = [&](const std::string& given, const std::string& right) {
      throw Mismatch(fmt::format("result.json, {}: it has {}, but the rows give {}", place, shorten(given, 80),
                                 shorten(right, 80)));
    };
    if (expected.is_array() && json.is_array()) {
      if (json.size() != expected.size()) differ(counted(json.size(), "item"), with_commas(expected.size()));
      for (std::size_t index = 0; index < json.size(); ++index)
        check_counts(json[index], expected[index], place_of(place, std::to_string(index), expected[index]));
    } else if (expected.is_object() && json.is_object()) {
      for (const auto& item : expected.items()) {
        const std::string own = place_of(place, item.key(), item.value());
        const bool is_fixed = std::ranges::count(kFixedKeys, item.key()) > 0;
        if (!json.contains(item.key()) && is_fixed) throw Mismatch(fmt::format("result.json: {} is missing", own));
        if (json.contains(item.key()) &&
            (is_this_versions_ || is_fixed || std::ranges::count(kLastingKeys, item.key()) > 0))
          check_counts(json[item.key()], item.value(), own);
      }
    } else if (expected.is_number_float() && json.is_number()) {
      if (std::abs(json.get<double>() - expected.get<double>()) > 1e-5 * (1 + std::abs(expected.get<double>())))
        differ(json.dump(), expected.dump());
    } else if (json != expected) {
      differ(json.dump(), expected.dump());
    }
    found.counts += expected.is_number_integer() ? 1 : 0;
  }

  void check_rows(const char* name, void (*write)(const Study&, const Sink&),
                  std::initializer_list<const char*> columns) const {
    std::string bytes;
    write(study_, [&](std::string_view part) { bytes += part; });
    if (MappedFile(existing(name)).bytes() == bytes) return;
    const InputOptions options{.header_row = 1};
    const Monitor quiet{.cancelled = monitor_.cancelled};
    const Table given = read_table(existing(name), options, quiet);
    const Table right = parse_table(std::move(bytes), ".csv", {name, options, quiet});
    for (std::size_t row = 0; row < std::min(given.rows(), right.rows()); ++row) {
      for (const char* column : columns) {
        const auto own = column_named(given, column);
        if (!own) throw Mismatch(fmt::format("{} has no column {}", name, column));
        const std::string_view stored = right.cell(row, column_named(right, column).value_or(0));
        if (given.cell(row, *own) == stored) continue;
        throw Mismatch(fmt::format("{}, row {} (record {}): {} is {}, but the project has {}", name, row + 2,
                                   in_quotes(right.cell(row, 0)), column, in_quotes(given.cell(row, *own)),
                                   in_quotes(stored)));
      }
    }
    if (given.rows() != right.rows())
      throw Mismatch(fmt::format("{} has {}, but the project has {}", name, counted(given.rows(), "row"),
                                 with_commas(right.rows())));
  }

  static constexpr std::array kFixedKeys{"documents", "total", "placed", "unplaced", "set_aside", "summary",
                                         "themes",    "id",    "size",   "text",     "similar",   "sources"};
  /// With those, what every version counts alike.
  static constexpr std::array kLastingKeys{"questions", "name", "mentioned", "main", "count", "base"};

  fs::path folder_;
  Study study_;
  bool is_this_versions_;
  Masker masker_;
  Study shown_;
  const Monitor& monitor_;
  std::unordered_multimap<std::string, std::uint32_t> records_;
};

}  // namespace

Verification verify(const fs::path& folder, const Monitor& monitor) {
  const fs::path database = database_in(folder);
  // It waits for a writer, and finishes the work of one that was killed.
  std::optional<OutputFolder> lock;
  if (access(folder.c_str(), W_OK) == 0) lock.emplace(folder, monitor);
  ProjectFile file(database, ProjectFile::Access::kRead);
  file.check_integrity();
  Study study = file.read(monitor).study;
  const bool is_this_versions =
      file.database().single_integer("SELECT json_extract(value, '$.version') = '" CONSPECT_VERSION
                                     "' FROM facts WHERE name = 'settings'") != 0;
  Verifier verifier(folder, std::move(study), is_this_versions, monitor);
  try {
    verifier.check();
  } catch (const Mismatch& mismatch) {
    verifier.found.mismatch = mismatch.what();
  }
  return verifier.found;
}

}  // namespace conspect
