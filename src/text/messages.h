#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "text/detection.h"
#include "text/unicode.h"

namespace conspect {

/// By the hash of a repeated ending: whether it is surely a signature, or only likely one.
using Signatures = std::map<std::uint64_t, bool>;

/// Tells what a message's author wrote for the occasion from what they quoted or always append.
class MessageFilter {
 public:
  /// Learns the signatures and disclaimers that close many of these distinct texts. `languages` must outlive it.
  MessageFilter(std::span<const std::string_view> texts, const Languages& languages);
  MessageFilter(Signatures signatures, const Languages& languages)
      : languages_(languages), signatures_(std::move(signatures)) {}

  const Signatures& signatures() const { return signatures_; }
  /// The spans that are neither quoted from another message nor a signature, in order. A text that has nothing
  /// else is kept whole.
  std::vector<Span> own_words(std::string_view text) const;

 private:
  bool is_sign_off(std::string_view line) const;
  bool has_signature_cue(std::string_view ending) const;
  std::vector<Span> without_quotations(std::string_view text) const;
  std::string_view without_repeated_ending(std::string_view text) const;

  const Languages& languages_;
  Signatures signatures_;
};

}  // namespace conspect
