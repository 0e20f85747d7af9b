#pragma once

#include <vector>

#include "summary/pool.h"

namespace conspect {

/// A statement that a summary might quote.
struct Candidate {
  Statement statement;
  /// The pool's row of its sentence.
  std::uint32_t row = 0;
  std::size_t length = 0;
  /// How well it reads alone and how much it says, from 0 to 1.
  float quality = 0;
  /// Indices of the distinct concepts that it holds.
  std::vector<std::uint32_t> concepts;
  /// About how many other texts come close to it.
  float support = 0;
};

/// What a group's texts say, as concepts weighted by how many texts hold them, and the statements that could say it.
struct Candidates {
  Candidates(const Pool& pool, std::size_t most_words);

  std::vector<Candidate> all;
  std::vector<float> concept_weights;
};

}  // namespace conspect
