#pragma once

#include "embed/encoder.h"
#include "embed/model_files.h"
#include "embed/vector_cache.h"
#include "neural/transformer.h"
#include "text/unicode.h"

namespace conspect {

/// Cuts tokens into the fewest runs of at most `capacity`, about equally long, between words where it can.
/// No tokens give one empty run.
std::vector<Span> cut_into_windows(std::span<const Token> tokens, std::size_t capacity);

/// A sentence-transformers model, run natively. A text longer than the model's window gets the mean of its
/// windows' vectors, weighted by their lengths.
class TransformerEncoder final : public Encoder {
 public:
  /// With a `kernel` the layers multiply bytes, and without, 32-bit floats.
  TransformerEncoder(SentenceModel model, std::optional<ByteKernel> kernel, VectorCache cache = {});

  EncoderIdentity identity() const override;
  std::size_t dimensions() const override { return model_.config.width; }
  Matrix encode(std::span<const std::string_view> texts, Task& task) const override;

  /// A text's own tokens, however many: without the opening and closing ones, and without the model's prefix.
  std::vector<Token> tokenize(std::string_view text) const;
  /// What `encode` does after tokenizing. Advances `task` by the sequences' numbers of tokens.
  Matrix encode_tokens(std::span<const std::vector<Token>> sequences, Task& task) const;
  /// The most of a text's own tokens that one pass takes.
  std::size_t window() const { return model_.window - added_tokens(); }

 private:
  struct Window {
    std::size_t text;
    std::span<const Token> tokens;
    /// Its share of its text.
    float share;
    std::uint64_t key;
    /// Its place among the windows of all the texts.
    std::size_t row;
  };

  /// The opening token, the prefix and the closing token.
  std::size_t added_tokens() const { return prefix_.size() + 2; }
  /// Advances `task` by `work`, which has an amount for each sequence.
  Matrix encode_sequences(std::span<const std::vector<Token>> sequences, std::span<const std::size_t> work,
                          Task& task) const;
  std::uint64_t key_of(std::span<const Token> tokens) const;
  /// Fills the windows' rows of `vectors`.
  void encode_batch(std::span<const Window> windows, MutableView vectors, const Monitor& monitor) const;

  SentenceModel model_;
  Transformer transformer_;
  std::vector<Token> prefix_;
  VectorCache cache_;
  std::uint64_t key_seed_;
};

}  // namespace conspect
