#include "pipeline/jobs/fidelity.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/indices.h"
#include "base/parallel.h"
#include "base/random.h"
#include "conspect/error.h"
#include "embed/lexical_encoder.h"
#include "input/questions.h"
#include "metrics/rouge.h"
#include "pipeline/models/embedding.h"
#include "pipeline/models/servers.h"
#include "pipeline/question/summarizers.h"
#include "report/writing.h"
#include "summary/vec2summ/comparison.h"
#include "summary/vec2summ/noise.h"
#include "summary/vec2summ/vec2summ.h"
#include "text/display.h"

namespace conspect {

namespace {

constexpr std::size_t kMostTexts = 10'000;
constexpr std::size_t kMostHeldOut = 500;

double mean_best_cosine(MatrixView texts, MatrixView few) {
  const Matrix cosines = dot_products(texts, few);
  double total = 0;
  for (std::size_t row = 0; row < texts.rows; ++row) total += std::ranges::max(cosines.row(row));
  return total / static_cast<double>(texts.rows);
}

/// A corpus's distinct texts in a seeded order, and the means to score summaries of them.
class Testbed {
 public:
  Testbed(const Corpus& corpus, const Options& options, const Monitor& monitor, std::size_t inversions = 0)
      : options_(options),
        monitor_(monitor),
        texts_(only_question(corpus, "evaluate"), monitor),
        servers_(corpus, options, {}, monitor),
        encoders_(std::make_shared<CachingEncoder>(
                      open_precise_encoder(texts_, options, monitor, {servers_.replies.cache()}, inversions)),
                  nullptr),
        order_(indices(texts_.size())) {
    Random(options.seed).shuffle(order_);
  }

  const Texts& texts() const { return texts_; }
  const Encoders& encoders() const { return encoders_; }

  /// As the paper cleans them.
  std::vector<std::string> cleaned(std::size_t begin, std::size_t end) const {
    std::vector<std::string> all;
    for (std::size_t at = begin; at < end; ++at) all.push_back(vec2summ::without_noise(texts_[order_[at]]));
    return all;
  }

  Matrix embed(std::span<const std::string> texts) const {
    const std::vector<std::string_view> views(texts.begin(), texts.end());
    Task task(monitor_, "Embedding", total_bytes(views));
    Matrix vectors = encoders_.precise->encode(views, task);
    normalize_rows(vectors);
    return vectors;
  }

  /// Of the first `size` texts, so that nothing is learnt from the others.
  Corpus corpus_of(std::size_t size) const {
    Corpus part{.name = texts_.corpus().name};
    part.text_columns.push_back(part.table.add_column("text"));
    for (const std::string_view text : cleaned(0, size)) {
      const std::uint32_t record = texts_.member(order_[part.size()]).record;
      part.table.add_row({&text, 1});
      part.ids.push_back(texts_.corpus().ids[record]);
      part.keys.push_back(texts_.corpus().keys[record]);
    }
    return part;
  }

