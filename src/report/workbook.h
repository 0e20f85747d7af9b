#pragma once

#include "report/report.h"

namespace conspect {

/// The sheets that `edit --from` reads.
inline constexpr std::string_view kThemesSheet = "Themes";
inline constexpr std::string_view kAnswersSheet = "Answers";
inline constexpr std::string_view kRespondentsSheet = "Respondents";

/// What the sheet of respondents calls the one who wrote a record.
std::string_view respondent_name(const Corpus& corpus, std::uint32_t record);

/// Throws `InputError` if a sheet could not hold a row for each answer.
void check_fits_workbook(const Corpus& corpus);

/// workbook.xlsx. Of the input's columns it holds the texts, the id and those that the user named.
void write_workbook(const Study& study, const Sink& sink);

}  // namespace conspect
