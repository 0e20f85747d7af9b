#pragma once

#include <memory>

#include "conspect/options.h"
#include "summary/summarizer.h"

namespace conspect {

inline constexpr std::size_t kWholeSummaryWords = 120;
inline constexpr std::size_t kThemeSummaryWords = 60;
inline constexpr std::size_t kSubthemeWords = 25;

/// A summary's length: what the user asked for, where 0 stands for the usual one.
constexpr std::size_t words_or(std::size_t asked, std::size_t usual) {
  return asked > 0 ? asked : usual;
}

/// Opens any models that it needs.
std::unique_ptr<Summarizer> make_summarizer(const Options& options, const Monitor& monitor);

/// Vec2Summ's summary of all the texts, outside a run. For a mixture it first finds their themes.
Digest reconstruct_all(const Material& material, const Summarizer& vec2summ, bool with_themes, const Options& options);

}  // namespace conspect
