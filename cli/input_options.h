#pragma once

#include "base/corpus.h"

namespace CLI {
class App;
}

namespace conspect::cli {

/// Adds INPUT... and the options that every reading command shares. Parsing fills `options`.
void add_input_options(CLI::App& command, InputOptions& options);
/// The columns that bear only on the counts of themes.
void add_counting_options(CLI::App& command, InputOptions& options);

}  // namespace conspect::cli
