#pragma once

#include <cstdint>
#include <filesystem>

namespace conspect {

/// Three encoders that differ only in how they know a token's position, and in their tensors' names.
enum class Architecture { kBert, kXlmRoberta, kMpnet };

struct TransformerConfig {
  Architecture architecture = Architecture::kBert;
  std::size_t vocabulary = 0;
  std::size_t width = 0;
  std::size_t inner_width = 0;
  std::size_t layers = 0;
  std::size_t heads = 0;
  std::size_t positions = 0;
  std::size_t token_types = 0;
  /// XLM-RoBERTa and MPNet count positions from one past the padding token's id.
  std::uint32_t padding_id = 0;
  float epsilon = 0;

  std::size_t first_position() const { return architecture == Architecture::kBert ? 0 : padding_id + 1; }
  std::size_t max_tokens() const { return positions - first_position(); }
};

/// Reads a model's config.json. Throws `InputError`, naming the architecture, for one that Conspect cannot run.
TransformerConfig read_transformer_config(const std::filesystem::path& config_json);

}  // namespace conspect
