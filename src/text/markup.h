#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/unicode.h"

namespace conspect {

/// A span that is not part of what a text says, and what to read in its place.
struct Markup {
  Span span;
  std::string replacement;
};

/// Finds, in order and in linear time: links, e-mail addresses, handles, HTML's tags and entities, Markdown's
/// emphasis and links, terminal escapes and control characters. Code and arithmetic ("x <- 3 * y") are left alone.
std::vector<Markup> find_markup(std::string_view text);

}  // namespace conspect
