#pragma once

#include <string>

#include "conspect/analysis.h"

namespace conspect {

/// The content of result.json.
std::string to_json(const Analysis& analysis);

/// On one line.
std::string to_json(const Theme& theme, const Corpus& corpus);
std::string to_json(const GroupSummary& summary, const Corpus& corpus);

}  // namespace conspect
