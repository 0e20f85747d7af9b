#include "llm/endpoint.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/environment.h"
#include "conspect/error.h"
#include "net/http.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::string_view kOpenAiOrigin = "https://api.openai.com:443";
constexpr const char* kKeyVariable = "CONSPECT_API_KEY";
constexpr const char* kEmbeddingKeyVariable = "CONSPECT_EMBED_API_KEY";

Endpoint locate(const std::string& option, const std::string& url, std::string_view path) {
  const std::size_t host = url.find("://");
  const std::string scheme = fold(url.substr(0, host));
  // The URL is not repeated, as it may hold a password.
  const auto bad_url = [&] {
    return InputError(fmt::format("{} needs a web address, such as http://localhost:11434/v1", option));
  };
  if (host == std::string::npos || (scheme != "http" && scheme != "https")) throw bad_url();
  const std::size_t query = std::min(url.find_first_of("?#"), url.size());
  std::string base = url.substr(0, query);
  while (base.ends_with('/')) base.pop_back();
  if (base.ends_with(path)) {
    base.resize(base.size() - path.size());
  } else if (base.find('/', host + 3) == std::string::npos) {
    base += "/v1";
  }
  try {
    return {.option = option,
            .origin = origin_of(url),
            .url = fmt::format("{}{}{}", base, path, url.substr(query)),
            .models_url = fmt::format("{}/models{}", base, url.substr(query))};
  } catch (const InputError&) {
    throw bad_url();
  }
}

/// Takes the key from the first of the variables that is set.
void find_key(Endpoint& endpoint, std::vector<const char*> variables) {
  endpoint.key_variable = variables.back();
  if (endpoint.origin == kOpenAiOrigin) variables.push_back("OPENAI_API_KEY");
  for (const char* variable : variables) {
    endpoint.key = trim(environment({variable}).value_or(""));
    if (endpoint.key.empty()) continue;
    if (std::ranges::any_of(endpoint.key, [](unsigned char byte) { return byte <= ' ' || byte > '~'; })) {
      throw InputError(fmt::format("{} holds a space or a character that no key has; copy the key again", variable));
    }
    endpoint.key_variable = variable;
    return;
  }
}

}  // namespace

Endpoint chat_endpoint(const LlmOptions& options) {
  Endpoint endpoint = locate("--llm", options.url, "/chat/completions");
  if (options.model.empty()) throw InputError("--llm needs --llm-model NAME, the model's name on that server");
  endpoint.model = options.model;
  find_key(endpoint, {kKeyVariable});
  return endpoint;
}

Endpoint embedding_endpoint(const Options& options) {
  Endpoint endpoint = locate("--embed-url", options.embedding.url, "/embeddings");
  if (options.embedding.model.empty()) {
    throw InputError("--embed-url needs --embedding-model NAME, the model's name on that server");
  }
  endpoint.model = options.embedding.model;
  std::vector variables{kEmbeddingKeyVariable};
  if (options.llm.url.empty() || chat_endpoint(options.llm).origin == endpoint.origin)
    variables.push_back(kKeyVariable);
  find_key(endpoint, variables);
  return endpoint;
}

}  // namespace conspect
