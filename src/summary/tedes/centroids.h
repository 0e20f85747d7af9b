#pragma once

#include "summary/tedes/topics.h"

namespace conspect::tedes {

/// A topic's sentences by their mean cosine, over tf-isf vectors, to all of its sentences: the centroid first.
/// The mean is the product with the vectors' sum, so no pair is compared.
std::vector<std::uint32_t> by_centrality(const Collection& collection, const Topic& topic);

/// Section 3.6: goes down the ranked topics round after round, and takes the next most central sentence of each.
///
/// A topic whose next sentence overruns the room that is left drops out, since filling the gap from further down
/// would quote scraps. A sentence is passed over if it is longer than all `words`, or was said in the same words.
/// `length` counts a quote with its markup, which is costly, so it is asked only if the bare sentence fits.
std::vector<std::uint32_t> take_centroids(const Collection& collection, std::span<const Topic> ranked,
                                          std::size_t words, const std::function<std::size_t(std::uint32_t)>& length,
                                          const Monitor& monitor);

}  // namespace conspect::tedes
