#pragma once

#include <functional>

#include "base/corpus.h"

namespace conspect {

/// Reads standard input for the themes of `like`, and calls `take` with the whole records that have arrived, as soon
/// as there are any. They may be JSON Lines, CSV or TSV with a header, or a text on each line; any other format is read
/// to its end first. Every corpus has the first one's columns, and record numbers run on.
void read_stream(const Corpus& like, const InputOptions& options, const Monitor& monitor,
                 const std::function<void(Corpus)>& take);

}  // namespace conspect
