#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/vector_file.h"
#include "themes/mention_model.h"
#include "themes/model.h"

namespace conspect {

/// For themes found in the user's own vectors. `vectors` are of the same texts, from the encoder that will read
/// clauses; `members` has some texts for each row of the theme model.
SecondThemeModel fit_stand_in(std::span<const std::vector<std::uint32_t>> members, const VectorFile& vectors);

/// A theme that a clause fits better than its text's.
struct SecondTheme {
  /// Of the theme model.
  std::uint32_t row = 0;
  /// As a share of a typical text's fit.
  float strength = 0;
};

/// `own_rows` are those of the text's main theme. The result depends on nothing but the arguments.
std::optional<SecondTheme> find_second_theme(const ThemeModel& themes, const SecondThemeModel& model,
                                             std::span<const float> vector, std::span<const std::uint32_t> own_rows);

/// Whether a theme is a subject of a text, when `claims` of its `clauses` make that claim, the best so strongly. The
/// longer the text, the more it takes.
bool is_upheld(std::size_t claims, std::size_t clauses, float strength);

}  // namespace conspect
