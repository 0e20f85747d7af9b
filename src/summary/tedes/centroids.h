#pragma once

#include "summary/tedes/topics.h"

namespace conspect::tedes {

/// A topic's sentences by their mean cosine, over tf-isf vectors, to all of its sentences: the centroid first.
/// The mean is the product with the vectors' sum, so no pair is compared.
std::vector<std::uint32_t> by_centrality(const Collection& collection, const Topic& topic);

/// Section 3.6: goes down the ranked topics round after round, and takes from each its most central sentence that
/// still fits into `words` and was not yet said in the same words. `length` is asked only of likely sentences.
std::vector<std::uint32_t> take_centroids(const Collection& collection, std::span<const Topic> ranked,
                                          std::size_t words, const std::function<std::size_t(std::uint32_t)>& length,
                                          const Monitor& monitor);

}  // namespace conspect::tedes
