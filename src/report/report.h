#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "analysis/tally.h"
#include "conspect/analysis.h"

namespace conspect {

/// Takes a file's content, piece by piece.
using Sink = std::function<void(std::string_view)>;

/// documents.csv and mentions.csv: UTF-8 with a byte order mark, which Excel needs.
void write_documents(const Study& study, const Sink& sink);
void write_mentions(const Study& study, const Sink& sink);

/// Calls `visit` for each record in the order of the input, once for each question that it was put.
void for_each_answer(const Study& study, const std::function<void(const Analysis&, std::uint32_t record)>& visit);

/// Why a record has no theme, as documents.csv says it; or empty.
std::string note_of(const Placement& placement);

/// summary.md.
std::string render_markdown(const Study& study);

/// report.html: one page that makes no request, with no column but the text, the id and those that the user named.
std::string render_html(const Study& study);

/// What can be sent on: which files hold every input column, and what masking cannot find.
std::string sharing_notice(const OutputOptions& options);

/// "24%", with a decimal below 10%, and "<0.1%" below that.
std::string percentage(double part, double whole);

/// "11 themes", or "40 themes in 12 areas".
std::string describe_levels(const Analysis& analysis);

inline constexpr std::string_view kNoThemesNotice =
    "No clear themes: these texts are hardly more alike than unrelated sentences would be.";
inline constexpr std::string_view kAlertsNotice =
    "Found by likeness to a watch list. The list is not complete, and some entries will be false alarms: read them.";
inline constexpr std::string_view kWeakNotice =
    "A weak theme might not be found again in another sample of such texts.";

/// "96 set aside: 90 blank, 6 don't know".
std::string describe_set_aside(const Counts& counts);

/// "Of 500 records, 380 placed in 11 themes, 24 unplaced and 96 set aside: 96 blank."
std::string describe_records(const Analysis& analysis);
/// A sentence on the words that shaped no theme, or nothing.
std::string describe_ignored(const Method& method);

/// A study's themes with their quotes for examples, as a CSV file that `read_codes` reads.
std::string export_codebook(const Study& study);

}  // namespace conspect
