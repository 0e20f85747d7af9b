#pragma once

#include "conspect/options.h"
#include "text/texts.h"

namespace conspect {

/// A monitor for a run on these texts that reports the share done of the whole run, and not of each stage, so that
/// time left can be told from it. Where a server or a paper's method sets the pace, it is `monitor` itself.
Monitor with_overall_progress(const Monitor& monitor, const Texts& texts, const Options& options);

}  // namespace conspect
