#pragma once

#include <span>
#include <vector>

#include "base/vector_file.h"
#include "conspect/monitor.h"
#include "themes/model.h"

namespace conspect {

/// Adds a niche to the model for each subject that `fresh` texts have and `earlier` ones do not, and returns the fresh
/// texts that are far from all the earlier ones. Both lists are rows of `vectors` in random order; it reads a bounded
/// sample of each.
///
/// A new subject is a community of their joint neighbour graph that holds too few earlier texts for chance.
std::vector<std::uint32_t> add_new_subjects(ThemeModel& model, const VectorFile& vectors,
                                            std::span<const std::uint32_t> earlier,
                                            std::span<const std::uint32_t> fresh, std::uint64_t seed,
                                            const Monitor& monitor);

}  // namespace conspect
