#pragma once

#include "conspect/project.h"
#include "report/report.h"

namespace conspect {

/// As `masked(Study)`: its sources are spans of the masked cells.
SearchResult masked(const SearchResult& result);

/// On one line, with at most `limit` hits for each question.
std::string to_json(const SearchResult& result, std::size_t limit);

/// What documents.csv says of each record's theme, as JSON Lines.
void write_placements(const Study& study, const Sink& sink);

}  // namespace conspect
