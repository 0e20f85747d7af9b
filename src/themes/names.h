#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "embed/encoders.h"
#include "text/texts.h"

namespace conspect {

inline constexpr const char* kRemainderName = "Miscellaneous";
/// How the name of a group begins if its best phrase is true of few of its texts.
inline constexpr std::string_view kMixedOpening = "Mixed (such as ";

struct Label {
  std::string name;
  std::vector<std::string> keywords;
  /// The best name of one phrase, for joining to another.
  std::string short_name;
  /// About what share of the group has the name's words. 0 for a name that is not from the texts.
  float cover = 0;
};

struct NameOptions {
  /// No name has the words of one of these.
  std::vector<std::string> reserved;
  /// Reads fewer texts and tries fewer phrases.
  bool is_brief = false;
  /// For groups so wide that one word may be truer than a phrase.
  bool is_broad = false;
  /// The name of what the groups are parts of. Unless it is a pair, each of their names has a word that it has not.
  std::string parent;
};

/// Whether a name joins two things.
bool is_pair(std::string_view name);

/// Names each group by a phrase from its texts that is widespread there, rare elsewhere and close to the group's
/// meaning, or by two where no one is true of most. A group that nothing marks is "Miscellaneous". No two names
/// have the same words. `vectors` are the texts', from `encoders`.
std::vector<Label> name_groups(const Texts& texts, std::span<const std::vector<Member>> groups,
                               const Encoders& encoders, const VectorFile& vectors, const NameOptions& options,
                               const Monitor& monitor);

/// With a capital, unless the first word has a casing of its own, as "iPhone" has.
std::string as_title(std::string_view phrase);

}  // namespace conspect
