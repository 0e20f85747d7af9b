#pragma once

#include <string>
#include <string_view>

#include "input/table_reader.h"

namespace conspect {

struct DecodedText {
  /// Valid UTF-8, without a byte-order mark.
  std::string text;
  std::string encoding;
};

/// Converts from the options' encoding, else from the one that ICU detects. A note counts the bytes that are not
/// valid in it, which become U+FFFD. Throws `InputError` where ICU cannot tell.
DecodedText decode(std::string_view bytes, const ReadContext& context);

/// Replaces each malformed sequence with U+FFFD.
std::string valid_utf8(std::string_view bytes);

}  // namespace conspect
