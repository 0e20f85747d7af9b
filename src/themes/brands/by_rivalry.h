#pragma once

#include <span>
#include <string>
#include <vector>

#include "embed/encoder.h"
#include "themes/brands/word_sample.h"

namespace conspect {

/// Brands where capitals do not show them: two or more phrases that seldom share a text, go with no subject, and on the
/// whole sound like names to the encoder. No one sign would do: "pay" and "holidays" pass the first two among answers
/// such as "more pay", and the encoder takes some nouns for names. The most widespread come first.
std::vector<std::string> find_brands_by_rivalry(std::span<const SampledText> sample, const Encoder& encoder,
                                                const Monitor& monitor);

}  // namespace conspect
