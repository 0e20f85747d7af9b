#pragma once

#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <string>

namespace conspect {

/// The value of the first of these environment variables that is set and not empty.
inline std::optional<std::string> environment(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') return value;
  }
  return std::nullopt;
}

}  // namespace conspect
