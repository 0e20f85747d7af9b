#include "base/cpu_quota.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

namespace conspect {

namespace fs = std::filesystem;

namespace {

/// Version 2 writes "max" for no limit, and version 1 writes -1.
double cores_allowed(const fs::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? quota / period : INFINITY;
}

}  // namespace

std::optional<std::size_t> cpu_quota(const fs::path& root) {
  double cores = INFINITY;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // Every group above the process's own limits it too; in a container the top one may be all that is mounted.
    fs::path group = root / "sys/fs/cgroup" / controllers;
    cores = std::min(cores, cores_allowed(group));
    for (const fs::path& step : fs::path(path).relative_path()) cores = std::min(cores, cores_allowed(group /= step));
  }
  return std::isinf(cores) ? std::nullopt : std::optional(static_cast<std::size_t>(std::ceil(cores)));
}

}  // namespace conspect
