#pragma once

#include <memory>

#include "conspect/options.h"
#include "summary/summarizer.h"

namespace conspect {

inline constexpr std::size_t kWholeSummaryWords = 120;
inline constexpr std::size_t kThemeSummaryWords = 60;

std::unique_ptr<Summarizer> make_summarizer(const SummaryOptions& options);

}  // namespace conspect
