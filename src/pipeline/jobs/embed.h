#pragma once

#include <filesystem>

#include "base/corpus.h"
#include "conspect/options.h"

namespace conspect {

/// Writes a NumPy file of float32 with a row for each record: the model's vector of the text as it was read, or
/// zeros for a blank one. The file appears whole or not at all.
void embed_to_file(const Corpus& corpus, const Options& options, const std::filesystem::path& file,
                   const Monitor& monitor = {});

}  // namespace conspect
