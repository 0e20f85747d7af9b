#pragma once

#include <span>
#include <vector>

#include "conspect/analysis.h"
#include "embed/encoders.h"

namespace conspect {

/// Throws `InputError` if the options have a codebook that does not suit the others, or the questions.
void check_codebook(const Options& options, std::span<const Question> questions);

/// The entries that are for this question, or for all.
std::vector<Code> codes_for(std::span<const Code> codebook, const Question& question);

/// A unit vector for each, from its name, description and examples.
Matrix embed_codes(std::span<const Code> codes, const Encoders& encoders, const Monitor& monitor);

/// Gives a theme without texts to each code that has none.
void add_unused_codes(std::span<const Code> codes, Analysis& analysis);

}  // namespace conspect
