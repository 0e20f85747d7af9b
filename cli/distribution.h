#pragma once

#include "arguments.h"
#include "console.h"

namespace conspect::cli {

/// Carries out one of the commands under `conspect distribution`.
void handle_distribution(const Arguments& arguments, Console& console);

}  // namespace conspect::cli
