#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace conspect::test {

/// A safetensors file: the header's size, the header and the data.
inline std::string safetensors_file(std::string_view header, std::string_view data) {
  const std::uint64_t size = header.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size).append(header).append(data);
}

/// Bytes as base64.
std::string to_base64(std::string_view bytes);

/// A small "precompiled_charsmap" of SentencePiece, before base64.
std::string character_table(const std::map<std::string, std::string>& replacements);

}  // namespace conspect::test
