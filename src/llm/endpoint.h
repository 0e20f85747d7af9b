#pragma once

#include <string>
#include <string_view>

#include "conspect/options.h"

namespace conspect {

/// Where one kind of request goes, and with what key.
struct Endpoint {
  /// The option that named it, for errors.
  std::string option;
  /// Scheme, host and port: all of the address that may be shown.
  std::string origin;
  std::string url;
  std::string models_url;
  std::string model;
  /// The environment variable that `key` is from, or should have been.
  std::string key_variable;
  std::string key;
};

// A URL may be the protocol's base, such as "https://host/v1", the full address, or the host alone. Both functions
// throw `InputError` for a bad URL or a missing model, and make no request.

/// Its key is CONSPECT_API_KEY, or for OpenAI's own host, failing that, OPENAI_API_KEY.
Endpoint chat_endpoint(const LlmOptions& options);

/// Its key is CONSPECT_EMBED_API_KEY; or as above, but never the key of a chat server on another host.
Endpoint embedding_endpoint(const Options& options);

}  // namespace conspect
