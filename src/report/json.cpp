#include "report/json.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/labels.h"
#include "analysis/sampling_json.h"
#include "base/corpus.h"
#include "base/rounding.h"
#include "report/d2cs_json.h"
#include "report/findings_json.h"
#include "report/json_text.h"
#include "report/masked_study.h"
#include "report/report.h"
#include "report/shares.h"
#include "report/writing.h"
#include "summary/tedes/rankings.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

using Json = nlohmann::ordered_json;

/// The corpus that is shown; and if that is masked, the one that was read, which offsets refer to.
struct Origin {
  const Corpus& corpus;
  const Corpus* read = nullptr;
  const Masker* masker = nullptr;

  Source locate(const Source& source) const { return read != nullptr ? as_read(source, *read, *masker) : source; }
};

Json describe(const Source& shown, const Origin& origin) {
  const Source source = origin.locate(shown);
  return {{"document", origin.corpus.ids[source.field.record]},
          {"column", origin.corpus.table.columns()[source.field.column]},
          {"start", source.start},
          {"end", source.end}};
}

void flag_if_masked(Json& quote, const Source& source, const Origin& origin) {
  if (origin.read != nullptr && quote["text"] != origin.read->text(origin.locate(source))) quote["masked"] = true;
}

Json describe(const Sentence& sentence, const Origin& origin) {
  Json sources = Json::array();
  for (const Source& source : sentence.sources) sources.push_back(describe(source, origin));
  Json similar = Json::array();
  for (const std::uint32_t record : sentence.similar) similar.push_back(origin.corpus.ids[record]);
  Json json{{"text", sentence.text},
            {"kind", name_of(sentence.kind)},
            {"similar", sentence.similar.size()},
            {"sources", std::move(sources)},
            {"similar_documents", std::move(similar)}};
  if (sentence.kind == SentenceKind::quote) flag_if_masked(json, sentence.sources[0], origin);
  return json;
}

Json sentences(const Summary& summary, const Origin& origin) {
  Json all = Json::array();
  for (const Sentence& sentence : summary) all.push_back(describe(sentence, origin));
  return all;
}

Json describe(const Count& count, const Shares& shares) {
  return describe_fraction({count, shares.base()}, shares.is_weighted());
}

Json entries(const Ranking& ranking, const std::string& key) {
  Json all = Json::array();
  for (const Ranking::Entry& entry : ranking.best) all.push_back({{key, entry.name}, {"score", entry.score}});
  return all;
}

Json with_rankings(Json json, const std::shared_ptr<const Rankings>& rankings) {
  if (!rankings) return json;
  const auto& [topics, terms, documents] = *rankings;
  json["rankings"] = {{"topics", entries(topics, "label")},
                      {"terms", entries(terms, "term")},
                      {"documents", entries(documents, "document")},
                      {"totals", {{"topics", topics.total}, {"terms", terms.total}, {"documents", documents.total}}}};
  return json;
}

void add_prose(Json& json, const std::optional<Writing>& writing, const Origin& origin) {
  if (!writing) return;
  json["prose"] = {{"lost", writing->lost.empty() ? Json() : Json(writing->lost)},
                   {"dropped", writing->dropped},
                   {"selection", sentences(writing->selection, origin)}};
  if (!writing->phrase_name.empty()) json["prose"]["phrase_name"] = writing->phrase_name;
}

void add_sampling(Json& json, const std::shared_ptr<const Sampling>& sampling) {
  if (sampling) json["vec2summ"] = Json::parse(sampling_to_json(*sampling, /*with_projection=*/false));
}

