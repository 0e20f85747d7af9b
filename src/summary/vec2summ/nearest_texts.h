#pragma once

#include "summary/vec2summ/text_vectors.h"

namespace conspect::vec2summ {

/// How a group's texts lie around one vector. Texts are indices of members, the closest first.
struct Surroundings {
  static constexpr std::size_t kNearest = 3;

  std::vector<std::uint32_t> nearest;
  float best_cosine = 0;
  /// Over the records.
  double mean_cosine = 0;
  /// Those that are close enough to say the same, each with its cosine.
  std::vector<std::pair<float, std::uint32_t>> close;
};

/// For each unit vector, in one pass over the members. If their vectors are a student's, the precise encoder decides
/// among the nearest few.
std::vector<Surroundings> survey(const Matrix& points, const Texts& texts, std::span<const Member> members,
                                 const MemberVectors& vectors, const Encoders& encoders, const Monitor& monitor);

}  // namespace conspect::vec2summ
