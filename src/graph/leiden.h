#pragma once

#include <cstdint>

#include "conspect/monitor.h"
#include "graph/graph.h"

namespace conspect {

struct LeidenOptions {
  /// Higher values give more communities.
  double resolution = 1;
  /// Each pass starts from the last one's result, and never lowers the modularity.
  int passes = 2;
  std::uint64_t seed = 0;
};

/// Groups a graph's nodes by the Leiden algorithm (Traag, Waltman and van Eck, 2019), maximising modularity.
///
/// Every community is connected. Close to linear in the edges; the result depends only on the graph and the options.
/// No weight may be negative.
Partition leiden(const Graph& graph, const LeidenOptions& options, const Monitor& monitor = {});

}  // namespace conspect
