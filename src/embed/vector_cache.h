#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "base/matrix.h"

namespace conspect {

/// Keeps a transformer's work for later jobs. A key stands for the model, its arithmetic and the tokens. Either member
/// may be empty, and both may be called from several threads.
struct VectorCache {
  /// Fills `vector`, if the key is known.
  std::function<bool(std::uint64_t key, std::span<float> vector)> find;
  std::function<void(std::span<const std::uint64_t> keys, MatrixView vectors)> keep;
};

}  // namespace conspect
