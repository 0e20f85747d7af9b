#pragma once

#include <span>

#include "metrics/rouge_words.h"

namespace conspect {

/// A summary as ROUGE takes it. Only ROUGE-L heeds where a sentence ends.
using SummaryLines = std::vector<std::string>;

/// ROUGE-1 to -4, -L and -SU4 (Lin, 2004), as ROUGE-1.5.5 computes them with `-n 4 -2 4 -u -f A -p 0.5`: the matches
/// and the counts of all references are summed before they are divided.
///
/// ROUGE-L takes time in proportion to the product of the two lengths; the rest is near-linear.
RougeScores rouge(const SummaryLines& summary, std::span<const SummaryLines> references, const RougeWords& words,
                  const Monitor& monitor = {});

}  // namespace conspect
