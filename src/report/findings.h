#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/trends.h"
#include "base/corpus.h"

namespace conspect {

/// What the date and the compared columns show of one question, and the words that every output has for it. The
/// sentences hold users' text, and leave the theme's name to the caller.
class Findings {
 public:
  /// `analysis` is one of the study's, and must outlive it.
  Findings(const Study& study, const Analysis& analysis);

  const std::vector<Comparison>& comparisons() const { return comparisons_; }
  /// Nothing if no answer has a date.
  const std::optional<Timeline>& timeline() const { return timeline_; }
  const std::string& heading(const Comparison& comparison) const { return corpus_.heading(comparison.column); }

  /// "12% (60 of 500)".
  std::string figure(const Fraction& fraction) const;
  /// "From 4.1% (20 of 490) before Apr 2026 to 12% (60 of 500) since."
  std::string describe(const Trend& trend) const;
  /// The periods, which of them are partial, and the answers without a date.
  std::string describe(const Periods& periods) const;
  /// Whether it was read as a score or a category, and what was left out.
  std::string describe(const Comparison& comparison) const;
  /// "2.10 (1.92 to 2.28)".
  static std::string describe(const MeanScore& score);

 private:
  const Corpus& corpus_;
  /// By theme: whether it came with an added batch, so that the texts before are no baseline.
  std::vector<bool> is_late_;
  std::vector<Comparison> comparisons_;
  std::optional<Timeline> timeline_;
};

inline constexpr std::string_view kNoTrendNotice = "No theme's share changed by more than chance would explain.";
inline constexpr std::string_view kNoDifferenceNotice = "No theme differs by more than chance would explain.";

}  // namespace conspect
