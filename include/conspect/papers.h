#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace conspect {

// The parameters of the three papers' methods. Each has a default, so only one who tunes them needs this file.

/// Who says how well a text fits a summary. By default the language model, if there is one.
enum class JudgeKind { automatic, embedded, llm };

struct D2csOptions {
  std::size_t neighbours = 0;  // 0 takes 10, or fewer in a small corpus
  double resolution = 0;       // Leiden's; 0 takes 1, or up to 3 in a large corpus
  double lambda = 0.5;         // a round multiplies an edge's weight by 1 ± lambda
  std::size_t rounds = 4;      // at most; 1 gives no feedback
  double rare_share = 0.075;   // of all sentences, by density, that the distance ignores
  double common_share = 0.075;
  std::size_t long_text_words = 300;  // a longer text is condensed
  std::filesystem::path edges;        // a table of prior edges between ids
  std::vector<std::string> link_by;   // columns whose shared values link records
  JudgeKind judge = JudgeKind::automatic;
  std::string refine_model;  // by default, the one that drafts
  std::string judge_model;
  std::string label;  // a column that only measures each round's purity
};

/// By default as in the paper: `stc` for English, else `lingo`.
enum class TopicClustering { automatic, stc, lingo };
enum class TopicRanking { tensor, average_tf_idf };

struct TedesOptions {
  TopicClustering clustering = TopicClustering::automatic;
  TopicRanking ranking = TopicRanking::tensor;
};

/// `search` edits the nearest sentences, for any encoder and language; `vec2text` is the paper's, for English.
enum class InverterKind { search, vec2text };
/// Of a whole corpus: the paper's one Gaussian, or one for each theme.
enum class DistributionKind { gaussian, mixture };

/// Names on the Hugging Face hub, or folders.
struct Vec2TextModels {
  std::string hypothesizer = "ielabgroup/vec2text_gtr-base-st_inversion";
  std::string corrector = "ielabgroup/vec2text_gtr-base-st_corrector";
  std::string encoder = "sentence-transformers/gtr-t5-base";
};

struct Vec2SummOptions {
  std::size_t samples = 10;
  double temperature = 1.2;  // multiplies the covariance
  DistributionKind distribution = DistributionKind::mixture;
  std::filesystem::path distribution_file;  // stands for the corpus's own
  InverterKind inverter = InverterKind::search;
  std::size_t steps = 5;  // of correction
  std::size_t beam = 4;
  std::optional<double> lambda;  // for `search`: the weight of perplexity against squared distance
  Vec2TextModels vec2text;
};

}  // namespace conspect
