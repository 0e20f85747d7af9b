#pragma once

#include <vector>

#include "conspect/analysis.h"
#include "summary/pool.h"
#include "themes/watch.h"

namespace conspect {

/// The clauses of a batch of records that are nearest to each entry of a watch list, in bounded memory. Which they are
/// does not depend on the order in which they come.
class Suspects {
 public:
  Suspects(const Material& material, const WatchModel& model, const Watcher& watcher);

  /// `record` holds the passage's text, and `suspicion` is from `Watcher::screen`.
  void offer(std::uint32_t record, Passage passage, Suspicion suspicion);
  /// Examines the nearest, and merges those that pass into `alerts`: one for a text, and a bounded number in all.
  void report(std::vector<Alert>& alerts);

 private:
  struct Suspect {
    float score;
    Passage passage;
    std::uint32_t record;
  };
  struct Queue {
    std::vector<Suspect> suspects;
    /// No lower score can still get in.
    float floor = 0;
  };

  void trim_queue(Queue& queue) const;

  const Material& material_;
  const WatchModel& model_;
  const Watcher& watcher_;
  std::vector<Queue> queues_;
  std::size_t quota_;
};

}  // namespace conspect
