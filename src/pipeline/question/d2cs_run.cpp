#include "pipeline/question/d2cs_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/indices.h"
#include "base/parallel.h"
#include "base/vector_math.h"
#include "conspect/error.h"
#include "d2cs/density.h"
#include "d2cs/drafts.h"
#include "d2cs/examiner.h"
#include "d2cs/polish.h"
#include "d2cs/settings.h"
#include "judge/embedded_judge.h"
#include "judge/llm_judge.h"
#include "metrics/labels.h"
#include "pipeline/question/summarizers.h"
#include "summary/background.h"
#include "text/display.h"
#include "themes/fit.h"

namespace conspect {

namespace {

// What each cluster gives to the model's fit, even beyond the usual sample.
constexpr std::size_t kFewestFitted = 20;

ThemeModel fit_model(const VectorFile& vectors, const Clustering& clustering) {
  Matrix sample(0, vectors.columns());
  Partition partition{.groups = clustering.clusters};
  std::vector<std::size_t> taken(clustering.clusters);
  for (std::size_t text = 0; text < vectors.rows(); ++text) {
    const std::uint32_t cluster = clustering.cluster_of[text];
    if (cluster == kNoCluster || (text >= kFitSample && taken[cluster] >= kFewestFitted)) continue;
    const Matrix vector = vectors.read(text, text + 1);
    if (dot(vector.row(0), vector.row(0)) == 0) continue;
    sample.add_row(vector.row(0));
    partition.group_of.push_back(cluster);
    ++taken[cluster];
  }
  return fit_partition(sample, partition);
}

/// The graph decides each text's theme, and the model only says how typical of it the text is.
std::vector<Place> place_as_clustered(const ThemeModel& model, const VectorFile& vectors, const Clustering& clustering,
                                      const Monitor& monitor) {
  std::vector<Place> places(vectors.rows());
  parallel_blocks(vectors.rows(), 256, [&](std::size_t begin, std::size_t end) {
    check_cancelled(monitor);
    Matrix block = vectors.read(begin, end);
    for (std::size_t text = begin; text < end; ++text) {
      const std::uint32_t cluster = clustering.cluster_of[text];
      if (cluster == kNoCluster) continue;
      const std::span<float> vector = block.row(text - begin);
      if (dot(vector, vector) > 0) model.space.centre(vector);
      places[text] = {cluster, dot(vector, model.centroids.row(cluster))};
    }
  });
  return places;
}

NearestTexts find_neighbours(std::span<const std::string_view> texts, const Material& material,
                             const D2csOptions& options, D2csResult& result) {
  const SentenceList sentences(texts, material.texts.languages(), material.monitor);
  const VectorFile vectors = encode_to_file(*material.encoders.quick, sentences.all, material.monitor);
  Bags bags(vectors, sentences.starts, material.monitor);
  result.sentences = bags.sentences();
  filter_by_density(bags, options.rare_share, options.common_share, material.monitor);
  result.filtered = result.sentences - bags.sentences();
  return energy_neighbours(bags, result.neighbours, material.monitor);
}

NearestTexts find_neighbours(const VectorFile& given, std::size_t count, const Monitor& monitor) {
  note(monitor, "--vectors has none for sentences, so D2CS takes each text as a bag of one, and filters nothing");
  return energy_neighbours(Bags::of_one(given, monitor), count, monitor);
}

/// Those that D2CS made.
std::span<const std::vector<Member>> clusters_of(const Grouping& grouping) {
  return std::span(grouping.groups).first(grouping.model.themes());
}

}  // namespace

D2csRun::D2csRun(const Texts& texts, const Options& options, Chat* chat, const Monitor& monitor)
    : texts_(texts), options_(options), chat_(chat), monitor_(monitor) {
  const D2csOptions& own = options.d2cs;
  check_options(own, chat != nullptr);
  priors_ = read_priors(texts, own, monitor);
  if (!own.label.empty()) labels_ = column_labels(texts.corpus().table, own.label, "--d2cs-label").values;
  result_.judge = !model_judges() ? "embedded" : own.judge_model.empty() ? options.llm.model : own.judge_model;
  result_.neighbours = count_neighbours(own, texts.ordinary());
  result_.prior_edges = priors_.edges.size();
  if (chat == nullptr) return;
  expect_calls();
  chat->check_model(own.refine_model, "--refine-model");
  chat->check_model(own.judge_model, "--judge-model");
}

void D2csRun::expect_calls() {
  const std::size_t guess = std::clamp<std::size_t>(std::lround(std::sqrt(texts_.ordinary()) / 2), 1, 40);
  chat_->expect("d2cs",
                estimate_calls(texts_, options_.themes > 0 ? options_.themes : guess, model_judges(), options_.d2cs));
  // For the prose, generously until the clusters are known.
  chat_->reserve((options_.themes > 0 ? options_.themes : 3 * guess) + 1);
}

std::unique_ptr<Judge> D2csRun::make_judge(const Material& material) const {
  if (model_judges()) return std::make_unique<LlmJudge>(*chat_, condensed_->texts(), options_.d2cs.judge_model);
  return std::make_unique<EmbeddedJudge>(*material.encoders.quick, *material.vectors, monitor_);
}

std::size_t D2csRun::theme_words() const {
  return words_or(options_.summary.words, kThemeSummaryWords);
}

Grouping D2csRun::group(const Summarizer& summarizer, const Encoders& encoders, const VectorFile& encoded,
                        const VectorFile* given) {
  const VectorFile& vectors = given != nullptr ? *given : encoded;
  const Divider divider(vectors, choose_resolution(options_.d2cs, texts_.ordinary()),
                        ordinary_themes_wanted(texts_, options_), monitor_);
  // Nobody reads what is chosen here, so a student's choice needs no check.
  Encoders quick = encoders;
  quick.precise = quick.quick;
  Material material{texts_, quick, &encoded, nullptr, monitor_};
  condensed_ = std::make_unique<Condensed>(material, options_.d2cs.long_text_words, chat_);
  result_.condensed = condensed_->count();
  Network network(given != nullptr ? find_neighbours(*given, result_.neighbours, monitor_)
                                   : find_neighbours(condensed_->texts(), material, options_.d2cs, result_),
                  result_.neighbours, priors_);

  const Background background(texts_, encoded, monitor_);
  material.background = &background;
  const std::unique_ptr<Judge> judge = make_judge(material);
  const Examiner examiner{material, summarizer, *judge, chat_, condensed_->texts(), vectors, priors_, options_};
  const Clustering clustering = cluster_with_feedback(std::move(network), divider, examiner, options_, result_);
  if (chat_ != nullptr) chat_->reserve(0);

  Grouping grouping{.model = fit_model(vectors, clustering)};
  grouping.places = place_as_clustered(grouping.model, vectors, clustering, monitor_);
  if (options_.place_all) open_thresholds(grouping.model, grouping.places);
  collect_groups(texts_, options_, grouping);
  return grouping;
}

void D2csRun::polish(const Material& material, const Summarizer& summarizer, const Grouping& grouping,
                     std::span<Digest> digests) {
  const auto clusters = clusters_of(grouping);
  if (chat_ == nullptr) {
    rewritten_ = polish_selections(material, summarizer, *make_judge(material), clusters, theme_words(), options_.seed,
                                   digests.first(clusters.size()));
  }
  for (const std::uint32_t record : priors_.textless) {
    const std::uint32_t cluster = result_.rounds[result_.kept_round].cluster_of[record];
    if (cluster != kNoCluster) ++digests[cluster].size;
  }
}

void D2csRun::conclude(const Material& material, const Grouping& grouping, std::span<const std::uint32_t> themes,
                       Analysis& analysis) {
  for (const std::uint32_t record : priors_.textless) {
    const std::uint32_t cluster = result_.rounds[result_.kept_round].cluster_of[record];
    if (cluster != kNoCluster) analysis.placements[record] = {Status::placed, themes[cluster]};
  }
  const auto clusters = clusters_of(grouping);
  std::vector<std::uint32_t> in_order = indices(clusters.size());
  std::ranges::sort(in_order, {}, [&](std::uint32_t cluster) { return themes[cluster]; });
  std::vector<Polishable> prose;
  for (const std::uint32_t cluster : in_order) {
    Theme& theme = analysis.themes[themes[cluster]];
    if (chat_ == nullptr) {
      result_.polish.push_back({theme.id, rewritten_[cluster]});
    } else {
      prose.push_back({theme, clusters[cluster], sample_of(clusters[cluster], condensed_->texts())});
    }
  }
  if (chat_ != nullptr)
    result_.polish = polish_prose(*chat_, options_.d2cs.judge_model, material, theme_words(), prose);

  std::vector<Summary> summaries;
  for (const std::uint32_t theme : themes.first(clusters.size())) summaries.push_back(analysis.themes[theme].summary);
  result_.verdicts =
      verdicts_of_records(texts_, try_texts(*make_judge(material), texts_, clusters, summaries, options_.seed));
  if (!labels_.empty()) {
    for (D2csRound& round : result_.rounds) round.purity = purity_of(round.cluster_of, labels_);
  }
  if (const std::size_t lost = result_.rounds[0].success.incomplete; lost > 0) {
    note(monitor_, fmt::format("In the first round, the judge left {} without a verdict; their edges were not changed",
                               counted(lost, "text")));
  }
  if (chat_ != nullptr && chat_->unasked() > 0) {
    note(monitor_,
         fmt::format("The language model was never sent {}; the measures leave out what it was not asked about",
                     counted(chat_->unasked(), "prompt")));
  }
  analysis.d2cs = std::make_shared<D2csResult>(std::move(result_));
}

}  // namespace conspect
