#pragma once

#include <span>
#include <vector>

#include "base/vector_file.h"
#include "themes/controls.h"

namespace conspect {

/// One part of a theme. A member belongs to the part with the highest `direction · vector + bias`.
struct Subtheme {
  std::vector<float> direction;
  float bias = 0;
  float stability = 0;
  std::vector<Member> members;
};

/// Whether a theme of so many distinct texts, among so many in all, should open into subthemes.
bool is_big_theme(std::size_t members, std::size_t texts);

/// Divides a theme's ordinary texts, which are in order, by what differs among them: into a few parts, or at most
/// `count`. Gives none if they are all alike.
std::vector<Subtheme> find_subthemes(std::span<const Member> members, const VectorFile& vectors,
                                     const Controls& controls, std::uint64_t seed, const Monitor& monitor,
                                     std::size_t count = 0);

}  // namespace conspect
