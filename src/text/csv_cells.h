#pragma once

#include <string>
#include <string_view>

namespace conspect {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Adds a cell of CSV and the byte `after` it. One that a spreadsheet would compute gets an apostrophe before it.
void append_cell(std::string& line, std::string_view cell, char after = ',');

/// What a cell that `append_cell` wrote stands for, once a reader of CSV has read it.
std::string_view without_guard(std::string_view cell);

}  // namespace conspect
