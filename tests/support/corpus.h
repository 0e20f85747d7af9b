#pragma once

#include <string>
#include <vector>

#include "base/corpus.h"
#include "conspect/options.h"

namespace conspect::test {

/// A column "text", with the ids "r0", "r1", ...
Corpus corpus_of(const std::vector<std::string>& texts);

/// Needs no model.
Options lexical_options();

}  // namespace conspect::test
