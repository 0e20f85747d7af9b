#pragma once

#include <optional>

#include "summary/vec2summ/surrogate.h"

namespace conspect::vec2summ {

/// Replaces a run of a text's units by a run of the phrasebook's. Either may be empty.
struct Edit {
  Span removed;
  Span added;
  /// The place of a stop to put after what is added.
  std::optional<std::uint32_t> stop;
};

/// `text` is places of the phrasebook, as is the result.
std::vector<std::uint32_t> apply_edit(const Edit& edit, std::span<const std::uint32_t> text);

/// Some hundreds of edits that promise to turn a text's unit `vector` towards the unit `target`: insertions,
/// replacements and deletions of clauses, phrases and words. A negation comes and goes only with its clause.
std::vector<Edit> propose_edits(const Phrasebook& book, const Surrogate& surrogate, std::span<const std::uint32_t> text,
                                std::span<const float> vector, std::span<const float> target, std::size_t most_words);

}  // namespace conspect::vec2summ
