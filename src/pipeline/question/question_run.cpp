#include "pipeline/question/question_run.h"

#include <algorithm>

#include "base/indices.h"
#include "embed/caching_encoder.h"
#include "embed/ignoring_encoder.h"
#include "input/questions.h"
#include "pipeline/mentions/coding.h"
#include "pipeline/models/model_choice.h"
#include "pipeline/question/codebook.h"
#include "pipeline/question/d2cs_run.h"
#include "pipeline/question/description.h"
#include "pipeline/question/grouping.h"
#include "pipeline/question/ignoring.h"
#include "pipeline/question/mapping.h"
#include "pipeline/question/nesting.h"
#include "pipeline/question/pace.h"
#include "pipeline/question/records.h"
#include "pipeline/question/side_themes.h"
#include "pipeline/question/summarizers.h"
#include "pipeline/question/unit_choice.h"
#include "pipeline/question/units.h"
#include "pipeline/question/writing.h"
#include "summary/background.h"

namespace conspect {

namespace {

/// `themes` gives each group's place among the analysis's themes.
std::vector<Placement> place_records(const Texts& texts, const Grouping& grouping,
                                     std::span<const std::uint32_t> themes) {
  std::vector<Placement> by_text(texts.size());
  for (std::size_t group = 0; group < grouping.groups.size(); ++group) {
    for (const Member& member : grouping.groups[group]) {
      const float fit = member.text < texts.ordinary() ? std::clamp(grouping.places[member.text].fit, 0.0F, 1.0F) : 1;
      by_text[member.text] = {Status::placed, themes[group], fit};
    }
  }
  std::vector<Placement> placements = unplaced_records(texts);
  for (std::size_t record = 0; record < placements.size(); ++record) {
    if (const auto text = texts.text_of(record)) placements[record] = by_text[*text];
  }
  return placements;
}

void keep_model(const Grouping& grouping, std::span<const std::uint32_t> themes, const Analysis& analysis,
                Fitted& fitted) {
  fitted.model = grouping.model;
  for (const auto group : grouping.group_of)
    fitted.theme_of_row.push_back(group ? analysis.themes[themes[*group]].id : "");
  if (grouping.ends_with_nothing) fitted.theme_of_nothing = analysis.themes[themes.back()].id;
}

void code_mentions(const Material& material, const Encoders& grouping, const Options& options, Outcome& outcome) {
  Analysis& analysis = outcome.analysis;
  Fitted& fitted = outcome.fitted;
  const bool is_open = options.themes == 0 && options.unit == Unit::text && options.embedding.vectors.empty() &&
                       options.method != GroupingMethod::d2cs;
  std::vector<std::string> side_themes;
  if (is_open)
    side_themes =
        open_side_themes(material, grouping, indices(material.texts.ordinary()), options.codebook, analysis, fitted);
  fit_mentions(material, grouping, options, analysis, fitted);
  find_mentions(material, grouping, fitted, 0, analysis);
  describe_side_themes(material, side_themes, words_or(options.summary.words, kThemeSummaryWords), analysis, fitted);
  quote_sides(material, fitted, indices(all_levels(analysis).size()), analysis);
  name_neutrally(material.texts, analysis);
  mark_general_names(material.texts.languages(), analysis);
}

/// The stages, for some texts. `given` are the user's own vectors.
void analyse_texts(const Texts& texts, std::optional<VectorFile> given, const Options& options, Chat* chat,
                   const Caches& caches, const Monitor& monitor, Outcome& outcome) {
  Analysis& analysis = outcome.analysis;
  const std::unique_ptr<Summarizer> summarizer = make_summarizer(options, monitor);
  const Monitor paced = with_overall_progress(monitor, texts, options);
  if (chat != nullptr) expect_prose(*chat, texts, options);
  std::optional<D2csRun> d2cs;
  if (options.method == GroupingMethod::d2cs) d2cs.emplace(texts, options, chat, paced);
  // D2CS summarizes in each round, and again to polish.
  const std::size_t summaries = guess_themes(texts, options) * (d2cs ? options.d2cs.rounds + 2 : 1) + 1;
  const Encoders encoders =
      with_cache(open_encoders(texts, options, paced, caches, count_inversions(options, summaries)));
  const Encoders grouping_encoders = without_ignored_words(encoders, texts);
  VectorFile encoded = encode_to_file(*grouping_encoders.quick, texts.all().first(texts.ordinary()), paced);
  VectorFile& vectors = given ? *given : encoded;

  const Controls controls(texts, vectors);
  Grouping grouping = d2cs
                          ? d2cs->group(*summarizer, grouping_encoders, encoded, given ? &*given : nullptr)
                          : group_texts(texts, vectors, given ? nullptr : &grouping_encoders, controls, options, paced);
  grouping.model.encoder = given ? EncoderIdentity{"vectors", ""} : encoders.precise->identity();
  analysis.method.model = grouping.model.encoder.name;
  analysis.method.model_revision = grouping.model.encoder.revision;
  analysis.method.used_student = encoders.has_student();
  analysis.method.ignored = texts.ignored().listed();

  const Background background(texts, encoded, paced);
  const Material material{texts, encoders, &encoded, &background, paced};
  const Description described =
      describe_groups(material, grouping, *summarizer, options, d2cs ? &*d2cs : nullptr, analysis);
  analysis.placements = place_records(texts, grouping, described.theme_of);
  const ThemeTexts themes{material, vectors, described.members, described.digests};
  add_areas(themes, options.summary, analysis);
  keep_model(grouping, described.theme_of, analysis, outcome.fitted);
  outcome.fitted.subtheme_rules = add_subthemes(themes, controls, options, analysis);
  add_unused_codes(options.codebook, analysis);
  outcome.fitted.last_number = analysis.themes.size();
  code_mentions(material, grouping_encoders, options, outcome);
  analysis.map = map_texts(texts, vectors, grouping.model.space, options.seed, paced);
  if (chat != nullptr) write_analysis(*chat, material, options, analysis);
  if (d2cs) d2cs->conclude(material, grouping, described.theme_of, analysis);

  if (const TermTable* table = encoders.quick->learnt()) outcome.table = *table;
  outcome.vectors = {hash_texts(texts), std::move(vectors)};
}

}  // namespace

Outcome analyse_question(const Question& question, const std::shared_ptr<const Corpus>& whole, Options options,
                         Chat* chat, const Caches& caches, const Monitor& monitor) {
  options.codebook = codes_for(options.codebook, question);
  Outcome outcome{{.corpus = corpus_of(question, whole), .question = question, .method = {.seed = options.seed}}};
  Analysis& analysis = outcome.analysis;
  Texts texts(*analysis.corpus, monitor);
  for (const Language& language : texts.languages().all()) analysis.method.languages.push_back(language.code());
  outcome.fitted.conventions = texts.cleaner()->conventions();
  outcome.fitted.text_hashes = hash_records(texts);
  if (texts.size() == 0) {
    analysis.placements = unplaced_records(texts);
    return outcome;
  }
  if (options.embedding.url.empty() && options.embedding.vectors.empty())
    options.embedding.model = choose_model(options.embedding, texts.languages(), monitor);
  analysis.method.unit = options.unit = choose_unit(texts, options, caches, monitor);
  choose_ignored_words(texts, options, monitor);
  if (analysis.method.unit == Unit::sentence) {
    const Units units(analysis.corpus, find_clauses(texts, 0, monitor));
    Texts clauses(*units.corpus(), monitor, texts.cleaner());
    for (const std::string& phrase : texts.ignored().listed()) clauses.ignore(phrase);
    analysis.corpus = units.corpus();
    analyse_texts(clauses, std::nullopt, options, chat, caches, monitor, outcome);
    analysis = units.gather(std::move(analysis), unplaced_records(texts));
    return outcome;
  }
  std::optional<VectorFile> given;
  if (!options.embedding.vectors.empty()) {
    const auto row_of = [&](std::uint32_t record) { return question.in_whole(record); };
    given.emplace(read_user_vectors(options.embedding.vectors, whole->size(), texts, row_of, monitor));
  }
  analyse_texts(texts, std::move(given), options, chat, caches, monitor, outcome);
  return outcome;
}

}  // namespace conspect
