#include "report/matches.h"

#include <nlohmann/json.hpp>

#include "base/corpus.h"
#include "base/rounding.h"
#include "report/json_text.h"
#include "report/masked_study.h"

namespace conspect {

namespace {

using Json = nlohmann::ordered_json;

/// Writes one question's matches.
struct MatchWriter {
  const Analysis& shown;
  const Corpus& original;
  const Masker& masker;

  Json quote(const Source& source) const {
    const Source read = as_read(source, original, masker);
    const Json place{{"document", shown.corpus->ids[source.field.record]},
                     {"column", shown.corpus->table.columns()[source.field.column]},
                     {"start", read.start},
                     {"end", read.end}};
    Json json{{"text", masker(original.text(read))}, {"kind", "quote"}, {"sources", Json::array({place})}};
    if (json["text"] != original.text(read)) json["masked"] = true;
    return json;
  }

  Json with_question(Json json) const {
    if (!shown.question.id.empty()) json["question"] = shown.question.id;
    return json;
  }

  void add(const Matches& matches, std::size_t limit, Json& json) const {
    const auto id = [&](std::optional<std::uint32_t> theme) { return theme ? Json(shown.themes[*theme].id) : Json(); };
    json["count"] = json["count"].get<std::size_t>() + matches.hits.size();
    json["base"] = json["base"].get<std::size_t>() + count_records(shown).base();
    for (const Sentence& sentence : matches.summary)
      json["summary"].emplace_back(with_question(quote(sentence.sources[0])))["similar"] = sentence.similar.size();
    for (const auto& [theme, hits] : matches.spread)
      json["themes"].push_back(
          with_question({{"id", id(theme)}, {"name", theme ? shown.themes[*theme].name : "unplaced"}, {"hits", hits}}));
    for (const Hit& hit : std::span(matches.hits).first(std::min(matches.hits.size(), limit))) {
      json["hits"]
          .emplace_back(with_question(quote(hit.passage)))
          .update(
              {{"theme_id", id(hit.theme)}, {"closeness", round_to(hit.closeness, 2)}, {"has_words", hit.has_words}});
    }
  }
};

}  // namespace

SearchResult masked(const SearchResult& result) {
  // The matches go through the masking as parts of the study.
  SearchResult shown = result;
  for (std::size_t question = 0; question < shown.matches.size(); ++question) {
    Analysis& analysis = shown.study.questions[question];
    analysis.summary = shown.matches[question].summary;
    analysis.alerts.clear();
    for (const Hit& hit : shown.matches[question].hits) analysis.alerts.push_back({hit.passage});
  }
  shown.study = masked(shown.study);
  for (std::size_t question = 0; question < shown.matches.size(); ++question) {
    const Analysis& analysis = shown.study.questions[question];
    shown.matches[question].summary = analysis.summary;
    for (std::size_t index = 0; index < analysis.alerts.size(); ++index)
      shown.matches[question].hits[index].passage = analysis.alerts[index].source;
  }
  return shown;
}

std::string to_json(const SearchResult& result, std::size_t limit) {
  const SearchResult shown = masked(result);
  const Masker masker(result.study.output);
  Json json{{"count", 0}, {"base", 0}, {"summary", Json::array()}, {"themes", Json::array()}, {"hits", Json::array()}};
  for (std::size_t question = 0; question < shown.matches.size(); ++question)
    MatchWriter{shown.study.questions[question], *result.study.questions[question].corpus, masker}.add(
        shown.matches[question], limit, json);
  if (json["count"] == 0) json["verdict"] = "nothing relevant";
  return dump(json, -1);
}

void write_placements(const Study& study, const Sink& sink) {
  for_each_answer(masked(study), [&](const Analysis& analysis, std::uint32_t record) {
    const Placement& placement = analysis.placements[record];
    Json json{{"id", analysis.corpus->ids[record]},
              {"theme_id", nullptr},
              {"theme", nullptr},
              {"fit", nullptr},
              {"note", note_of(placement)}};
    if (placement.status == Status::placed) {
      const Theme& theme = analysis.themes[placement.theme];
      json.update({{"theme_id", theme.id}, {"theme", theme.name}, {"fit", round_to(placement.fit, 2)}});
    }
    if (study.questions.size() > 1) json["question"] = analysis.question.name;
    sink(dump(json, -1) + '\n');
  });
}

}  // namespace conspect
