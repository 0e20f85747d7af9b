#pragma once

#include <filesystem>
#include <vector>

#include "base/matrix.h"
#include "conspect/monitor.h"
#include "neural/kernels.h"
#include "neural/linear.h"
#include "neural/safetensors.h"
#include "neural/transformer_config.h"

namespace conspect {

/// Sequences of token ids laid end to end, with no padding.
struct PackedBatch {
  std::vector<std::uint32_t> ids;
  /// Sequence i is ids[starts[i]] up to ids[starts[i + 1]].
  std::vector<std::size_t> starts{0};

  std::size_t sequences() const { return starts.size() - 1; }
};

/// The encoder of Devlin et al. (2019), and its variants XLM-RoBERTa and MPNet. Safe to share among threads.
class Transformer {
 public:
  /// With a `kernel` the layers multiply bytes, and without, 32-bit floats.
  Transformer(const TransformerConfig& config, const std::filesystem::path& weights, std::optional<ByteKernel> kernel);

  const TransformerConfig& config() const { return config_; }
  std::uint64_t fingerprint() const { return weights_.fingerprint(); }
  /// The last layer's state of each token, computed on the calling thread and valid until its next pass. No
  /// sequence may be longer than `config().max_tokens()`. A sequence's states do not depend on the others.
  MatrixView forward(const PackedBatch& batch, const Monitor& monitor) const;

 private:
  struct Layer {
    Linear query, key, value, attended;
    Norm attention_norm;
    Linear expand, contract;
    Norm output_norm;
  };
  struct Workspace;

  Linear read_linear(const std::string& name, std::size_t outputs, std::size_t inputs);
  Norm read_norm(const std::string& name);
  Layer read_layer(const std::string& name);
  void read_distance_bias(const std::string& name);

  void embed(const PackedBatch& batch, MutableView states) const;
  /// The queries, keys and values of the tokens from `first` on.
  static void project(const Layer& layer, MatrixView states, std::size_t first, Workspace& work);
  /// Replaces each query by what it attends to.
  void attend_all(const PackedBatch& batch, Workspace& work) const;
  /// The rest of a layer, after attention.
  static void feed_forward(const Layer& layer, MutableView states, MatrixView attended, Workspace& work);

  TransformerConfig config_;
  std::optional<ByteKernel> kernel_;
  Safetensors weights_;
  MatrixView tokens_;
  MatrixView positions_;
  std::vector<float> token_type_;
  Norm embedding_norm_;
  std::vector<Layer> layers_;
  /// MPNet only: by head, what is added to a score for each distance from 1 - max_tokens to max_tokens - 1.
  Matrix distance_bias_;
};

}  // namespace conspect
