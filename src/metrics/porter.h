#pragma once

#include <string>

namespace conspect {

/// The stem of a lower-case English word by Porter's algorithm (1980), as ROUGE-1.5.5 has it.
///
/// Snowball's "porter" would not do: ROUGE has the later rules for -bli and -logi, and its fourth step goes on to
/// strip -ment, -ent or -ion from what the first suffix left, so that "governmental" meets "government".
std::string porter_stem(std::string word);

}  // namespace conspect
