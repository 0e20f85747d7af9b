#pragma once

#include "arguments.h"
#include "console.h"

namespace conspect::cli {

/// Runs the Vec2Summ paper's evaluation on a table or a run's folder, and prints the scores to standard output.
void print_fidelity(const Arguments& arguments, Console& console);

}  // namespace conspect::cli
