#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/labels.h"
#include "analysis/sampling_json.h"
#include "report/d2cs_json.h"
#include "report/page.h"
#include "report/report.h"
#include "report/shares.h"
#include "report/writing.h"

namespace conspect {

namespace {

using Json = nlohmann::ordered_json;

// In a sample: the texts that are listed for a quote's "similar".
constexpr std::size_t kSimilarTexts = 8;
constexpr std::size_t kMostPoints = 80'000;
constexpr float kMapSide = 8191;
constexpr std::size_t kHeadingBytes = 1000;
// From these steps on, subthemes have no summary; and then themes have none.
constexpr std::size_t kTightnessForBareSubthemes = 3;
constexpr std::size_t kTightnessForBareThemes = 6;

class QuestionData {
 public:
  QuestionData(const Analysis& analysis, const PageRoom& room)
      : analysis_(analysis), corpus_(*analysis.corpus), room_(room), shares_(analysis), texts_(analysis, room) {}

  Json build(const Findings& findings) {
    const Counts counts = count_records(analysis_);
    Json page{{"id", analysis_.question.id},
              {"name", head(analysis_.question.name, kHeadingBytes)},
              {"total", counts.total},
              {"placed", counts.placed},
              {"unplaced", counts.unplaced},
              {"setAside", counts.set_aside},
              {"setAsideReasons", describe_set_aside(counts)},
              {"noun", shares_.noun()},
              {"weighted", shares_.is_weighted()},
              {"method", describe_method()},
              {"verdict", analysis_.has_clear_themes ? "" : kNoThemesNotice},
              {"themes", Json::array()},
              {"alerts", Json::array()}};
    add_summary(page, analysis_.summary, analysis_.writing);
    for (const Theme* theme : all_levels(analysis_)) page["themes"].push_back(describe_theme(*theme));
    for (const Alert& alert : analysis_.alerts)
      page["alerts"].emplace_back(texts_.cite(alert.source, /*is_quote=*/true))["concern"] = alert.concern;
    if (const std::optional<News>& news = analysis_.news) {
      page["news"] = {{"batch", news->batch}, {"records", corpus_.size() - news->first_record}};
      add_summary(page["news"], news->summary, std::nullopt);
    }
    if (analysis_.d2cs && room_.tightness < kTightnessForBareThemes)
      page["d2cs"] =
          describe_stars(analysis_, *analysis_.d2cs, [this](std::uint32_t record) { return texts_.list(record); });
    if (analysis_.sampling)
      page["vec2summ"] = Json::parse(sampling_to_json(*analysis_.sampling, /*with_projection=*/true));
    texts_.fill();
    std::vector<std::uint32_t> row_of;
    Json counted = describe_counts(analysis_, findings, texts_, room_, row_of);
    page["map"] = describe_map(counted["rows"]["complete"] == true ? std::span(row_of) : std::span<std::uint32_t>());
    page["records"] = texts_.describe(row_of);
    for (const auto& [key, value] : counted.items()) page[key] = std::move(value);
    return page;
  }

 private:
  Json describe_method() const {
    const Method& method = analysis_.method;
    return {{"model", method.model},
            {"student", method.used_student},
            {"language", method.languages.empty() ? "" : method.languages[0]},
            {"unit", name_of(method.unit)},
            {"seed", std::to_string(method.seed)},
            {"ignored", method.ignored},
            {"watched", method.watched},
            {"prose", has_prose(analysis_) ? written_notice(method) : ""}};
  }

  Json describe_theme(const Theme& theme) {
    Json entry{{"id", theme.id},
               {"level", name_of(theme.level)},
               {"parentId", theme.parent},
               {"name", head(theme.name, kPageCellBytes)},
               {"quotes", Json::array()}};
    for (const auto& [flag, holds] : {std::pair("weak", theme.is_weak),
                                      {"new", theme.is_new},
                                      {"given", theme.is_given},
                                      {"divided", shares_.of(theme).is_divided()},
                                      {"hasWrittenName", has_written_name(theme)}}) {
      if (holds) entry[flag] = true;
    }
    if (theme.stability) entry["stability"] = std::lround(100 * *theme.stability);
    if (room_.tightness >= (theme.level == Level::subtheme ? kTightnessForBareSubthemes : kTightnessForBareThemes))
      return entry;
    entry["keywords"] = theme.keywords;
    if (!theme.description.empty()) entry["description"] = head(theme.description, kHeadingBytes);
    if (theme.positive) entry["positive"] = describe_quote(*theme.positive);
    if (theme.negative) entry["negative"] = describe_quote(*theme.negative);
    add_summary(entry, theme.summary, theme.writing);
    return entry;
  }

  Json describe_quote(const Sentence& sentence) {
    Json quote = texts_.cite(sentence.sources[0], /*is_quote=*/true);
    const std::size_t others = std::max<std::size_t>(sentence.similar.size(), 1) - 1;
    const std::size_t most = room_.omits_texts ? 0 : texts_.is_complete() ? others : kSimilarTexts >> room_.tightness;
    quote["others"] = others;
    quote["similar"] = Json::array();
    for (std::size_t rank = 1; rank <= std::min(others, most); ++rank)
      quote["similar"].push_back(texts_.list(sentence.similar[rank]));
    return quote;
  }

  void add_summary(Json& holder, const Summary& summary, const std::optional<Writing>& writing) {
    holder["quotes"] = Json::array();
    for (const Sentence& sentence : selection_of(summary, writing)) {
      if (sentence.kind == SentenceKind::quote) holder["quotes"].push_back(describe_quote(sentence));
      if (sentence.kind != SentenceKind::reconstructed) continue;
      Json nearest = Json::array();
      for (const Source& source : sentence.sources) nearest.push_back(texts_.list(source.field.record));
      holder["reconstructed"].push_back({{"text", sentence.text}, {"nearest", std::move(nearest)}});
    }
    if (writing) holder["remark"] = describe(writing);
    if (!is_prose(summary)) return;
    for (const Sentence& sentence : summary) {
      Json sources = Json::array();
      for (const Source& source : sentence.sources) sources.push_back(texts_.cite(source, /*is_quote=*/false));
      holder["written"].push_back({{"text", sentence.text}, {"sources", std::move(sources)}});
    }
  }

  /// Each point has its theme, its listed record and its row; -1 where it has none. `row_of` may be empty.
  Json describe_map(std::span<const std::uint32_t> row_of) const {
    std::array<std::vector<std::int64_t>, 5> lists;
    auto& [x, y, theme, record, row] = lists;
    for (const Point& point :
         std::span(analysis_.map).first(std::min(analysis_.map.size(), room_.part_of(kMostPoints)))) {
      const Placement& placement = analysis_.placements[point.record];
      if (placement.status > Status::unplaced) continue;
      x.push_back(std::lround(kMapSide * point.x));
      y.push_back(std::lround(kMapSide * point.y));
      theme.push_back(placement.status == Status::placed ? std::int64_t{placement.theme} : -1);
      record.push_back(texts_.find(point.record));
      row.push_back(row_of.empty() ? -1 : std::int64_t{row_of[point.record]});
    }
    return {{"x", x}, {"y", y}, {"theme", theme}, {"record", record}, {"row", row}};
  }

  const Analysis& analysis_;
  const Corpus& corpus_;
  PageRoom room_;
  Shares shares_;
  PageTexts texts_;
};

}  // namespace

Json describe_question(const Analysis& analysis, const Findings& findings, const PageRoom& room) {
  return QuestionData(analysis, room).build(findings);
}

}  // namespace conspect
