#pragma once

#include "conspect/analysis.h"
#include "report/masking.h"

namespace conspect {

/// A copy in which every cell, id, name, keyword and sentence is masked as `study.output` says. Its own options ask
/// for no masking. Every function that renders a `Study` calls this itself.
///
/// Its sources are spans of the masked cells; one that cut through something hidden now takes in all of it. A masked
/// id, respondent or compared value ends in " #" and the number of the first record that has it, to stay distinct.
Study masked(const Study& study);

/// Where a source of the masked copy lies in the corpus as it was read. A quote equals that slice, once masked.
Source as_read(const Source& source, const Corpus& original, const Masker& masker);

}  // namespace conspect
