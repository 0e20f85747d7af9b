#pragma once

#include <span>
#include <string>
#include <vector>

#include "themes/brands/word_sample.h"

namespace conspect {

/// The words with capitals that many texts hold and that go with no subject: but for such names, the texts with one are
/// hardly more like each other than like the rest. So a hotel's name among reviews of hotels is one, and a minister's
/// among the news is not. The most widespread come first.
std::vector<std::string> find_brands_by_capitals(std::span<const SampledText> sample, const Languages& languages);

}  // namespace conspect
