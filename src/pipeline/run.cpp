#include "conspect/run.h"

#include <algorithm>

#include "base/parallel.h"
#include "embed/caching_encoder.h"
#include "embed/ignoring_encoder.h"
#include "pipeline/d2cs_run.h"
#include "pipeline/description.h"
#include "pipeline/embedding.h"
#include "pipeline/grouping.h"
#include "pipeline/ignoring.h"
#include "pipeline/nesting.h"
#include "pipeline/output_folder.h"
#include "pipeline/pace.h"
#include "pipeline/servers.h"
#include "pipeline/summarizers.h"
#include "pipeline/writing.h"
#include "summary/background.h"

namespace conspect {

namespace {

Status status_of(Answer answer) {
  switch (answer) {
    case Answer::kBlank:
      return Status::blank;
    case Answer::kNoWords:
      return Status::no_words;
    case Answer::kNotApplicable:
      return Status::not_applicable;
    case Answer::kDontKnow:
      return Status::dont_know;
    default:
      return Status::unplaced;
  }
}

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
  std::vector<Placement> placements;
  for (std::size_t record = 0; record < texts.corpus().size(); ++record) {
    const auto text = texts.text_of(record);
    placements.push_back(text ? by_text[*text] : Placement{status_of(texts.answer_of(record))});
  }
  return placements;
}

Fitted gather_fitted(const Texts& texts, const Grouping& grouping, const VectorFile& vectors,
                     std::span<const std::uint32_t> themes) {
  Fitted fitted{.model = grouping.model, .vectors = vectors};
  for (const auto group : grouping.group_of)
    fitted.themes.push_back(group ? std::optional(themes[*group]) : std::nullopt);
  for (std::size_t record = 0; record < texts.corpus().size(); ++record) {
    fitted.rows.push_back(texts.answer_of(record) == Answer::kOrdinary ? texts.text_of(record) : std::nullopt);
  }
  return fitted;
}

}  // namespace

Analysis run(Corpus corpus, const Options& options, const std::filesystem::path& folder, const Monitor& monitor) {
  const ThreadLimit limit(options.threads);
  check_output_folder(folder);
  const std::unique_ptr<Summarizer> summarizer = make_summarizer(options, monitor);
  Analysis analysis{.corpus = std::make_shared<const Corpus>(std::move(corpus))};
  Texts texts(*analysis.corpus, analysis.corpus->text_columns.front(), monitor);
  const Monitor paced = with_overall_progress(monitor, texts, options);
  choose_ignored_words(texts, options, paced);
  Servers servers(texts, options, folder, paced);
  if (servers.chat) expect_prose(*servers.chat, texts, options);
  std::optional<D2csRun> d2cs;
  if (options.method == GroupingMethod::d2cs)
    d2cs.emplace(texts, options, servers.chat ? &*servers.chat : nullptr, paced);
  std::optional<VectorFile> given;
  if (!options.embedding.vectors.empty()) given.emplace(read_user_vectors(options.embedding.vectors, texts, paced));
  // D2CS summarizes in each round, and again to polish.
  const std::size_t summaries = guess_themes(texts, options) * (d2cs ? options.d2cs.rounds + 2 : 1) + 1;
  const Encoders encoders =
      with_cache(open_encoders(texts, options, paced, servers.replies.cache(), count_inversions(options, summaries)));
  const Encoders grouping_encoders = without_ignored_words(encoders, texts);
  VectorFile encoded = encode_to_file(*grouping_encoders.quick, texts.all().first(texts.ordinary()), paced);
  VectorFile& vectors = given ? *given : encoded;

  const Controls controls(texts, vectors);
  Grouping grouping = d2cs
                          ? d2cs->group(*summarizer, grouping_encoders, encoded, given ? &*given : nullptr)
                          : group_texts(texts, vectors, given ? nullptr : &grouping_encoders, controls, options, paced);
  grouping.model.encoder = given ? EncoderIdentity{"vectors", ""} : encoders.precise->identity();
  analysis.method = {.model = grouping.model.encoder.name,
                     .model_revision = grouping.model.encoder.revision,
                     .used_student = encoders.has_student(),
                     .seed = options.seed,
                     .ignored = texts.ignored().listed()};
  for (const Language& language : texts.languages().all()) analysis.method.languages.push_back(language.code());

  const Background background(texts, encoded, paced);
  const Material material{texts, encoders, &encoded, &background, paced};
  const Description described =
      describe_groups(material, grouping, *summarizer, options.summary, d2cs ? &*d2cs : nullptr, analysis);
  analysis.placements = place_records(texts, grouping, described.theme_of);
  const ThemeTexts themes{material, vectors, described.members, described.digests};
  add_areas(themes, options.summary, analysis);
  Fitted fitted = gather_fitted(texts, grouping, vectors, described.theme_of);
  fitted.subtheme_rules = add_subthemes(themes, controls, options, analysis);
  if (servers.chat) write_analysis(*servers.chat, material, options, analysis);
  if (d2cs) d2cs->conclude(material, grouping, described.theme_of, analysis);
  if (servers.chat) servers.chat->note_usage();
  write_outputs(folder, analysis, fitted, servers.replies, paced);
  return analysis;
}

Analysis load_analysis(const std::filesystem::path& folder) {
  return read_analysis(folder / kDatabaseName);
}

}  // namespace conspect
