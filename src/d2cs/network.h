#pragma once

#include "d2cs/energy_neighbours.h"
#include "d2cs/priors.h"
#include "judge/trial.h"

namespace conspect {

/// The graph that D2CS divides. Its nodes are those of `Priors`.
struct Network {
  /// Joins each text to its first `count` neighbours. Each such edge weighs 1, mutual or not.
  Network(const NearestTexts& neighbours, std::size_t count, const Priors& priors);

  /// The paper's Algorithm 2. An edge of similarity inside a cluster grows by the factor 1 + lambda if both its texts
  /// pass, and else shrinks by 1 - lambda. It stays as it is if either lacks a complete verdict.
  void reweigh(std::span<const std::uint32_t> cluster_of, const Verdicts& verdicts, double lambda);
  Graph graph() const;

  std::size_t nodes;
  std::vector<Edge> similar;
  std::vector<Edge> prior;
};

}  // namespace conspect
