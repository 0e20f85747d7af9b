#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "base/corpus.h"
#include "conspect/options.h"
#include "summary/vec2summ/sampling.h"

namespace conspect {

// Vec2Summ's Gaussian as a file: a count, a mean and a covariance, and no text. Files appear whole or not at all.

/// What a file holds.
struct DistributionFacts {
  /// The name of the encoder whose space it is in, or "vectors" for the user's own.
  std::string encoder;
  std::size_t dimensions = 0;
  std::uint64_t texts = 0;
};

/// In the space that the options' inverter works in. The model reads every text, as shards would not share a student.
DistributionFacts fit_distribution(const Corpus& corpus, const Options& options, const std::filesystem::path& file,
                                   const Monitor& monitor = {});

/// Writes the distribution of all the texts of one shard or more. Throws `InputError` if their spaces differ.
DistributionFacts merge_distributions(std::span<const std::filesystem::path> shards, const std::filesystem::path& file,
                                      const Monitor& monitor = {});

/// Writes a NumPy file of float32, with a row for each sample.
DistributionFacts sample_distribution(const std::filesystem::path& distribution, const Options& options,
                                      const std::filesystem::path& file);

/// Samples, and inverts by vec2text, which needs no corpus. With none, `nearest_text_cosine` stays 0.
std::vector<Reconstruction> reconstruct_distribution(const std::filesystem::path& distribution, const Options& options,
                                                     const Monitor& monitor = {});

}  // namespace conspect
