#pragma once

#include "neural/t5.h"

namespace conspect {

/// For each encoded sequence, the `beam` outputs with the highest log probability per token, the best first. A beam of
/// 1 is greedy. It follows the defaults of `generate` in Hugging Face's transformers.
///
/// An output lacks the starting token, and ends with `kT5End` unless it reached `most_tokens`.
std::vector<std::vector<TokenIds>> beam_search(const T5Decoder& decoder, std::span<const Matrix> encoded,
                                               std::size_t beam, std::size_t most_tokens, const Monitor& monitor);

}  // namespace conspect
