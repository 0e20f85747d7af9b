#pragma once

#include <string>
#include <string_view>

namespace conspect::vec2summ {

/// The rest of the paper's cleaning, for a text of `Texts`, which has lost its links and mentions: a leading "RT" and
/// hashtags go, and each run of white space becomes a space. A text with no other words keeps its hashtags.
std::string without_noise(std::string_view text);

}  // namespace conspect::vec2summ
