#pragma once

#include <memory>
#include <vector>

#include "base/corpus.h"

namespace conspect {

/// The `known` questions, each with its records in this corpus, and then any others in the order of their values.
/// Throws `InputError` if there are too many to give each its own themes.
std::vector<Question> find_questions(const Corpus& corpus, std::vector<Question> known = {});

/// A question's own corpus. Unless it has only some of the records, it shares their cells.
std::shared_ptr<const Corpus> corpus_of(const Question& question, const std::shared_ptr<const Corpus>& whole);

/// The corpus itself. Throws `InputError`, naming `command`, if it has several text columns that are not joined.
const Corpus& only_question(const Corpus& corpus, std::string_view command);

/// The error for a corpus in which no record has a text.
[[noreturn]] void refuse_textless(const Corpus& corpus);

}  // namespace conspect
