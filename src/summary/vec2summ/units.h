#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace conspect::vec2summ {

enum class Role : std::uint8_t { kWord, kPause, kStop };

/// What edits move: a word, or the punctuation after one.
struct Unit {
  std::string_view text;
  Role role = Role::kWord;
  /// Whether a space comes before it, if anything does.
  bool is_spaced = false;
};

/// A sentence's units, without its brackets and double quotation marks, which an edit could leave unpaired. They
/// start with a word and end with the only stop, which is empty if the sentence had none. None if it has no word.
std::vector<Unit> split_units(std::string_view sentence);

}  // namespace conspect::vec2summ
