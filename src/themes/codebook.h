#pragma once

#include <optional>
#include <vector>

#include "base/vector_file.h"
#include "conspect/monitor.h"
#include "themes/model.h"

namespace conspect {

struct CodedModel {
  ThemeModel model;
  /// By the model's theme: a row of the codes, or nothing for a theme that was found among the rest.
  std::vector<std::optional<std::uint32_t>> code_of;
};

/// A model whose themes are the codes, given as unit vectors, and those of `found` that no code covers. With
/// `is_closed` it has the codes alone. A code that no text suits gets no theme.
///
/// A name says little, so each code is drawn to the texts that it first wins, and takes those that are like them.
CodedModel fit_codebook(const Matrix& codes, const VectorFile& vectors, const ThemeModel& found, bool is_closed,
                        const Monitor& monitor);

}  // namespace conspect
