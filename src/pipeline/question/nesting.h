#pragma once

#include <span>
#include <vector>

#include "conspect/analysis.h"
#include "conspect/options.h"
#include "summary/summaries.h"
#include "themes/controls.h"

namespace conspect {

/// The analysis's themes, as the levels above and below are drawn from them.
struct ThemeTexts {
  const Material& material;
  /// Those that the themes were found in.
  const VectorFile& vectors;
  /// By theme.
  std::span<const std::vector<Member>> members;
  std::span<const Digest> digests;
};

/// If there are too many themes to take in, gathers them into named and summarized areas.
void add_areas(const ThemeTexts& themes, const SummaryOptions& options, Analysis& analysis);

/// Opens each big theme into named and summarized subthemes, and places its records in them. Returns the rule of each:
/// its direction, and then its bias.
Matrix add_subthemes(const ThemeTexts& themes, const Controls& controls, const Options& options, Analysis& analysis);

}  // namespace conspect
