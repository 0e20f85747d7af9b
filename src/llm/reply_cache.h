#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace conspect {

/// Where a server's replies are kept, each under a digest of its request. Both members may be called from several
/// threads at once. The default keeps nothing.
struct ReplyCache {
  std::function<std::optional<std::string>(const std::string& key)> find = [](const std::string&) {
    return std::optional<std::string>();
  };
  /// Returns once the reply would outlive the process.
  std::function<void(const std::string& key, std::string_view reply)> keep = [](const std::string&, std::string_view) {
  };
};

}  // namespace conspect
