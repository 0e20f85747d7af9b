#include "conspect/json.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/sampling_json.h"
#include "report/d2cs_json.h"
#include "report/writing.h"
#include "text/unicode.h"

namespace conspect {

namespace {

using Json = nlohmann::ordered_json;

Json sentences(const Summary& summary, const Corpus& corpus) {
  Json all = Json::array();
  for (const Sentence& sentence : summary) {
    Json sources = Json::array();
    for (const Source& source : sentence.sources) {
      sources.push_back({{"document", corpus.ids[source.field.record]},
                         {"column", corpus.table.columns()[source.field.column]},
                         {"start", source.start},
                         {"end", source.end}});
    }
    Json similar = Json::array();
    for (const std::uint32_t record : sentence.similar) similar.push_back(corpus.ids[record]);
    all.push_back({{"text", sentence.text},
                   {"kind", name_of(sentence.kind)},
                   {"similar", sentence.similar.size()},
                   {"sources", std::move(sources)},
                   {"similar_documents", std::move(similar)}});
  }
  return all;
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

Json describe(const Theme& theme, const Corpus& corpus) {
  Json json{{"id", theme.id},
            {"level", name_of(theme.level)},
            {"parent", theme.parent.empty() ? Json() : Json(theme.parent)},
            {"name", theme.name},
            {"keywords", theme.keywords},
            {"size", theme.size},
            {"stability", theme.stability ? Json(std::round(100.0 * *theme.stability) / 100) : Json()},
            {"weak", theme.is_weak},
            {"summary", sentences(theme.summary, corpus)}};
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

}  // namespace

std::string to_json(const Analysis& analysis) {
  const Corpus& corpus = *analysis.corpus;
  const Counts counts = count_records(analysis);
  Json reasons = Json::object();
  for (const auto& [status, records] : counts.reasons) reasons[std::string(name_of(status))] = records;
  Json themes = Json::array();
  for (const Theme* theme : all_levels(analysis)) themes.push_back(describe(*theme, corpus));
  const Method& method = analysis.method;
  Json result{{"format", 1},
              {"documents",
               {{"total", counts.total},
                {"placed", counts.placed},
                {"unplaced", counts.unplaced},
                {"set_aside", counts.set_aside}}},
              {"set_aside", reasons},
              {"text_column", corpus.table.columns()[corpus.text_columns[0]]},
              {"method",
               {{"model", method.model},
                {"model_revision", method.model_revision},
                {"student", method.used_student},
                {"languages", method.languages},
                {"ignored", method.ignored},
                {"seed", method.seed}}},
              {"verdict", analysis.has_clear_themes ? "themes" : "no clear themes"},
              {"summary", sentences(analysis.summary, corpus)},
              {"themes", std::move(themes)}};
  if (!method.llm.empty()) result["method"]["llm"] = method.llm;
  add_prose(result, analysis.writing, corpus);
  add_sampling(result, analysis.sampling);
  if (analysis.d2cs) result["d2cs"] = describe_d2cs(analysis, *analysis.d2cs);
  return dump(result, 1) + '\n';
}

std::string to_json(const Theme& theme, const Corpus& corpus) {
  return dump(describe(theme, corpus), -1);
}

std::string to_json(const GroupSummary& summary, const Corpus& corpus) {
  std::string joined;
  for (const Sentence& sentence : summary.summary) joined += (joined.empty() ? "" : " ") + printable(sentence.text);
  Json json{{"group", summary.group},
            {"records", summary.records},
            {"set_aside", summary.set_aside},
            {"summary", joined},
            {"sentences", sentences(summary.summary, corpus)}};
  add_prose(json, summary.writing, corpus);
  add_sampling(json, summary.sampling);
  return dump(with_rankings(std::move(json), summary.rankings), -1);
}

}  // namespace conspect
