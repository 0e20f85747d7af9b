#pragma once

#include "d2cs/bags.h"
#include "d2cs/nearest.h"

namespace conspect {

/// By text: the nearest other texts by the energy distance of their bags, the nearest first. An empty bag has no
/// neighbours, and is nobody's.
using NearestTexts = std::vector<std::vector<Near>>;

/// `count` neighbours each. In a small corpus all pairs are compared; in a large one, a shortlist for each text.
NearestTexts energy_neighbours(const Bags& bags, std::size_t count, const Monitor& monitor);

/// The same for the first `texts` only, always from all pairs.
NearestTexts exact_energy_neighbours(const Bags& bags, std::size_t texts, std::size_t count, const Monitor& monitor);

}  // namespace conspect
