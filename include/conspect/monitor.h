#pragma once

#include <functional>
#include <string_view>

namespace conspect {

/// How a caller watches and stops a job. Any member may be empty, and any may be called from a worker thread.
struct Monitor {
  /// A stage's name and the share done, from 0 to 1: of that stage, or of a run of stages, through which it keeps
  /// rising. Calls never overlap.
  std::function<void(std::string_view stage, double fraction)> progress;
  /// A decision that the user should know of, such as the column or model chosen.
  std::function<void(std::string_view message)> note;
  /// Polled often, from several threads at once; true makes the job throw `Cancelled`.
  std::function<bool()> cancelled;
};

}  // namespace conspect
