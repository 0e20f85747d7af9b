#pragma once

#include <memory>

#include "base/vector_file.h"
#include "embed/encoder.h"

namespace conspect {

/// The encoders of one job. They share a vector space.
struct Encoders {
  /// For the few texts that matter most.
  std::shared_ptr<const Encoder> precise;
  /// For the many: a student of `precise`, or that itself.
  std::shared_ptr<const Encoder> quick;
  /// What unrelated sentences score: near 0 for most models, but 0.75 for E5.
  float unrelated_cosine = 0;

  Encoders(std::shared_ptr<const Encoder> teacher, std::shared_ptr<const Encoder> student);

  bool has_student() const { return quick != precise; }
  /// A cosine on a scale where unrelated sentences score 0.
  float closeness(float cosine) const { return (cosine - unrelated_cosine) / (1 - unrelated_cosine); }
};

/// Unit vectors, without a progress bar.
Matrix encode_units(const Encoder& encoder, std::span<const std::string_view> texts, const Monitor& monitor);

/// The vectors of any number of texts.
VectorFile encode_to_file(const Encoder& encoder, std::span<const std::string_view> texts, const Monitor& monitor);

}  // namespace conspect
