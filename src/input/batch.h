#pragma once

#include <functional>

#include "base/corpus.h"
#include "input/conditions.h"

namespace conspect {

/// `read_corpus`, but that `adjust` may change the options once it sees the table.
Corpus read_adjusted(InputOptions options, Absence absence, const Monitor& monitor,
                     const std::function<void(InputOptions&, const Table&)>& adjust);

/// Has `options` name the text and question columns of `like`, unless they name as many others. Returns whether the
/// one text column's name is only a guess.
bool name_texts(const Corpus& like, InputOptions& options);

/// Reads texts for the themes of `like`: its text and question columns play the same parts, unless `options` name
/// others.
Corpus read_texts_like(const Corpus& like, InputOptions options, const Monitor& monitor);

/// The same with all its other parts and its conditions, for records that are to join it.
Corpus read_batch_like(const Corpus& like, InputOptions options, const Monitor& monitor);

/// By column of such a batch: the column of `like` that it continues, if any.
std::vector<std::optional<std::size_t>> match_columns(const Corpus& like, const Corpus& batch);

/// A corpus with some of a batch's records after its own, and any new columns. Ids stay unique.
Corpus append_records(Corpus corpus, const Corpus& batch, std::span<const std::uint32_t> records);

}  // namespace conspect
