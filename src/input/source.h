#pragma once

#include <filesystem>
#include <string>

#include "conspect/monitor.h"

namespace conspect {

/// All the bytes of a file, a pipe or, for "-", standard input; unzipped if they are gzip.
std::string read_bytes(const std::filesystem::path& path, const Monitor& monitor);

/// The same bytes, unless they are gzip.
std::string unzipped(std::string bytes, std::string_view name, const Monitor& monitor);

/// In lower case and without any ".gz": ".csv" for "Data.CSV.gz".
std::string extension_of(const std::filesystem::path& path);

/// Reads to the end, and notices a cancellation even while nothing arrives. Past `limit` bytes it stops early.
std::string read_descriptor(int descriptor, std::string_view name, std::size_t limit, const Monitor& monitor);

}  // namespace conspect
