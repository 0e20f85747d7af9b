#pragma once

#include "embed/encoders.h"
#include "summary/vec2summ/moments.h"
#include "text/texts.h"

namespace conspect::vec2summ {

/// The vectors of all texts, cleaned as in the paper, in the space that an inverter works in.
class MemberVectors {
 public:
  /// `known` may hold the ordinary texts' vectors from this encoder; they serve where cleaning removes nothing.
  /// Without `keeps_lengths` the vectors are taken at unit length.
  MemberVectors(const Texts& texts, const Encoder& encoder, const VectorFile* known, bool keeps_lengths,
                const Monitor& monitor);

  std::size_t dimensions() const { return file_.columns(); }
  /// At unit length, a row for each member.
  Matrix directions(std::span<const Member> members) const;
  /// Each member counts by its weight.
  Moments moments(std::span<const Member> members, const Monitor& monitor) const;

 private:
  VectorFile file_;
  /// Empty if they are not kept.
  std::vector<float> lengths_;
};

/// The moments of the members' rows, which are scaled to `lengths` if there are any.
Moments gather_moments(const VectorFile& vectors, std::span<const float> lengths, std::span<const Member> members,
                       const Monitor& monitor);

}  // namespace conspect::vec2summ
