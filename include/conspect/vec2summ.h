#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace conspect {

/// How a vector becomes text.
enum class InverterKind {
  /// Edits the nearest sentences with the corpus's own words. It suits any encoder and language.
  search,
  /// The paper's: two T5 models, trained to invert GTR's vectors of English.
  vec2text,
};

/// What a whole corpus's vectors are drawn from. Those of a theme or a group always come from one Gaussian.
enum class DistributionKind {
  /// The paper's.
  gaussian,
  /// A Gaussian of low rank for each theme.
  mixture,
};

/// Each is a name on the Hugging Face hub, or a folder.
struct Vec2TextModels {
  std::string hypothesizer = "ielabgroup/vec2text_gtr-base-st_inversion";
  std::string corrector = "ielabgroup/vec2text_gtr-base-st_corrector";
  std::string encoder = "sentence-transformers/gtr-t5-base";
};

struct Vec2SummOptions {
  std::size_t samples = 10;
  /// Multiplies the covariance.
  double temperature = 1.2;
  DistributionKind distribution = DistributionKind::mixture;
  /// A saved distribution, to stand for the whole corpus's own.
  std::filesystem::path distribution_file;

  InverterKind inverter = InverterKind::search;
  /// Rounds of correction, and the hypotheses that each keeps.
  std::size_t steps = 5;
  std::size_t beam = 4;
  /// For `search`: the weight of perplexity against squared distance. By default, one at which texts read well.
  std::optional<double> lambda;
  Vec2TextModels vec2text;
};

/// What became of one sampled vector.
struct Reconstruction {
  std::string text;
  /// To the sample: of this text's vector, and of the nearest real text's.
  double cosine = 0;
  double nearest_text_cosine = 0;
  /// The texts that the inverter had the encoder read.
  std::size_t encoder_passes = 0;

  bool operator==(const Reconstruction&) const = default;
};

/// Unit vectors on the texts' first two principal components.
struct Projection {
  using Points = std::vector<std::array<double, 2>>;

  /// Of a large corpus, a fair sample.
  Points texts;
  /// Both in the order of `Sampling::reconstructions`.
  Points samples;
  Points reconstructions;
  /// Each component's share of the texts' variance.
  std::array<double, 2> explained{};

  bool operator==(const Projection&) const = default;
};

/// What Vec2Summ did on its way to a summary.
struct Sampling {
  /// "search" or "vec2text", and the name of the encoder that it inverts.
  std::string inverter;
  std::string encoder;
  /// The Gaussians in the distribution.
  std::size_t components = 1;
  /// One for each sample.
  std::vector<Reconstruction> reconstructions;
  /// Empty but for a whole corpus.
  Projection projection;

  bool operator==(const Sampling&) const = default;
};

}  // namespace conspect
