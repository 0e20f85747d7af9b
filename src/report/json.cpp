#include "conspect/json.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/sampling_json.h"
#include "report/d2cs_json.h"
#include "report/report.h"
#include "report/shares.h"
#include "report/writing.h"
#include "text/unicode.h"

namespace conspect {

namespace {

using Json = nlohmann::ordered_json;

Json describe(const Source& source, const Corpus& corpus) {
  return {{"document", corpus.ids[source.field.record]},
          {"column", corpus.table.columns()[source.field.column]},
          {"start", source.start},
          {"end", source.end}};
}

Json describe(const Sentence& sentence, const Corpus& corpus) {
  Json sources = Json::array();
  for (const Source& source : sentence.sources) sources.push_back(describe(source, corpus));
  Json similar = Json::array();
  for (const std::uint32_t record : sentence.similar) similar.push_back(corpus.ids[record]);
  return {{"text", sentence.text},
          {"kind", name_of(sentence.kind)},
          {"similar", sentence.similar.size()},
          {"sources", std::move(sources)},
          {"similar_documents", std::move(similar)}};
}

Json sentences(const Summary& summary, const Corpus& corpus) {
  Json all = Json::array();
  for (const Sentence& sentence : summary) all.push_back(describe(sentence, corpus));
  return all;
}

/// Sums of weights lose their last bits, which depend on the order of the rows.
double rounded(double value) {
  return std::round(value * 1e6) / 1e6;
}

Json describe(const Count& count, const Shares& shares) {
  const auto share = [](double part, double whole) { return whole > 0 ? Json(rounded(part / whole)) : Json(); };
  const Count& base = shares.base();
  Json json{{"count", count.raw},
            {"base", base.raw},
            {"share", share(static_cast<double>(count.raw), static_cast<double>(base.raw))}};
  if (shares.is_weighted())
    json["weighted"] = {{"count", rounded(count.weighted)},
                        {"base", rounded(base.weighted)},
                        {"share", share(count.weighted, base.weighted)}};
  return json;
}

Json entries(const Ranking& ranking, const std::string& key) {
  Json all = Json::array();
  for (const Ranking::Entry& entry : ranking.best) all.push_back({{key, entry.name}, {"score", entry.score}});
  return all;
}

Json with_rankings(Json json, const std::optional<Rankings>& rankings) {
  if (!rankings) return json;
  const auto& [topics, terms, documents] = *rankings;
  json["rankings"] = {{"topics", entries(topics, "label")},
                      {"terms", entries(terms, "term")},
                      {"documents", entries(documents, "document")},
                      {"totals", {{"topics", topics.total}, {"terms", terms.total}, {"documents", documents.total}}}};
  return json;
}

void add_prose(Json& json, const std::optional<Writing>& writing, const Corpus& corpus) {
  if (!writing) return;
  json["prose"] = {{"lost", writing->lost.empty() ? Json() : Json(writing->lost)},
                   {"dropped", writing->dropped},
                   {"selection", sentences(writing->selection, corpus)}};
  if (!writing->phrase_name.empty()) json["prose"]["phrase_name"] = writing->phrase_name;
}

void add_sampling(Json& json, const std::optional<Sampling>& sampling) {
  if (sampling) json["vec2summ"] = Json::parse(sampling_to_json(*sampling, /*with_projection=*/false));
}

Json describe(const Theme& theme, const Analysis& analysis, const Shares& shares) {
  const Corpus& corpus = *analysis.corpus;
  const Reach& reach = shares.of(theme);
  const auto side = [&](const std::optional<Sentence>& quote) { return quote ? describe(*quote, corpus) : Json(); };
  Json json{
      {"id", theme.id},
      {"level", name_of(theme.level)},
      {"parent", theme.parent.empty() ? Json() : Json(theme.parent)},
      {"name", theme.name},
      {"keywords", theme.keywords},
      {"size", theme.size},
      {"stability", theme.stability ? Json(std::round(100.0 * *theme.stability) / 100) : Json()},
      {"weak", theme.is_weak},
      {"new", theme.is_new},
      {"given", theme.is_given},
      {"mentioned", describe(reach.mention, shares)},
      {"main", describe(reach.main, shares)},
      {"tone",
       {{"positive", reach.positive}, {"negative", reach.negative}, {"both", reach.mixed}, {"unclear", reach.unclear}}},
      {"divided", reach.is_divided()},
      {"sides", {{"positive", side(theme.positive)}, {"negative", side(theme.negative)}}},
      {"summary", sentences(theme.summary, corpus)}};
  if (!analysis.question.id.empty()) json["question"] = analysis.question.id;
  if (!theme.description.empty()) json["description"] = theme.description;
  if (theme.writing) json["name_kind"] = has_written_name(theme) ? "written" : "phrase";
  add_prose(json, theme.writing, corpus);
  add_sampling(json, theme.sampling);
  return with_rankings(std::move(json), theme.rankings);
}

/// JSON allows the controls from U+007F to U+009F and direction overrides as they are, but a terminal obeys them.
std::string dump(const Json& json, int indent) {
  const std::string plain = json.dump(indent);
  std::string safe;
  for (std::size_t at = 0; at < plain.size();) {
    const char32_t character = next_character(plain, at);
    if ((character >= 0x7F && character <= 0x9F) || overrides_direction(character)) {
      safe += fmt::format("\\u{:04x}", static_cast<unsigned>(character));
    } else {
      append_character(safe, character);
    }
  }
  return safe;
}

Json describe(const Counts& counts) {
  Json reasons = Json::object();
  for (const auto& [status, records] : counts.reasons) reasons[std::string(name_of(status))] = records;
  return {{"documents",
           {{"total", counts.total},
            {"placed", counts.placed},
            {"unplaced", counts.unplaced},
            {"set_aside", counts.set_aside}}},
          {"set_aside", reasons}};
}

Json describe(const Method& method) {
  Json json{{"model", method.model},
            {"model_revision", method.model_revision},
            {"student", method.used_student},
            {"languages", method.languages},
            {"ignored", method.ignored},
            {"unit", name_of(method.unit)},
            {"seed", method.seed}};
  if (!method.llm.empty()) json["llm"] = method.llm;
  return json;
}

Json describe_alerts(const Analysis& analysis) {
  Json found = Json::array();
  for (const Alert& alert : analysis.alerts) {
    found.push_back({{"concern", alert.concern},
                     {"closeness", std::round(100.0 * alert.closeness) / 100},
                     {"text", analysis.corpus->text(alert.source)},
                     {"kind", "quote"},
                     {"sources", Json::array({describe(alert.source, *analysis.corpus)})}});
  }
  return {{"note", kAlertsNotice}, {"concerns", analysis.method.watched}, {"found", std::move(found)}};
}

/// All but its themes, which go into `themes`.
Json describe(const Analysis& analysis, Json& themes) {
  const Corpus& corpus = *analysis.corpus;
  const Shares shares(analysis);
  for (const Theme* theme : all_levels(analysis)) themes.push_back(describe(*theme, analysis, shares));
  Json json = describe(count_records(analysis));
  json.update({{"text_column", corpus.table.columns()[corpus.text_columns[0]]},
               {"counted", fmt::format("{}s", shares.noun())},
               {"no_theme", describe(shares.none(), shares)},
               {"method", describe(analysis.method)},
               {"verdict", analysis.has_clear_themes ? "themes" : "no clear themes"},
               {"summary", sentences(analysis.summary, corpus)},
               {"watch", describe_alerts(analysis)}});
  if (const std::optional<News>& news = analysis.news)
    json["news"] = {{"batch", news->batch},
                    {"records", corpus.size() - news->first_record},
                    {"summary", sentences(news->summary, corpus)}};
  add_prose(json, analysis.writing, corpus);
  add_sampling(json, analysis.sampling);
  if (analysis.d2cs) json["d2cs"] = describe_d2cs(analysis, *analysis.d2cs);
  return json;
}

}  // namespace

std::string to_json(const Study& study) {
  Json result{{"format", 1}};
  Json themes = Json::array();
  if (study.questions.size() == 1) {
    result.update(describe(study.questions[0], themes));
  } else {
    result.update(describe(count_records(study)));
    result["summary"] = Json::array();
    for (const Analysis& analysis : study.questions) {
      Json question{{"id", analysis.question.id}, {"name", analysis.question.name}};
      question.update(describe(analysis, themes));
      for (const Json& sentence : question["summary"])
        result["summary"].emplace_back(sentence)["question"] = analysis.question.id;
      result["questions"].push_back(std::move(question));
    }
  }
  if (!study.corpus->conditions.empty()) result["where"] = study.corpus->conditions;
  if (!study.history.empty()) result["history"] = study.history;
  result["themes"] = std::move(themes);
  return dump(result, 1) + '\n';
}

std::string to_json_lines(const Study& study) {
  std::string lines;
  for (const Analysis& analysis : study.questions) {
    const Shares shares(analysis);
    for (const Theme* theme : all_levels(analysis)) lines += dump(describe(*theme, analysis, shares), -1) + '\n';
  }
  return lines;
}

std::string to_json(const GroupSummary& summary, const Corpus& corpus) {
  std::string joined;
  for (const Sentence& sentence : summary.summary) joined += (joined.empty() ? "" : " ") + printable(sentence.text);
  Json json{{"group", summary.group},
            {"records", summary.records},
            {"set_aside", summary.set_aside},
            {"summary", joined},
            {"sentences", sentences(summary.summary, corpus)}};
  if (!summary.question.empty()) json["question"] = summary.question;
  add_prose(json, summary.writing, corpus);
  add_sampling(json, summary.sampling);
  return dump(with_rankings(std::move(json), summary.rankings), -1);
}

}  // namespace conspect
