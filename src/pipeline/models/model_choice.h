#pragma once

#include <memory>
#include <string>

#include "conspect/options.h"
#include "embed/transformer_encoder.h"
#include "text/detection.h"

namespace conspect {

/// The model that the user named, or else the default for these languages; a choice other than English is noted.
std::string choose_model(const EmbeddingOptions& options, const Languages& languages, const Monitor& monitor);

/// Whether texts go through a transformer on this machine.
bool uses_transformer(const EmbeddingOptions& options);

/// In 32-bit floats if `thorough`, and else in the fastest arithmetic that the processor has.
std::unique_ptr<TransformerEncoder> open_transformer(const std::string& model, bool thorough, const Monitor& monitor,
                                                     VectorCache cache = {});

}  // namespace conspect
