#pragma once

#include "conspect/options.h"
#include "embed/encoders.h"
#include "llm/reply_cache.h"
#include "text/texts.h"

namespace conspect {

/// The vectors that the summarizer will invert for so many summaries. The functions below take this as `inversions`,
/// for a server's estimate.
std::size_t count_inversions(const Options& options, std::size_t summaries);

/// The encoders for a job on these texts: lexical ones if the user brings vectors, and with a student if the
/// transformer would take long. Throws `InputError` if there are no texts. `cache` is for a server of embeddings.
Encoders open_encoders(const Texts& texts, const Options& options, const Monitor& monitor, const ReplyCache& cache = {},
                       std::size_t inversions = 0);

/// The precise one alone, so that no student is taught.
std::shared_ptr<const Encoder> open_precise_encoder(const Texts& texts, const Options& options, const Monitor& monitor,
                                                    const ReplyCache& cache, std::size_t inversions = 0);

/// The ordinary texts' rows of a file that has one for each record.
VectorFile read_user_vectors(const std::filesystem::path& file, const Texts& texts, const Monitor& monitor);

}  // namespace conspect
