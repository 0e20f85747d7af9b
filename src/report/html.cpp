#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "analysis/sampling_json.h"
#include "base/embedded.h"
#include "report/d2cs_json.h"
#include "report/report.h"
#include "report/writing.h"
#include "text/unicode.h"

namespace conspect {

namespace {

using Json = nlohmann::ordered_json;

// These keep the page small enough to send, whatever the corpus.
constexpr std::size_t kListedBytes = std::size_t{6} << 20U;
constexpr std::size_t kTextBytes = 4000;
constexpr std::size_t kCellBytes = 200;
constexpr std::size_t kContextBytes = 6000;
constexpr std::size_t kCitedContextBytes = 400;
constexpr std::size_t kSimilarTexts = 12;
constexpr std::size_t kRecordOverhead = 40;

std::string head(std::string_view text, std::size_t bytes) {
  return text.size() <= bytes ? std::string(text) : fmt::format("{} […]", text.substr(0, character_start(text, bytes)));
}

std::string tail(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  return fmt::format("[…] {}", text.substr(character_start(text, text.size() - bytes)));
}

/// Gathers what web/report.js shows. Records are listed once, and referred to by their place in that list.
class PageData {
 public:
  explicit PageData(const Analysis& analysis) : analysis_(analysis), corpus_(*analysis.corpus) {
    if (corpus_.date_column) shown_columns_.push_back(*corpus_.date_column);
    shown_columns_.insert(shown_columns_.end(), corpus_.compare_columns.begin(), corpus_.compare_columns.end());
  }

  Json build() {
    const Counts counts = count_records(analysis_);
    std::vector<std::vector<std::uint32_t>> members(analysis_.themes.size() + 1);
    for (std::uint32_t record = 0; record < corpus_.size(); ++record) {
      const Placement& placement = analysis_.placements[record];
      if (placement.status == Status::placed) members[placement.theme].push_back(record);
      if (placement.status == Status::unplaced) members.back().push_back(record);
    }
    Json themes = Json::array();
    for (std::size_t index = 0; index < analysis_.themes.size(); ++index) {
      const Theme& theme = analysis_.themes[index];
      themes.emplace_back(describe_theme(theme, counts)).update(group(std::move(members[index]), counts));
    }
    Json areas = Json::array();
    for (const Theme& area : analysis_.areas) areas.push_back(describe_theme(area, counts));
    Json subthemes = Json::array();
    for (const Theme& subtheme : analysis_.subthemes) subthemes.push_back(describe_theme(subtheme, counts));
    Json columns = Json::array();
    for (const std::size_t column : shown_columns_) columns.push_back(corpus_.table.columns()[column]);
    Json page{{"name", corpus_.name},
              {"question", corpus_.heading(corpus_.text_columns[0])},
              {"total", counts.total},
              {"placed", counts.placed},
              {"setAside", counts.set_aside},
              {"setAsideReasons", describe_set_aside(counts)},
              {"model", analysis_.method.model},
              {"student", analysis_.method.used_student},
              {"language", analysis_.method.languages.at(0)},
              {"columns", columns},
              {"themes", std::move(themes)},
              {"areas", std::move(areas)},
              {"subthemes", std::move(subthemes)},
              {"verdict", analysis_.has_clear_themes ? "" : kNoThemesNotice},
              {"weakNotice", kWeakNotice},
              {"ignored", analysis_.method.ignored},
              {"unplaced", group(std::move(members.back()), counts)}};
    if (has_prose(analysis_)) page["notice"] = written_notice(analysis_.method);
    add_summary(page, analysis_.summary, analysis_.writing);
    if (analysis_.d2cs)
      page["d2cs"] = describe_stars(analysis_, *analysis_.d2cs, [this](std::uint32_t record) { return list(record); });
    if (analysis_.sampling)
      page["vec2summ"] = Json::parse(sampling_to_json(*analysis_.sampling, /*with_projection=*/true));
    page["records"] = std::move(records_);
    return page;
  }

 private:
  std::string_view text_of(std::uint32_t record) const { return corpus_.table.cell(record, corpus_.text_columns[0]); }

  Json describe_theme(const Theme& theme, const Counts& counts) {
    Json entry{{"id", theme.id},       {"parent", theme.parent},
               {"name", theme.name},   {"keywords", theme.keywords},
               {"size", theme.size},   {"share", percentage(theme.size, counts.base())},
               {"weak", theme.is_weak}};
    if (theme.stability) entry["stability"] = std::lround(100 * *theme.stability);
    if (has_written_name(theme)) entry["hasWrittenName"] = true;
    add_summary(entry, theme.summary, theme.writing);
    return entry;
  }

