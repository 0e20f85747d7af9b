#include <algorithm>

#include "base/corpus.h"
#include "conspect/error.h"
#include "d2cs/result.h"
#include "store/values.h"

namespace conspect {

namespace {

void require(bool holds, const char* what) {
  if (!holds) throw Error(std::string(what) + " is out of bounds");
}

void check(const Source& source, const Corpus& corpus) {
  require(source.field.record < corpus.size() && source.field.column < corpus.table.columns().size() &&
              source.start <= source.end && source.end <= corpus.text(source.field).size(),
          "a span of a text");
}

void check(const Sentence& sentence, const Corpus& corpus) {
  require(!sentence.sources.empty() && sentence.kind <= SentenceKind::reconstructed, "a sentence");
  for (const Source& source : sentence.sources) check(source, corpus);
  for (const std::uint32_t record : sentence.similar) require(record < corpus.size(), "a similar record");
}

void check(const Summary& summary, const std::optional<Writing>& writing, const Corpus& corpus) {
  for (const Sentence& sentence : summary) check(sentence, corpus);
  if (writing) check(writing->selection, std::nullopt, corpus);
}

void check(const D2csResult& result, std::size_t records) {
  require(result.kept_round < result.rounds.size() && result.verdicts.size() == records, "D2CS's result");
  for (const D2csRound& round : result.rounds) require(round.cluster_of.size() == records, "a round of D2CS");
  for (const auto& verdict : result.verdicts) require(!verdict || verdict->outsider < records, "a verdict of D2CS");
}

void check(const Analysis& analysis) {
  const Corpus& corpus = *analysis.corpus;
  require(analysis.placements.size() == corpus.size() && !analysis.method.languages.empty(), "a question's size");
  check(analysis.summary, analysis.writing, corpus);
  for (const Theme* theme : all_levels(analysis)) {
    check(theme->summary, theme->writing, corpus);
    for (const std::optional<Sentence>& side : {theme->positive, theme->negative}) {
      if (side) check(*side, corpus);
    }
  }
  for (const Mention& mention : analysis.mentions) check(mention.source, corpus);
  for (const Alert& alert : analysis.alerts) check(alert.source, corpus);
  for (const Point& point : analysis.map) require(point.record < corpus.size(), "a point of the map");
  if (analysis.news) check(analysis.news->summary, std::nullopt, corpus);
  if (analysis.d2cs) check(*analysis.d2cs, corpus.size());
}

bool has_shape(const Matrix& matrix, std::size_t rows, std::size_t columns) {
  return matrix.rows() == rows && (rows == 0 || matrix.columns() == columns);
}

void check(const MentionModel& model) {
  const SecondThemeModel& themes = model.themes;
  require(themes.typical_fit > 0 && has_shape(themes.centroids, themes.centroids.rows(), themes.mean.size()),
          "the model of mentions");
  for (const Concern& concern : model.watch.concerns) {
    const std::size_t width = concern.direction.size();
    require(has_shape(concern.examples, concern.examples.rows(), width) &&
                has_shape(model.watch.harmless, model.watch.harmless.rows(), width) &&
                concern.cues.size() == concern.cue_weights.size(),
            "the watch list");
  }
}

void check(const Fitted& fitted, const Analysis& analysis) {
  const ThemeModel& model = fitted.model;
  const std::size_t width = model.space.mean.size();
  require(
      has_shape(model.space.projection, model.space.projection.rows(), width) &&
          has_shape(model.weights, model.broad_themes(), model.space.projection.rows()) &&
          has_shape(model.centroids, model.themes(), width) && has_shape(model.cores, model.broad_themes(), width) &&
          has_shape(model.strays, model.strays.rows(), width) && model.core_thresholds.size() == model.broad_themes() &&
          model.broad_themes() <= model.themes() && fitted.theme_of_row.size() == model.themes() &&
          has_shape(fitted.subtheme_rules, analysis.subthemes.size(), width + 1),
      "the model");
  check(fitted.mentions);
  for (const Fork& fork : fitted.forks)
    require(!fork.branches.empty() && has_shape(fork.rules, fork.branches.size(), width + 1), "a split");
  for (const auto& [hash, record] : fitted.corrected) require(record < analysis.placements.size(), "an edited record");
  for (const Source& source : fitted.hidden) check(source, *analysis.corpus);
}

}  // namespace

void check_bounds(const Project& project) {
  for (std::size_t question = 0; question < project.fitted.size(); ++question) {
    check(project.study.questions[question]);
    check(project.fitted[question], project.study.questions[question]);
  }
}

}  // namespace conspect
