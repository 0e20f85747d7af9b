#include "embed/caching_encoder.h"

#include <algorithm>

#include "base/hash.h"

namespace conspect {

Matrix CachingEncoder::encode(std::span<const std::string_view> texts, Task& task) const {
  constexpr std::size_t kMostTexts = 100'000;
  Matrix vectors(texts.size(), dimensions());
  std::vector<std::size_t> rows;
  std::vector<std::string_view> unknown;
  std::unique_lock lock(mutex_);
  for (std::size_t row = 0; row < texts.size(); ++row) {
    if (const auto found = known_.find(hash_bytes(texts[row])); found != known_.end()) {
      std::ranges::copy(found->second, vectors.row(row).begin());
    } else {
      rows.push_back(row);
      unknown.push_back(texts[row]);
    }
  }
  lock.unlock();
  task.advance(total_bytes(texts) - total_bytes(unknown));
  const Matrix encoded = encoder_->encode(unknown, task);
  lock.lock();
  for (std::size_t index = 0; index < unknown.size(); ++index) {
    const std::span<const float> vector = encoded.row(index);
    std::ranges::copy(vector, vectors.row(rows[index]).begin());
    if (known_.size() < kMostTexts) known_.try_emplace(hash_bytes(unknown[index]), vector.begin(), vector.end());
  }
  return vectors;
}

Encoders with_cache(Encoders encoders) {
  if (!encoders.precise->knows_meanings()) return encoders;
  const bool has_student = encoders.has_student();
  encoders.precise = std::make_shared<CachingEncoder>(encoders.precise);
  if (!has_student) encoders.quick = encoders.precise;
  return encoders;
}

}  // namespace conspect
