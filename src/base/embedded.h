#pragma once

#include <optional>
#include <string_view>

namespace conspect {

/// A text file that the build compiled into the library, by its path in the source tree.
std::optional<std::string_view> embedded_file(std::string_view path);

}  // namespace conspect
