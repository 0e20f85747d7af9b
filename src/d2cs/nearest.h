#pragma once

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstdint>
#include <vector>

namespace conspect {

struct Near {
  float distance = 0;
  std::uint32_t index = 0;

  auto operator<=>(const Near&) const = default;  // NOLINT(modernize-use-nullptr): it misreads <=>
};

/// Keeps the nearest of all that it is offered, the nearest first. A tie goes to the lower index.
class Nearest {
 public:
  explicit Nearest(std::size_t count) : count_(count) {}

  void offer(Near near) {
    if (near.distance > reach_) return;
    kept_.insert(std::upper_bound(kept_.begin(), kept_.end(), near), near);
    if (kept_.size() > count_) kept_.pop_back();
    if (!kept_.empty() && kept_.size() == count_) reach_ = kept_.back().distance;
  }
  /// Nothing farther can still get in.
  float reach() const { return reach_; }
  const std::vector<Near>& kept() const { return kept_; }

 private:
  std::size_t count_;
  float reach_ = INFINITY;
  std::vector<Near> kept_;
};

}  // namespace conspect
