#pragma once

#include "embed/encoder.h"
#include "embed/model_files.h"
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
  TransformerEncoder(SentenceModel model, std::optional<ByteKernel> kernel);

  EncoderIdentity identity() const override;
  std::size_t dimensions() const override { return model_.config.width; }
  Matrix encode(std::span<const std::string_view> texts, Task& task) const override;

 private:
  struct Window {
    std::size_t text;
    std::span<const Token> tokens;
    /// Its share of its text.
    float share;
  };

  std::vector<Token> tokenize(std::string_view text) const;
  void encode_batch(std::span<const Window> windows, MutableView vectors, const Monitor& monitor) const;

  SentenceModel model_;
  Transformer transformer_;
  std::vector<Token> prefix_;
};

}  // namespace conspect
