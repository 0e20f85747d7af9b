#pragma once

#include "embed/encoder.h"
#include "embed/model_files.h"
#include "neural/t5.h"

namespace conspect {

/// GTR's vectors come in two kinds. They have the same size, and nothing else in common.
enum class GtrSpace {
  /// The mean of the final states.
  kRaw,
  /// That mean after the dense layer, at unit length, as sentence-transformers gives it.
  kFull,
};

/// GTR (Ni et al., 2021), a T5 encoder. Its identity names the space.
class GtrEncoder final : public Encoder {
 public:
  /// Reads the first `window` tokens of a text, of which the last is the closing one.
  GtrEncoder(const ModelSource& source, GtrSpace space, std::size_t window, const Monitor& monitor);

  EncoderIdentity identity() const override { return identity_; }
  std::size_t dimensions() const override { return encoder_.width(); }
  Matrix encode(std::span<const std::string_view> texts, Task& task) const override;

  /// The gains of the last norm, which tell one T5 encoder from another.
  std::span<const float> signature() const { return signature_; }

 private:
  Tokenizer tokenizer_;
  std::size_t window_;
  Safetensors weights_;
  T5Encoder encoder_;
  std::span<const float> signature_;
  std::optional<Linear> dense_;
  EncoderIdentity identity_;
};

}  // namespace conspect
