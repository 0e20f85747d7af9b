#pragma once

#include <string_view>

#include "conspect/analysis.h"

namespace conspect {

/// The words that the outputs use.
std::string_view name_of(SentenceKind kind);
std::string_view name_of(Status status);
std::string_view name_of(Level level);
std::string_view name_of(Tone tone);
std::string_view name_of(Unit unit);

}  // namespace conspect
