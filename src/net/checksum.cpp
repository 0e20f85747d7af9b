#include "net/checksum.h"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "base/task.h"

namespace conspect {

bool is_hex(std::string_view text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool has_checksum(const File& file, std::string_view checksum, const Monitor& monitor) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const bool is_git_blob = checksum.size() == 40;
  const std::uint64_t size = file.size();
  EVP_DigestInit_ex(context.get(), is_git_blob ? EVP_sha1() : EVP_sha256(), nullptr);
  if (is_git_blob) {
    const std::string header = fmt::format("blob {}", size);
    EVP_DigestUpdate(context.get(), header.c_str(), header.size() + 1);
  }
  std::vector<std::byte> block(std::size_t{1} << 20U);
  for (std::uint64_t at = 0; at < size; at += block.size()) {
    check_cancelled(monitor);
    block.resize(std::min<std::uint64_t>(block.size(), size - at));
    file.read_at(at, block);
    EVP_DigestUpdate(context.get(), block.data(), block.size());
  }
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned length = 0;
  EVP_DigestFinal_ex(context.get(), digest.data(), &length);
  return fmt::format("{:02x}", fmt::join(digest.begin(), digest.begin() + length, "")) == checksum;
}

}  // namespace conspect
