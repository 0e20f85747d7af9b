#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace conspect {

/// A language model behind the OpenAI chat-completions protocol. The key comes from the environment.
struct LlmOptions {
  /// Such as "http://localhost:11434/v1". While it is empty, no text is sent anywhere.
  std::string url;
  std::string model;

  // The rest also holds for a server of embeddings.

  /// The most calls that one job makes to a server; 0 sets no limit. Cached replies are not counted.
  std::size_t max_calls = 0;
  /// Requests under way at once.
  std::size_t parallel = 4;
  /// For one attempt at a request.
  double timeout_seconds = 300;
  /// Where a job without an output folder keeps replies. By default, a file in the user's cache folder.
  std::filesystem::path cache;
};

}  // namespace conspect
