#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "conspect/options.h"
#include "text/unicode.h"

namespace conspect {

/// Something to hide, and what takes its place: "[email]", "[phone]", "[card]" or "[name]".
struct Mask {
  Span span;
  std::string_view label;
};

/// Finds email addresses, phone numbers, card numbers and the listed names. Safe from several threads.
///
/// A listed name is found in any case, with or without accents, and run together. So is each of its words alone, but
/// for an ordinary word in lower case.
class Masker {
 public:
  /// It finds nothing unless `options.redact` is set.
  explicit Masker(const OutputOptions& options);

  /// In order, and apart from each other.
  std::vector<Mask> find(std::string_view text) const;
  std::string operator()(std::string_view text) const;

 private:
  void find_names(std::string_view text, std::vector<Mask>& masks) const;

  bool is_on_;
  /// Folded: by a name's first word, the words that follow it.
  std::unordered_multimap<std::string, std::vector<std::string>> names_;
  /// The words of the names, and whether each is an ordinary word too.
  std::unordered_map<std::string, bool> parts_;
};

/// `text` as the outputs have it. For many texts, keep a `Masker`.
std::string mask(std::string_view text, const OutputOptions& options);

std::string with_masks(std::string_view text, const std::vector<Mask>& masks);

/// The runs of letters and, apart from them, of digits. In a script without spaces each character is one.
std::vector<Span> find_runs(std::string_view text);

inline constexpr std::string_view kMaskingNotice =
    "Email addresses, phone numbers, card numbers and any listed names are masked. Masking cannot find other names, "
    "misspelt ones, postal addresses, disguised email addresses, numbers in words, unbroken numbers of under nine "
    "digits, or details that give a person away.";

}  // namespace conspect
