#pragma once

#include <cstddef>
#include <functional>

namespace conspect {

/// Sets the calling thread's number of workers while it lives; 0 gives one for each core that the process may use.
class ThreadLimit {
 public:
  explicit ThreadLimit(std::size_t threads);
  ~ThreadLimit();
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;

 private:
  int previous_;
};

/// Calls `body(index)` for each index below `count`, on all workers and in no set order. Nested loops run serially.
/// If calls throw, the rest are skipped and the exception of the lowest index is rethrown.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls `body(begin, end)` for consecutive blocks of `block` indices. The split ignores the number of workers,
/// so results do too.
void parallel_blocks(std::size_t count, std::size_t block, const std::function<void(std::size_t, std::size_t)>& body);

}  // namespace conspect
