#pragma once

#include <span>
#include <vector>

#include "summary/pool.h"

namespace conspect {

/// The clauses of some texts.
struct ClauseBlock {
  struct Clause {
    Passage passage;
    /// An index into the block's texts.
    std::uint32_t holder = 0;
  };

  /// With `are_clauses`, each text is one already.
  ClauseBlock(const Material& source, std::span<const std::uint32_t> texts, bool are_clauses);

  std::size_t count_of(std::size_t holder) const { return starts[holder + 1] - starts[holder]; }
  /// Unit vectors for a range of the clauses. A text of one clause has its own in the material already; one that says
  /// "nothing" gets zeros.
  Matrix embed(const Encoder& encoder, std::size_t begin, std::size_t end) const;

  const Material& material;
  /// In the order of their texts.
  std::vector<Clause> clauses;
  /// By text: its language, and where its clauses start. `starts` ends with their number.
  std::vector<const Language*> languages;
  std::vector<std::size_t> starts;
};

}  // namespace conspect
