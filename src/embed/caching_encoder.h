#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "embed/encoders.h"

namespace conspect {

/// Spares a slow encoder the texts that it has already read, up to a limit on memory. That encoder's vector of a text
/// must not depend on the other texts.
class CachingEncoder final : public Encoder {
 public:
  explicit CachingEncoder(std::shared_ptr<const Encoder> encoder) : encoder_(std::move(encoder)) {}

  EncoderIdentity identity() const override { return encoder_->identity(); }
  std::size_t dimensions() const override { return encoder_->dimensions(); }
  bool knows_meanings() const override { return encoder_->knows_meanings(); }
  Matrix encode(std::span<const std::string_view> texts, Task& task) const override;
  const Encoder* source() const { return encoder_.get(); }

 private:
  std::shared_ptr<const Encoder> encoder_;
  mutable std::mutex mutex_;
  /// By the text's hash.
  mutable std::unordered_map<std::uint64_t, std::vector<float>> known_;
};

/// The same encoders, but that a slow one reads a sentence once, however many stages ask for it.
Encoders with_cache(Encoders encoders);

}  // namespace conspect
