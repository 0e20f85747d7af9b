#pragma once

#include <optional>
#include <span>
#include <vector>

#include "themes/centres.h"
#include "themes/phrases.h"

namespace conspect {

/// A phrase that might name a group.
struct Finalist {
  const Phrase* phrase = nullptr;
  /// How true it is of the group by its words, and how much of its use is there.
  float word_fit = 0;
  float ownership = 0;
  /// Its unit vector.
  std::vector<float> meaning;
  /// How good a name it is, whatever the other groups are called. Above 0.
  float merit = 0;
};

/// All are null if a group has no phrase of its own.
struct Naming {
  /// The best name of one phrase.
  const Finalist* alone = nullptr;
  /// That again, or two phrases that are truer together.
  const Finalist* first = nullptr;
  const Finalist* second = nullptr;
};

/// Chooses among each group's finalists, which come with the highest merit first. A name should be nearer than the
/// other groups' names to its own group's texts, and to no others. No two groups get a phrase of the same words.
std::vector<Naming> hold_contest(std::span<const std::vector<Finalist>> finalists,
                                 std::span<const std::vector<Member>> groups, const Centres& centres,
                                 const VectorFile& vectors, const Monitor& monitor);

}  // namespace conspect