Json describe(const Theme& theme, const Analysis& analysis, const Shares& shares, const Origin& origin) {
  const Reach& reach = shares.of(theme);
  const auto side = [&](const std::optional<Sentence>& quote) { return quote ? describe(*quote, origin) : Json(); };
  Json json{
      {"id", theme.id},
      {"level", name_of(theme.level)},
      {"parent", theme.parent.empty() ? Json() : Json(theme.parent)},
      {"name", theme.name},
      {"keywords", theme.keywords},
      {"size", theme.size},
      {"stability", theme.stability ? Json(round_to(*theme.stability, 2)) : Json()},
      {"weak", theme.is_weak},
      {"new", theme.is_new},
      {"given", theme.is_given},
      {"mentioned", describe(reach.mention, shares)},
      {"main", describe(reach.main, shares)},
      {"tone",
       {{"positive", reach.positive}, {"negative", reach.negative}, {"both", reach.mixed}, {"unclear", reach.unclear}}},
      {"divided", reach.is_divided()},
      {"sides", {{"positive", side(theme.positive)}, {"negative", side(theme.negative)}}},
      {"summary", sentences(theme.summary, origin)}};
  if (!analysis.question.id.empty()) json["question"] = analysis.question.id;
  if (!theme.description.empty()) json["description"] = theme.description;
  if (theme.writing) json["name_kind"] = has_written_name(theme) ? "written" : "phrase";
  add_prose(json, theme.writing, origin);
  add_sampling(json, theme.sampling);
  return with_rankings(std::move(json), theme.rankings);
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

Json describe_alerts(const Analysis& analysis, const Origin& origin) {
  Json found = Json::array();
  for (const Alert& alert : analysis.alerts) {
    const std::string text = origin.read != nullptr ? (*origin.masker)(origin.read->text(origin.locate(alert.source)))
                                                    : std::string(origin.corpus.text(alert.source));
    found.push_back({{"concern", alert.concern},
                     {"closeness", round_to(alert.closeness, 2)},
                     {"text", text},
                     {"kind", "quote"},
                     {"sources", Json::array({describe(alert.source, origin)})}});
    flag_if_masked(found.back(), alert.source, origin);
  }
  return {{"note", kAlertsNotice}, {"concerns", analysis.method.watched}, {"found", std::move(found)}};
}

/// All but its themes, which go into `themes`.
Json describe(const Study& study, const Analysis& analysis, const Origin& origin, Json& themes) {
  const Corpus& corpus = *analysis.corpus;
  const Shares shares(analysis);
  for (const Theme* theme : all_levels(analysis)) themes.push_back(describe(*theme, analysis, shares, origin));
  Json json = describe(count_records(analysis));
  json.update({{"text_column", corpus.table.columns()[corpus.text_columns[0]]},
               {"counted", fmt::format("{}s", shares.noun())},
               {"no_theme", describe(shares.none(), shares)},
               {"method", describe(analysis.method)},
               {"verdict", analysis.has_clear_themes ? "themes" : "no clear themes"},
               {"summary", sentences(analysis.summary, origin)},
               {"watch", describe_alerts(analysis, origin)}});
  if (const std::optional<News>& news = analysis.news)
    json["news"] = {{"batch", news->batch},
                    {"records", corpus.size() - news->first_record},
                    {"summary", sentences(news->summary, origin)}};
  json.update(describe_findings(Findings(study, analysis), analysis));
  add_prose(json, analysis.writing, origin);
  add_sampling(json, analysis.sampling);
  if (analysis.d2cs) json["d2cs"] = describe_d2cs(analysis, *analysis.d2cs);
  return json;
}

/// A study as it is shown.
class Shown {
 public:
  explicit Shown(const Study& study) : read_(study), masker_(study.output) {
    if (study.output.redact) masked_ = masked(study);
  }

  const Study& study() const { return masked_ ? *masked_ : read_; }
  Origin origin(const Analysis& analysis) const {
    if (!masked_) return {*analysis.corpus};
    return {*analysis.corpus, read_.questions[&analysis - masked_->questions.data()].corpus.get(), &masker_};
  }

 private:
  const Study& read_;
  Masker masker_;
  std::optional<Study> masked_;
};

}  // namespace

/// JSON allows the controls from U+007F to U+009F and direction overrides as they are, but a terminal obeys them.
std::string dump(const Json& json, int indent) {
  const std::string plain = json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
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

std::string to_json(const Study& study) {
  const Shown shown(study);
  const Study& safe = shown.study();
  Json result{{"format", 1}};
  Json themes = Json::array();
  if (safe.questions.size() == 1) {
    result.update(describe(safe, safe.questions[0], shown.origin(safe.questions[0]), themes));
  } else {
    result.update(describe(count_records(safe)));
    result["summary"] = Json::array();
    for (const Analysis& analysis : safe.questions) {
      Json question{{"id", analysis.question.id}, {"name", analysis.question.name}};
      question.update(describe(safe, analysis, shown.origin(analysis), themes));
      for (const Json& sentence : question["summary"])
        result["summary"].emplace_back(sentence)["question"] = analysis.question.id;
      result["questions"].push_back(std::move(question));
    }
  }
  if (!safe.corpus->conditions.empty()) result["where"] = safe.corpus->conditions;
  if (!safe.history.empty()) result["history"] = safe.history;
  if (study.output.redact) result["masking"] = kMaskingNotice;
  result["themes"] = std::move(themes);
  return dump(result, 1) + '\n';
}

std::string to_json_lines(const Study& study) {
  const Shown shown(study);
  std::string lines;
  for (const Analysis& analysis : shown.study().questions) {
    const Shares shares(analysis);
    for (const Theme* theme : all_levels(analysis))
      lines += dump(describe(*theme, analysis, shares, shown.origin(analysis)), -1) + '\n';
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
            {"sentences", sentences(summary.summary, {corpus})}};
  if (!summary.question.empty()) json["question"] = summary.question;
  add_prose(json, summary.writing, {corpus});
  add_sampling(json, summary.sampling);
  return dump(with_rankings(std::move(json), summary.rankings), -1);
}

}  // namespace conspect
