#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/matrix.h"
#include "base/task.h"
#include "embed/term_table.h"

namespace conspect {

/// Says which vector space an encoder gives. Vectors of different identities must never be mixed.
struct EncoderIdentity {
  /// A name on the hub, a folder's own name, or "lexical"; never a path.
  std::string name;
  /// A fingerprint of the weights.
  std::string revision;

  bool operator==(const EncoderIdentity&) const = default;
};

/// Turns texts into vectors, close for texts that mean much the same.
class Encoder {
 public:
  virtual ~Encoder() = default;

  virtual EncoderIdentity identity() const = 0;
  virtual std::size_t dimensions() const = 0;
  /// Whether it knows more of words than the corpus at hand shows.
  virtual bool knows_meanings() const { return true; }
  /// Null unless it learnt from the corpus.
  virtual const TermTable* learnt() const { return nullptr; }
  /// A row per text, not always of unit length; zeros where the encoder can say nothing. The same list gives
  /// the same bytes on any number of workers. Advances `task` by the texts' sizes in bytes.
  virtual Matrix encode(std::span<const std::string_view> texts, Task& task) const = 0;
};

/// Where to end the block of `texts` that starts at `begin`, so that its tokens and vectors take little memory.
std::size_t block_end(std::span<const std::string_view> texts, std::size_t begin);

/// The total of the texts' sizes, as `encode` counts progress.
double total_bytes(std::span<const std::string_view> texts);

}  // namespace conspect
