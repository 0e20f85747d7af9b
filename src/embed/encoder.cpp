#include "embed/encoder.h"

namespace conspect {

namespace {

constexpr std::size_t kBlockTexts = 8192;
constexpr std::size_t kBlockBytes = std::size_t{2} << 20U;

}  // namespace

std::size_t block_end(std::span<const std::string_view> texts, std::size_t begin) {
  std::size_t end = begin;
  for (std::size_t bytes = 0; end < texts.size() && end - begin < kBlockTexts && bytes < kBlockBytes; ++end) {
    bytes += texts[end].size();
  }
  return end;
}

double total_bytes(std::span<const std::string_view> texts) {
  std::size_t bytes = 0;
  for (const std::string_view text : texts) bytes += text.size();
  return static_cast<double>(bytes);
}

}  // namespace conspect
