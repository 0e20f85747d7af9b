#pragma once

#include "conspect/options.h"
#include "embed/encoders.h"
#include "embed/vector_cache.h"
#include "llm/reply_cache.h"
#include "text/texts.h"

namespace conspect {

/// Where an encoder finds earlier work: a server's replies, or a transformer's vectors.
struct Caches {
  ReplyCache replies;
  VectorCache vectors;
};

/// The vectors that the summarizer will invert for so many summaries. The functions below take this as `inversions`,
/// for a server's estimate.
std::size_t count_inversions(const Options& options, std::size_t summaries);

/// The encoders for a job on these texts: lexical ones if the user brings vectors, and with a student if the
/// transformer would take long. Throws `InputError` if there are no texts.
Encoders open_encoders(const Texts& texts, const Options& options, const Monitor& monitor, const Caches& caches = {},
                       std::size_t inversions = 0);

/// The precise one alone, so that no student is taught.
std::shared_ptr<const Encoder> open_precise_encoder(const Texts& texts, const Options& options, const Monitor& monitor,
                                                    const Caches& caches, std::size_t inversions = 0);

/// The ordinary texts' rows of a file that has one for each of `rows` records. `row_of` gives a record's.
VectorFile read_user_vectors(const std::filesystem::path& file, std::size_t rows, const Texts& texts,
                             const std::function<std::uint32_t(std::uint32_t)>& row_of, const Monitor& monitor);

}  // namespace conspect
