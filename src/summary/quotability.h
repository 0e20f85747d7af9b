#pragma once

#include <vector>

#include "summary/pool.h"

namespace conspect {

/// How well a statement reads with nothing around it, from 0 to 1. What lowers it: a pronoun or conjunction that points
/// back, a fragment, a heading, a greeting, an unclosed quotation, more figures than words. A whole text is no
/// fragment.
float quotability(const Statement& statement, std::string_view text);

/// Starts of a long sentence that say its main point: each ends with a clause, and what it leaves out has no negation,
/// condition or contrast. If none of these is within `most_words`, a run-on text without punctuation is cut at a word.
std::vector<Statement> leading_clauses(const Statement& sentence, const Texts& texts, std::size_t most_words);

}  // namespace conspect
