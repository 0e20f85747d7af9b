#include <fmt/format.h>

#include "analysis/labels.h"
#include "report/masking.h"
#include "report/report.h"
#include "text/display.h"

namespace conspect {

std::string percentage(double part, double whole) {
  if (part == 0) return "0%";
  const double share = 100.0 * part / whole;
  if (share < 0.05) return "<0.1%";
  if (part < whole && share >= 99.5) return ">99%";
  return fmt::format("{:.{}f}%", share, share < 9.95 ? 1 : 0);
}

std::string describe_levels(const Analysis& analysis) {
  return counted(analysis.themes.size(), "theme") +
         (analysis.areas.empty() ? "" : " in " + counted(analysis.areas.size(), "area"));
}

std::string sharing_notice(const OutputOptions& options) {
  const std::string columns = fmt::format(
      "report.html holds only the {}, their ids and the columns that you named. documents.csv and "
      "conspect.db hold every input column.",
      options.omit_texts ? "quotes" : "texts");
  return options.redact ? fmt::format("{} {} conspect.db is not masked.", columns, kMaskingNotice) : columns;
}

std::string describe_set_aside(const Counts& counts) {
  std::string reasons;
  for (const auto& [status, records] : counts.reasons) {
    const std::string_view reason = status == Status::no_words ? "with no words" : name_of(status);
    reasons += fmt::format("{}{} {}", reasons.empty() ? ": " : ", ", with_commas(records), reason);
  }
  return fmt::format("{} set aside{}", with_commas(counts.set_aside), reasons);
}

std::string describe_records(const Analysis& analysis) {
  const Counts counts = count_records(analysis);
  return fmt::format("Of {}, {} placed in {}, {} unplaced and {}.", counted(counts.total, "record"),
                     with_commas(counts.placed), describe_levels(analysis), with_commas(counts.unplaced),
                     describe_set_aside(counts));
}

std::string describe_ignored(const Method& method) {
  constexpr std::size_t kMostNamed = 12;
  const std::span named = std::span(method.ignored).first(std::min(method.ignored.size(), kMostNamed));
  if (named.empty()) return "";
  const std::size_t more = method.ignored.size() - named.size();
  return printable(fmt::format("These words shaped no theme: {}{}.", fmt::join(named, ", "),
                               more > 0 ? fmt::format(" and {} more", more) : ""));
}

}  // namespace conspect
