#pragma once

#include "base/matrix.h"
#include "conspect/monitor.h"
#include "d2cs/nearest.h"

namespace conspect {

/// Bags of unit vectors, each by its mean vector and the mean distance inside it.
struct Sketches {
  Matrix means;
  std::vector<float> inner;
};

/// For each bag, the `length` others that are nearest by an estimate of the energy distance, in which the mean
/// distance between two bags is replaced by its root mean square: the root of 2 - 2 (mean . mean).
///
/// The bags, which should be in random order, are sorted into cells by k-means, and each is compared with those of
/// the cells nearest to it. A sample shows how many cells it takes to find nearly all of the `needed` nearest.
std::vector<Nearest> shortlist(const Sketches& sketches, std::size_t length, std::size_t needed,
                               const Monitor& monitor);

}  // namespace conspect
