#pragma once

#include <string_view>

namespace conspect {

// How the outputs for people speak of Vec2Summ's reconstructions.

inline constexpr std::string_view kReconstructedLabel = "Reconstructed, nobody's words";
inline constexpr std::string_view kReconstructedNotice =
    "What is marked as reconstructed is nobody's words: it was made from a sampled vector, and may say what no text "
    "says.";

}  // namespace conspect
