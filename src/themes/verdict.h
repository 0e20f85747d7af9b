#pragma once

#include "embed/encoders.h"

namespace conspect {

/// Whether texts are closer to their nearest neighbours than as many unrelated sentences would be. Any method draws
/// groups among those too, and so the groups cannot tell. `encoders` made the vectors, unless it is null.
bool are_related(const VectorFile& vectors, const Encoders* encoders, const Monitor& monitor);

}  // namespace conspect
