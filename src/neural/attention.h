#pragma once

#include <span>

#include "base/matrix.h"

namespace conspect {

/// One head's attention within one sequence: out = softmax(queries keys' / √width + bias) values.
///
/// All four have a row per token. `distance_bias` is empty, or has an odd number of entries, at least
/// 2 * tokens - 1: the bias of each distance from query to key, with 0 in the middle.
/// `out` may be `queries` itself.
/// The matrices are too small for a library's product, whose set-up would take longer than the arithmetic.
void attend(MatrixView queries, MatrixView keys, MatrixView values, std::span<const float> distance_bias,
            MutableView out);

}  // namespace conspect
