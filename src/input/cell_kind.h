#pragma once

#include <span>
#include <string>
#include <string_view>

namespace conspect {

enum class CellKind {
  /// Also a mark for no value, such as "NA".
  blank,
  number,
  date,
  /// One word that is not of a language: an id, a link, an address.
  code,
  text,
};

CellKind kind_of(std::string_view cell);

/// How many cells hold more than white space.
std::size_t count_filled(std::span<const std::string> cells);

/// Whether columns of free text often go by this word of a name: "comment", "review", "kommentar".
bool names_text(std::string_view word);

/// Whether a cell is a usual name for a column of any kind: "id", "Created date", "review_text".
bool is_usual_name(std::string_view cell);

}  // namespace conspect
