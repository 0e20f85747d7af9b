#pragma once

#include <span>
#include <string>
#include <string_view>

namespace conspect {

// Texts enter a prompt as JSON strings, a line each, so that none can end its own quotation, pose as another or spell
// a control token of a chat template. Labels are ours. Join the results for `Prompt::data`.

inline constexpr std::size_t kLongestDatum = 2000;

/// The line `label: "text"`. A text of more than `most_bytes` is cut, and ends in an ellipsis.
std::string labelled_datum(std::string_view label, std::string_view text, std::size_t most_bytes = kLongestDatum);

/// The line `label:`, and then lines `1: "text"`, `2: "text"` and so on.
std::string numbered_data(std::string_view label, std::span<const std::string_view> texts,
                          std::size_t most_bytes = kLongestDatum);

}  // namespace conspect
