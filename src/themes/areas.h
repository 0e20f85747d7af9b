#pragma once

#include <span>
#include <vector>

#include "base/vector_file.h"
#include "text/texts.h"

namespace conspect {

/// A reader takes in this many entries at a glance; more themes are gathered into areas.
inline constexpr std::size_t kMostEntries = 15;

/// The indices of related themes: in one strand, or in two where no one name would be true of most, the larger first.
using Area = std::vector<std::vector<std::uint32_t>>;

/// Gathers the `chosen` themes, each with some ordinary texts, into fewer than `kMostEntries` areas by Ward's method.
std::vector<Area> find_areas(std::span<const std::vector<Member>> themes, std::span<const std::uint32_t> chosen,
                             const VectorFile& vectors);

}  // namespace conspect
