#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "embed/encoders.h"
#include "text/detection.h"

namespace conspect {

/// A sentence that a model wrote, and the real passages that it cites.
struct Claim {
  std::string_view text;
  std::vector<std::string_view> sources;
};

/// Why a written sentence is dropped.
enum class Objection { kNoSource, kNumber, kName, kNegation, kFar };

/// The word that the outputs use.
std::string_view name_of(Objection objection);

/// For each claim, the first objection to it, if any. Passing is no proof that a claim is true to its sources.
std::vector<std::optional<Objection>> screen(std::span<const Claim> claims, const Languages& languages,
                                             const Encoders& encoders, const Monitor& monitor);

}  // namespace conspect
