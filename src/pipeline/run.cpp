#include "conspect/run.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/indices.h"
#include "base/parallel.h"
#include "pipeline/d2cs_run.h"
#include "pipeline/embedding.h"
#include "pipeline/grouping.h"
#include "pipeline/output_folder.h"
#include "pipeline/servers.h"
#include "pipeline/summarizers.h"
#include "pipeline/writing.h"
#include "summary/background.h"
#include "summary/summaries.h"
#include "themes/names.h"

namespace conspect {

namespace {

constexpr std::string_view kNothingName = "Nothing to report";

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

/// Names and summarizes the groups, and makes them the analysis's themes. Returns each group's place among those.
std::vector<std::uint32_t> describe(const Material& material, const Grouping& grouping, const Summarizer& summarizer,
                                    const SummaryOptions& options, std::optional<D2csRun>& d2cs, Analysis& analysis) {
  const auto named = std::span(grouping.groups).first(grouping.groups.size() - (grouping.ends_with_nothing ? 1 : 0));
  std::vector<Label> labels =
      name_groups(material.texts, named, material.encoders, *material.vectors, kNothingName, material.monitor);
  if (grouping.ends_with_nothing) labels.push_back({std::string(kNothingName)});
  std::vector<Digest> digests =
      summarizer.summarize(material, grouping.groups, options.words > 0 ? options.words : kThemeSummaryWords);
  if (d2cs) d2cs->polish(material, summarizer, grouping, digests);
  if (grouping.ends_with_nothing && !digests.back().summary.empty()) {
    // They all say the same, in whatever words.
    Summary& summary = digests.back().summary;
    summary.resize(1);
    summary[0].similar = {summary[0].sources[0].field.record};
    for (const Member& member : grouping.groups.back()) {
      if (member.record != summary[0].similar[0]) summary[0].similar.push_back(member.record);
    }
  }

  std::vector<std::size_t> sizes(digests.size());
  std::ranges::transform(digests, sizes.begin(), &Digest::size);
  std::vector<std::uint32_t> places(digests.size());
  std::vector<Digest> ranked;
  for (const std::uint32_t group : best_first(sizes)) {
    places[group] = ranked.size();
    analysis.themes.push_back({.id = fmt::format("t{}", ranked.size() + 1),
                               .name = std::move(labels[group].name),
                               .keywords = std::move(labels[group].keywords),
                               .size = sizes[group],
                               .summary = digests[group].summary,
                               .rankings = digests[group].rankings,
                               .sampling = digests[group].sampling});
    ranked.push_back(std::move(digests[group]));
  }
  Digest whole = summarizer.summarize_whole(material, grouping.groups, ranked,
                                            options.words > 0 ? options.words : kWholeSummaryWords);
  analysis.summary = std::move(whole.summary);
  analysis.sampling = std::move(whole.sampling);
  return places;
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
  const Texts texts(*analysis.corpus, analysis.corpus->text_columns.front(), monitor);
  Servers servers(texts, options, folder, monitor);
  if (servers.chat) expect_prose(*servers.chat, texts, options);
  std::optional<D2csRun> d2cs;
  if (options.method == GroupingMethod::d2cs)
    d2cs.emplace(texts, options, servers.chat ? &*servers.chat : nullptr, monitor);
  std::optional<VectorFile> given;
  if (!options.embedding.vectors.empty()) given.emplace(read_user_vectors(options.embedding.vectors, texts, monitor));
  Encoders encoders = open_encoders(texts, options, monitor, servers.replies.cache());
  if (d2cs) encoders = D2csRun::with_cache(encoders);
  VectorFile encoded = encode_to_file(*encoders.quick, texts.all().first(texts.ordinary()), monitor);
  VectorFile& vectors = given ? *given : encoded;

  Grouping grouping =
      d2cs ? d2cs->group(*summarizer, encoders, encoded, given ? &*given : nullptr)
           : group_texts(texts, vectors, encoders.has_student() ? encoders.precise.get() : nullptr, options, monitor);
  grouping.model.encoder = given ? EncoderIdentity{"vectors", ""} : encoders.precise->identity();
  analysis.method = {
      grouping.model.encoder.name, grouping.model.encoder.revision, {}, encoders.has_student(), options.seed};
  for (const Language& language : texts.languages().all()) analysis.method.languages.push_back(language.code());

  const Background background(texts, encoded, monitor);
  const Material material{texts, encoders, &encoded, &background, monitor};
  const std::vector<std::uint32_t> themes = describe(material, grouping, *summarizer, options.summary, d2cs, analysis);
  analysis.placements = place_records(texts, grouping, themes);
  if (servers.chat) write_analysis(*servers.chat, material, options, analysis);
  if (d2cs) d2cs->conclude(material, grouping, themes, analysis);
  if (servers.chat) servers.chat->note_usage();
  write_outputs(folder, analysis, gather_fitted(texts, grouping, vectors, themes), servers.replies, monitor);
  return analysis;
}

Analysis load_analysis(const std::filesystem::path& folder) {
  return read_analysis(folder / kDatabaseName);
}

}  // namespace conspect
