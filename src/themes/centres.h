#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/vector_file.h"
#include "text/texts.h"

namespace conspect {

/// The vectors of at most so many of a group's first members, which are a fair sample. Texts that say "nothing" have
/// none.
Matrix sample_vectors(std::span<const Member> members, const VectorFile& vectors, std::size_t most);

/// Where some groups of texts lie, from a sample of each.
struct Centres {
  Centres(std::span<const std::vector<Member>> groups, const VectorFile& vectors);

  /// What the groups share.
  std::vector<float> mean;
  /// A unit row per group: the direction that sets it apart.
  Matrix directions;
};

/// The group of odds and ends, if there is one: its texts have less in common than all the texts have.
std::optional<std::size_t> find_catch_all(std::span<const std::vector<Member>> groups, const VectorFile& vectors);

}  // namespace conspect