  std::size_t list(std::uint32_t record) {
    const auto [place, is_new] = places_.emplace(record, records_.size());
    if (is_new) {
      const Placement& placement = analysis_.placements[record];
      Json& entry = records_.emplace_back(Json{head(corpus_.ids[record], kCellBytes), head(text_of(record), kTextBytes),
                                               placement.status == Status::placed ? Json(placement.theme) : Json()});
      for (const std::size_t column : shown_columns_)
        entry.push_back(head(corpus_.table.cell(record, column), kCellBytes));
    }
    return place->second;
  }

  /// A theme's size, and as many of its records as its share of the room allows: a fair sample, typical ones first.
  Json group(std::vector<std::uint32_t> records, const Counts& counts) {
    const std::size_t size = records.size();
    const std::size_t room = kListedBytes * size / std::max<std::size_t>(counts.base(), 1);
    std::ranges::sort(records, {}, [&](std::uint32_t record) { return corpus_.keys[record]; });
    std::size_t kept = 0;
    for (std::size_t bytes = 0; kept < size && bytes <= room; ++kept) {
      bytes += std::min(text_of(records[kept]).size(), kTextBytes) + corpus_.ids[records[kept]].size() +
               kRecordOverhead * (1 + shown_columns_.size());
    }
    records.resize(kept);
    std::ranges::stable_sort(records, std::greater(),
                             [&](std::uint32_t record) { return analysis_.placements[record].fit; });
    Json listed = Json::array();
    Json parts = Json::array();
    for (const std::uint32_t record : records) {
      listed.push_back(list(record));
      if (const auto subtheme = analysis_.placements[record].subtheme) parts.push_back(*subtheme);
    }
    return {{"size", size},
            {"share", percentage(size, counts.base())},
            {"records", std::move(listed)},
            {"subthemeOf", std::move(parts)}};
  }

  Json quotes(const Summary& summary) {
    Json all = Json::array();
    for (const Sentence& sentence : summary) {
      if (sentence.kind != SentenceKind::quote) continue;
      const Source& source = sentence.sources[0];
      const std::string_view text = corpus_.text(source.field);
      Json similar = Json::array();
      for (std::size_t rank = 1; rank < std::min(sentence.similar.size(), kSimilarTexts + 1); ++rank) {
        similar.push_back(list(sentence.similar[rank]));
      }
      all.push_back({{"text", sentence.text},
                     {"before", tail(text.substr(0, source.start), kContextBytes)},
                     {"after", head(text.substr(source.end), kContextBytes)},
                     {"record", list(source.field.record)},
                     {"others", sentence.similar.size() - 1},
                     {"similar", std::move(similar)}});
    }
    return all;
  }

  void add_summary(Json& holder, const Summary& summary, const std::optional<Writing>& writing) {
    holder["quotes"] = quotes(selection_of(summary, writing));
    for (const Sentence& sentence : selection_of(summary, writing)) {
      if (sentence.kind != SentenceKind::reconstructed) continue;
      Json nearest = Json::array();
      for (const Source& source : sentence.sources) nearest.push_back(list(source.field.record));
      holder["reconstructed"].push_back({{"text", sentence.text}, {"nearest", std::move(nearest)}});
    }
    if (writing) holder["remark"] = describe(writing);
    if (!is_prose(summary)) return;
    for (const Sentence& sentence : summary) {
      Json sources = Json::array();
      for (const Source& source : sentence.sources) {
        const std::string_view text = corpus_.text(source.field);
        sources.push_back({{"text", head(Span{source.start, source.end}.in(text), kTextBytes)},
                           {"before", tail(text.substr(0, source.start), kCitedContextBytes)},
                           {"after", head(text.substr(source.end), kCitedContextBytes)},
                           {"record", list(source.field.record)}});
      }
      holder["written"].push_back({{"text", sentence.text}, {"sources", std::move(sources)}});
    }
  }

  const Analysis& analysis_;
  const Corpus& corpus_;
  std::vector<std::size_t> shown_columns_;
  /// Each is its id, text and theme, then the shown columns.
  Json records_ = Json::array();
  std::map<std::uint32_t, std::size_t> places_;
};

/// With no "<", nothing in it can end the script element that holds it.
std::string safe_in_script(const Json& json) {
  std::string safe;
  for (const char byte : json.dump()) {
    if (byte == '<') {
      safe += "\\u003c";
    } else {
      safe += byte;
    }
  }
  return safe;
}

}  // namespace

std::string render_html(const Study& study) {
  const Analysis& analysis = study.questions[0];
  const auto file = [](std::string_view path) { return std::string(embedded_file(path).value()); };
  std::string style = file("web/report.css");
  std::string script = file("web/writing.js") + file("web/report.js");
  if (analysis.sampling) {
    style += file("web/vec2summ.css");
    script.insert(0, file("web/vec2summ.js"));
  }
  if (analysis.d2cs) {
    style += file("web/stars.css");
    script += file("web/stars.js");
  }
  return fmt::format(fmt::runtime(file("web/report.html")), fmt::arg("style", style), fmt::arg("script", script),
                     fmt::arg("data", safe_in_script(PageData(analysis).build())));
}

}  // namespace conspect
