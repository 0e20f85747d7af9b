#pragma once

#include "conspect/corpus.h"

namespace conspect::cli {

/// Prints how the input is read to standard output.
void inspect(const InputOptions& options, bool as_json, const Monitor& monitor);

}  // namespace conspect::cli
