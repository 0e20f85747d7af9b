#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace conspect {

/// Who says how well a text fits a summary.
enum class JudgeKind {
  /// The language model if there is one, else `embedded`.
  automatic,
  /// The cosine of their vectors.
  embedded,
  llm,
};

/// The parameters of D2CS (Ashkenazi and others, 2025).
struct D2csOptions {
  /// The k of the k-nearest graph; 0 takes 10, or fewer in a small corpus.
  std::size_t neighbours = 0;
  /// Leiden's; higher values give more clusters. 0 takes 1, or up to 3 in a large corpus.
  double resolution = 0;
  /// A round multiplies an edge's weight by 1 + lambda or 1 - lambda.
  double lambda = 0.5;
  /// At most; 1 gives no feedback.
  std::size_t rounds = 4;
  /// The shares of all sentences, of the lowest and of the highest density, that the distance ignores.
  double rare_share = 0.075;
  double common_share = 0.075;
  /// A text of more words is condensed.
  std::size_t long_text_words = 300;
  /// A table of prior edges between ids, and columns whose shared values link records.
  std::filesystem::path edges;
  std::vector<std::string> link_by;
  JudgeKind judge = JudgeKind::automatic;
  /// Empty for the model that drafts.
  std::string refine_model;
  std::string judge_model;
  /// A column of true labels. It serves only to measure each round's purity.
  std::string label;
};

/// How well a text, and a random text of another cluster, fit the summary of the first one's cluster.
struct Verdict {
  /// Nothing where the call failed.
  std::optional<float> own;
  std::optional<float> other;
  /// The other text's record.
  std::uint32_t outsider = 0;

  bool is_complete() const { return own && other; }
  bool passes() const { return own && other && *own > *other; }
  bool operator==(const Verdict&) const = default;
};

/// Verdicts, counted in records.
struct SuccessRate {
  std::size_t judged = 0;
  std::size_t passed = 0;
  std::size_t tied = 0;
  /// Those that a failed call left without a score.
  std::size_t incomplete = 0;
  /// By the paper's equation 1, in which a tie passes; a failed call scores 0, as in the authors' code.
  std::size_t passed_as_published = 0;

  void count(const Verdict& verdict);
  /// Nothing if no text was judged.
  std::optional<double> strict() const;
  std::optional<double> published() const;
  bool operator==(const SuccessRate&) const = default;
};

inline constexpr std::array<std::string_view, 4> kRatingNames{"relevance", "coherence", "consistency", "fluency"};
/// A language model's marks from 1 to 5, divided by 5, in the order of `kRatingNames`.
using Ratings = std::array<std::optional<double>, kRatingNames.size()>;

inline constexpr std::uint32_t kNoCluster = UINT32_MAX;

/// One clustering, and its measures.
struct D2csRound {
  /// By record: its cluster, or `kNoCluster`.
  std::vector<std::uint32_t> cluster_of;
  std::size_t clusters = 0;
  SuccessRate success;
  double silhouette = 0;
  /// The entropy of the clusters' sizes over the most that it could be, and the largest cluster's share.
  double balance = 0;
  double largest_share = 0;
  /// The average maximal Jaccard index with a second run of Leiden, from another seed.
  double amji = 0;
  std::optional<double> purity;
  /// The mean over the clusters.
  Ratings ratings;

  bool operator==(const D2csRound&) const = default;
};

/// Why the rounds ended.
enum class D2csStop { unchanged, not_improved, last_round, nothing_judged };

/// What polishing did for one theme.
struct Polish {
  /// The theme's id.
  std::string theme;
  bool rewritten = false;
  /// Of the summary that was kept.
  Ratings ratings;

  bool operator==(const Polish&) const = default;
};

/// What D2CS adds to an analysis.
struct D2csResult {
  /// "embedded", or a language model's name.
  std::string judge;
  std::size_t neighbours = 0;
  /// Distinct texts that were condensed; sentences in the bags, and those of them that the filter took out.
  std::size_t condensed = 0;
  std::size_t sentences = 0;
  std::size_t filtered = 0;
  std::size_t prior_edges = 0;
  std::vector<D2csRound> rounds;
  /// The index of the round that gave the themes.
  std::size_t kept_round = 0;
  D2csStop stop = D2csStop::last_round;
  std::vector<Polish> polish;
  /// By record, against its theme's final summary: the edges of the star graph.
  std::vector<std::optional<Verdict>> verdicts;

  bool operator==(const D2csResult&) const = default;
};

/// The word that the outputs use.
std::string_view name_of(D2csStop stop);

}  // namespace conspect
