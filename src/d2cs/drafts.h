#pragma once

#include "judge/ratings.h"
#include "summary/summarizer.h"

namespace conspect {

/// What a model is shown of a group: its first few texts, which are a fair sample.
std::vector<std::string_view> sample_of(std::span<const Member> group, std::span<const std::string_view> texts);

/// The summarizer's sentences for each group, from a sample of its texts.
std::vector<Summary> select_sentences(const Material& material, const Summarizer& summarizer,
                                      std::span<const std::vector<Member>> groups);

/// Has a language model draft a summary from each selection and its group's sample, and `refine_model` refine it.
/// Where a call fails or strays, a summary stays as it was. These summaries are for the judge, and are never shown.
std::vector<Summary> draft_and_refine(Chat& chat, const std::string& refine_model, std::vector<Summary> selections,
                                      std::span<const std::vector<std::string_view>> samples, const Material& material);

}  // namespace conspect
