#include "support/model_files.h"

#include <openssl/evp.h>

#include <vector>

#include "analysis/themes.h"
#include "base/files.h"

namespace conspect::test {

std::string to_base64(std::string_view bytes) {
  std::string text(2 * bytes.size() + 4, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())));
  return text;
}

std::string character_table(const std::map<std::string, std::string>& replacements) {
  // A unit holds its label, a flag for a leaf, and the offset to its children. Here each node's children get a
  // block of 256 units to themselves, and the leaf is child 0.
  std::vector<std::uint32_t> units(256);
  const auto children_of = [&](std::uint32_t node) {
    if (units[node] >> 10U == 0) {
      units[node] |= (node ^ static_cast<std::uint32_t>(units.size())) << 10U;
      units.resize(units.size() + 256);
    }
    return node ^ (units[node] >> 10U);
  };
  std::string texts;
  for (const auto& [from, to] : replacements) {
    std::uint32_t node = 0;
    for (const unsigned char byte : from) {
      node = children_of(node) ^ byte;
      units[node] |= byte;
    }
    const std::uint32_t leaf = children_of(node);
    units[node] |= 0x100U;
    units[leaf] = 0x80000000U | static_cast<std::uint32_t>(texts.size());
    texts.append(to) += '\0';
  }
  units.insert(units.begin(), static_cast<std::uint32_t>(units.size() * 4));
  return std::string(bytes_of(units)) + texts;
}

}  // namespace conspect::test