  /// Of a summary of all of `source`, which has the vectors `fitted`, or a sample of them.
  FidelityTrial score(const Texts& source, const Digest& digest, MatrixView fitted, MatrixView held_out) {
    FidelityTrial trial{.texts = fitted.rows, .sampling = *digest.sampling};
    std::vector<std::string> reconstructions;
    double kept_words = 0;
    for (const Reconstruction& each : trial.sampling.reconstructions) {
      kept_words += static_cast<double>(count_words(reconstructions.emplace_back(each.text)));
    }
    double words = 0;
    for (const std::string_view text : source.all()) words += static_cast<double>(count_words(text));
    trial.compression = kept_words < words ? 1 - kept_words / words : 0;

    const Matrix reached = embed(reconstructions);
    // Draws from a small corpus differ more, and cost less.
    const std::size_t draws = std::clamp<std::size_t>(150'000 / fitted.rows, 30, 500);
    const auto measure = [&](MatrixView texts) {
      Fidelity fidelity{mean_best_cosine(texts, reached)};
      Random random(options_.seed);
      std::vector<std::uint32_t> rows = indices(fitted.rows);
      for (std::size_t draw = 0; draw < draws; ++draw) {
        check_cancelled(monitor_);
        random.shuffle(rows);
        const Matrix drawn = select_rows(fitted, std::span(rows).first(std::min(rows.size(), reached.rows())));
        fidelity.random_texts += mean_best_cosine(texts, drawn) / static_cast<double>(draws);
      }
      return fidelity;
    };
    trial.published = measure(fitted);
    if (held_out.rows > 0) trial.held_out = measure(held_out);
    if (servers_.chat) {
      trial.comparison = vec2summ::compare_with_direct(
          *servers_.chat, {.texts = source, .encoders = encoders_, .monitor = monitor_}, all_members(source),
          digest.summary, words_or(options_.summary.words, kWholeSummaryWords));
    }
    return trial;
  }

  void note_usage() const {
    if (servers_.chat) servers_.chat->note_usage();
  }

 private:
  const Options& options_;
  const Monitor& monitor_;
  Texts texts_;
  Servers servers_;
  Encoders encoders_;
  std::vector<std::uint32_t> order_;
};

Recovery recover(const Vec2SummSummarizer& summarizer, const Material& material, std::span<const std::string> unseen) {
  const std::vector<vec2summ::Inversion> inversions =
      summarizer.invert(material, std::vector<std::string_view>(unseen.begin(), unseen.end()));
  const RougeWords words({});
  Recovery recovery{.texts = unseen.size()};
  for (std::size_t index = 0; index < unseen.size(); ++index) {
    const SummaryLines truth{unseen[index]};
    const auto add = [&](Recovery::Scores& scores, const vec2summ::Hypothesis& hypothesis) {
      const auto count = static_cast<double>(unseen.size());
      scores.cosine += hypothesis.cosine / count;
      scores.token_f1 += rouge({hypothesis.text}, {&truth, 1}, words, material.monitor)[0].f1 / count;
    };
    add(recovery.first_guess, inversions[index].first);
    add(recovery.corrected, inversions[index].last);
  }
  return recovery;
}

/// The largest first, so that the cache holds what the others need.
std::vector<std::size_t> plan_sizes(std::vector<std::size_t> sizes, std::size_t available, const Monitor& monitor) {
  if (sizes.empty()) return {std::min(available, kMostTexts)};
  if (std::ranges::max(sizes) > available) {
    note(monitor, fmt::format("No trial can have more than the {} that are not held out", counted(available, "text")));
  }
  for (std::size_t& size : sizes) size = std::clamp<std::size_t>(size, 1, available);
  sort_unique(sizes);
  return {sizes.rbegin(), sizes.rend()};
}

}  // namespace

FidelityEvaluation evaluate_fidelity(const Corpus& corpus, const Options& options, const FidelityOptions& fidelity,
                                     const Monitor& monitor) {
  const ThreadLimit limit(options.threads);
  SummaryOptions own = options.summary;
  own.vec2summ.distribution = DistributionKind::mixture;  // without themes, it has one Gaussian
  const Vec2SummSummarizer summarizer(own, options.seed, monitor);
  // Each size is tried with both distributions.
  const std::size_t trials = 2 * std::max<std::size_t>(fidelity.sizes.size(), 1);
  Testbed testbed(corpus, options, monitor, trials * own.vec2summ.samples + fidelity.inversions);
  const std::size_t total = testbed.texts().size();
  FidelityEvaluation evaluation{testbed.encoders().precise->identity().name, std::min(total / 5, kMostHeldOut)};
  const std::vector<std::size_t> sizes = plan_sizes(fidelity.sizes, total - evaluation.held_out, monitor);
  const std::vector<std::string> unseen = testbed.cleaned(total - evaluation.held_out, total);
  const Matrix held_out = testbed.embed(unseen);
  const Matrix fitted = testbed.embed(testbed.cleaned(0, sizes.front()));

  for (const std::size_t size : sizes) {
    const Corpus part = testbed.corpus_of(size);
    const Texts texts(part, monitor);
    const Material material{.texts = texts, .encoders = testbed.encoders(), .monitor = monitor};
    for (const DistributionKind kind : fidelity.distributions) {
      const Digest digest = reconstruct_all(material, summarizer, kind == DistributionKind::mixture, options);
      evaluation.trials.push_back(testbed.score(texts, digest, fitted.view().row_range(0, size), held_out));
      evaluation.trials.back().distribution = kind;
    }
    if (size == sizes.front() && fidelity.inversions > 0 && !unseen.empty()) {
      evaluation.recovery =
          recover(summarizer, material, std::span(unseen).first(std::min(unseen.size(), fidelity.inversions)));
    }
  }
  std::ranges::stable_sort(evaluation.trials, {}, &FidelityTrial::texts);
  testbed.note_usage();
  return evaluation;
}

FidelityEvaluation evaluate_fidelity(const Analysis& analysis, Options options, const Monitor& monitor) {
  const ThreadLimit limit(options.threads);
  if (!analysis.sampling) {
    throw InputError("that run has no reconstructions; make it with --summarizer vec2summ, or name its input instead");
  }
  if (options.embedding.model.empty()) {
    options.embedding.model = analysis.method.model == "vectors" ? kLexicalModel : analysis.method.model;
  }
  Testbed testbed(*analysis.corpus, options, monitor);
  const Digest digest{.summary = selection_of(analysis.summary, analysis.writing), .sampling = analysis.sampling};
  const Matrix fitted = testbed.embed(testbed.cleaned(0, std::min(testbed.texts().size(), kMostTexts)));
  FidelityTrial trial = testbed.score(testbed.texts(), digest, fitted, {});
  if (analysis.sampling->components > 1) trial.distribution = DistributionKind::mixture;
  testbed.note_usage();
  return {.encoder = testbed.encoders().precise->identity().name, .trials = {std::move(trial)}};
}

}  // namespace conspect
