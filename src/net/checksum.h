#pragma once

#include <string>
#include <string_view>

#include "base/files.h"
#include "conspect/monitor.h"

namespace conspect {

/// Lower-case hexadecimal digits, exactly `digits` of them.
bool is_hex(std::string_view text, std::size_t digits);

/// Whether a file has the hub's checksum: its SHA-256 (64 digits) or, for a small file, its git blob id (40).
bool has_checksum(const File& file, std::string_view checksum, const Monitor& monitor);

}  // namespace conspect
