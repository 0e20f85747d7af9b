#pragma once

#include <memory>
#include <string>
#include <vector>

#include "conspect/monitor.h"
#include "neural/linear.h"
#include "neural/safetensors.h"

namespace conspect {

// The original T5 (Raffel et al., 2020): ReLU, no biases, and one table for the tokens in and out. Sizes come from
// the tensors, whose names start with `prefix`. It multiplies 32-bit floats, as its states have outliers that bytes
// would lose. Everything runs on the calling thread, is safe to share, and must not outlive the `Safetensors`.

/// Padding, which also starts the decoder's output, and the end of a sequence.
inline constexpr std::uint32_t kT5Padding = 0;
inline constexpr std::uint32_t kT5End = 1;

using TokenIds = std::vector<std::uint32_t>;

/// The weights of an encoder or a decoder.
struct T5Stack {
  struct Attention {
    std::span<const float> norm;
    Linear query, key, value, output;
  };
  struct Block {
    Attention self;
    /// In a decoder: to the encoder's states.
    std::unique_ptr<Attention> cross;
    std::span<const float> norm;
    Linear expand, contract;
  };

  /// `part` is "encoder" or "decoder".
  T5Stack(Safetensors& weights, const std::string& prefix, const std::string& part, const Monitor& monitor);

  std::size_t width() const { return tokens.columns; }
  /// A row for each token. Throws `InputError` for one that the table lacks.
  Matrix look_up(std::span<const std::uint32_t> ids) const;

  MatrixView tokens;
  /// By bucket and head.
  MatrixView distance_bias;
  /// Of all heads together, and of the feed-forward layer.
  std::size_t attention_width = 0;
  std::size_t inner_width = 0;
  std::vector<Block> blocks;
  std::span<const float> final_norm;
};

class T5Encoder {
 public:
  T5Encoder(Safetensors& weights, const std::string& prefix, const Monitor& monitor)
      : stack_(weights, prefix, "encoder", monitor) {}

  std::size_t width() const { return stack_.width(); }
  Matrix look_up(std::span<const std::uint32_t> ids) const { return stack_.look_up(ids); }
  /// The final states of one sequence of vectors, which stand at `positions`. To mask one, leave it out.
  Matrix forward(Matrix states, std::span<const std::uint32_t> positions, const Monitor& monitor) const;
  Matrix forward(Matrix states, const Monitor& monitor) const;

 private:
  T5Stack stack_;
};

class T5Decoder {
 public:
  /// By block: the keys and values of an encoded sequence.
  struct Memory {
    std::vector<Matrix> keys, values;
  };
  /// The key-value cache of one output so far. Copies share what they have in common.
  struct Past {
    const Memory* memory = nullptr;
    /// By token: for each block, a row for the key and one for the value.
    std::vector<std::shared_ptr<Matrix>> tokens;
  };

  T5Decoder(Safetensors& weights, const std::string& prefix, const Monitor& monitor);

  Memory remember(MatrixView encoded) const;
  /// Appends a token to each output, and gives a row of logits for its next. A row does not depend on the others.
  Matrix step(std::span<Past> outputs, std::span<const std::uint32_t> ids, const Monitor& monitor) const;

 private:
  T5Stack stack_;
  Linear head_;
};

/// A layer's output for each row.
Matrix apply_linear(const Linear& layer, MatrixView rows, std::size_t outputs);

}  // namespace conspect
