#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace conspect::cli {

/// The file of --redact-names: a name on each line, or in each cell. Throws `InputError`.
std::vector<std::string> read_names(const std::filesystem::path& file);

}  // namespace conspect::cli
