#pragma once

#include <cstdint>

#include "base/matrix.h"
#include "conspect/monitor.h"
#include "graph/neighbours.h"

namespace conspect {

/// Places a neighbour graph's nodes in the plane, with the forces of UMAP (McInnes, Healy and Melville, 2018) for
/// a = b = 1: neighbours attract, and random pairs repel.
///
/// The first two columns of `start` give the rough arrangement. The result has a row for each node, with both
/// coordinates from 0 to 1 on one scale. Linear in the edges; it depends only on the arguments.
Matrix lay_out(const Neighbours& neighbours, MatrixView start, std::uint64_t seed, const Monitor& monitor = {});

}  // namespace conspect
