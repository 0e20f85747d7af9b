#include "base/parallel.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "base/cpu_quota.h"

namespace conspect {

ThreadLimit::ThreadLimit(std::size_t threads) : previous_(omp_get_max_threads()) {
  if (threads == 0) threads = std::min<std::size_t>(previous_, cpu_quota().value_or(previous_));
  omp_set_num_threads(static_cast<int>(threads));
}

ThreadLimit::~ThreadLimit() {
  omp_set_num_threads(previous_);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count <= 1 || omp_in_parallel() != 0) {
    for (std::size_t index = 0; index < count; ++index) body(index);
    return;
  }
  std::atomic<std::size_t> failed_index = count;
  std::exception_ptr failure;
  std::mutex failure_mutex;
#pragma omp parallel for schedule(dynamic)
  for (std::size_t index = 0; index < count; ++index) {
    if (index > failed_index) continue;
    try {
      body(index);
    } catch (...) {
      const std::lock_guard lock(failure_mutex);
      if (index < failed_index) {
        failed_index = index;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_blocks(std::size_t count, std::size_t block, const std::function<void(std::size_t, std::size_t)>& body) {
  parallel_for((count + block - 1) / block,
               [&](std::size_t index) { body(index * block, std::min(count, (index + 1) * block)); });
}

}  // namespace conspect
