#pragma once

#include <string>
#include <string_view>

namespace conspect {

// Texts and numbers as people are shown them.

/// One line that is safe on a terminal: each run of white space becomes a space, and control characters,
/// direction overrides and malformed bytes are dropped or replaced.
std::string printable(std::string_view text);
/// The columns that a terminal gives a printable text.
std::size_t display_width(std::string_view text);
/// A printable text cut to at most `width` columns, with an ellipsis if anything is lost.
std::string shorten(std::string_view text, std::size_t width);
/// Trimmed, with one space for each run of white space.
std::string one_line(std::string_view text);
/// A user's name or value in quotation marks, cut to suit a message.
std::string in_quotes(std::string_view text);
/// 12345 as "12,345".
std::string with_commas(std::size_t number);
/// "1 text", "12,345 texts".
std::string counted(std::size_t number, std::string_view noun);

}  // namespace conspect
