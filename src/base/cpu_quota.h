#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace conspect {

/// How many cores' worth of time the process's control groups (version 1 or 2) allow, rounded up; nothing if they
/// set no limit. `root` is where /proc and /sys are.
std::optional<std::size_t> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace conspect
