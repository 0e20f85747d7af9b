#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/vector_file.h"
#include "text/texts.h"

namespace conspect {

/// What some columns, such as the hotel or the product, explain of the texts' vectors.
///
/// Only the search for themes sees the vectors without it. The model is then fitted to the plain ones, and learns
/// by itself to discount what differs inside every theme: so it places a new text without knowing its columns.
class Controls {
 public:
  /// For no column.
  Controls() = default;
  /// For the corpus's control columns. Each value is a group; many different numbers form ten of equal size.
  Controls(const Texts& texts, const VectorFile& vectors);

  /// From the unit vectors of these texts, takes out how their groups' means differ from the mean of all.
  Matrix remove_from(Matrix vectors, std::span<const std::uint32_t> texts) const;

 private:
  struct Column {
    /// By ordinary text: a row of `offsets`, or past them if the group is too small to tell.
    std::vector<std::uint32_t> group_of;
    Matrix offsets;
  };

  std::vector<Column> columns_;
};

/// The short values with words that several records have in the control columns: names that no theme should bear.
std::vector<std::string> control_values(const Corpus& corpus);

}  // namespace conspect
