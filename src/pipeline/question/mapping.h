#pragma once

#include <vector>

#include "base/vector_file.h"
#include "conspect/analysis.h"
#include "text/texts.h"
#include "themes/space.h"

namespace conspect {

/// `Analysis::map`: a point for each ordinary text, or for the first 20,000, which are a fair sample. `vectors` has a
/// row for each ordinary text, and `space` is where the themes were drawn.
std::vector<Point> map_texts(const Texts& texts, const VectorFile& vectors, const Space& space, std::uint64_t seed,
                             const Monitor& monitor);

}  // namespace conspect
