#pragma once

#include "arguments.h"
#include "console.h"

namespace conspect::cli {

/// Scores a result against labels or references, and prints the scores to standard output.
void evaluate(const EvaluateArguments& arguments, Format format, Console& console);

}  // namespace conspect::cli
