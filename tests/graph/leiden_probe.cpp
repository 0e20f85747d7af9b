// For test_leiden.py: reads "NODES RESOLUTION" and then "FROM TO WEIGHT" lines, and prints each node's community.
#include <iostream>

#include "graph/leiden.h"

int main() {
  std::size_t nodes = 0;
  conspect::LeidenOptions options;
  std::cin >> nodes >> options.resolution;
  std::vector<conspect::Edge> edges;
  for (conspect::Edge edge; std::cin >> edge.from >> edge.to >> edge.weight;) edges.push_back(edge);
  for (const auto community : conspect::leiden({nodes, edges}, options).group_of) std::cout << community << '\n';
}
