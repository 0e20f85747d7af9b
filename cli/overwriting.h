#pragma once

#include <filesystem>
#include <string_view>

#include "base/corpus.h"

namespace conspect::cli {

// Each throws `InputError` if an output would take the place of a file that the user still needs.

void protect_input(const InputOptions& input, const std::filesystem::path& output);
/// For each report that a project's folder may get.
void protect_input_from_reports(const InputOptions& input, const std::filesystem::path& folder);
void protect_project(const std::filesystem::path& folder, const std::filesystem::path& output);
/// An output may replace only one of its own kind, which has `mark` in its first line. None is a workbook.
void protect_other_kinds(const std::filesystem::path& output, std::string_view mark);

}  // namespace conspect::cli
