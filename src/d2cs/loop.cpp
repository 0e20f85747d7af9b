#include "d2cs/loop.h"

#include <array>

#include "base/hash.h"
#include "base/parallel.h"

namespace conspect {

Clustering cluster_with_feedback(Network network, const Divider& divider, const Examine& examine,
                                 const Options& options, D2csResult& result) {
  Clustering best;
  const auto stop = [&](D2csStop reason) {
    result.stop = reason;
    return best;
  };
  for (std::size_t round = 0;; ++round) {
    const Graph graph = network.graph();
    std::array<Clustering, 2> runs;
    parallel_for(runs.size(),
                 [&](std::size_t run) { runs[run] = divider.divide(graph, hash_pair(options.seed, run)); });
    if (round > 0 && runs[0] == best) return stop(D2csStop::unchanged);

    Feedback feedback = examine(runs[0], runs[1]);
    const std::optional<double> success = feedback.round.success.strict();
    result.rounds.push_back(std::move(feedback.round));
    if (round > 0 && (feedback.is_partial || success <= result.rounds[round - 1].success.strict()))
      return stop(D2csStop::not_improved);
    best = std::move(runs[0]);
    result.kept_round = round;
    if (!success) return stop(D2csStop::nothing_judged);
    if (round + 1 >= options.d2cs.rounds) return stop(D2csStop::last_round);
    network.reweigh(best.cluster_of, feedback.verdicts, options.d2cs.lambda);
  }
}

}  // namespace conspect
