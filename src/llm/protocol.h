#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/matrix.h"
#include "llm/chat.h"

namespace conspect {

// The bodies of requests and responses in OpenAI's protocol. A reader gives nothing for a body of another form.

/// What one model's server accepts.
struct ServerDialect {
  bool takes_schema = true;
  bool takes_temperature = true;
  /// Else it wants `max_completion_tokens`.
  bool takes_max_tokens = true;
  /// The model reasons before it answers, and needs room for that.
  bool reasons = false;

  bool operator==(const ServerDialect&) const = default;
};

/// The prompt must name its model.
std::string chat_request(const Prompt& prompt, const ServerDialect& dialect);

struct Completion {
  /// Without any reasoning.
  std::string text;
  bool is_refused = false;
  bool is_cut_off = false;
  bool has_reasoned = false;
  std::size_t tokens = 0;
};

std::optional<Completion> read_completion(std::string_view body);

/// The `Reply::values` of the JSON object in a text, if it fits the schema. A code fence or words around it do no harm.
std::optional<std::map<std::string, std::string>> read_values(std::string_view text, std::string_view schema);

std::string embedding_request(std::string_view model, std::span<const std::string_view> texts);

/// `count` finite vectors of one length, in the order of the request.
std::optional<Matrix> read_embeddings(std::string_view body, std::size_t count);

/// Names a model and holds nothing to work on, so it costs nothing.
std::string idle_request(std::string_view model);

/// The message, code, type and parameter of an error, as far as the body has them.
std::string read_error(std::string_view body);

bool is_json_object(std::string_view body);

}  // namespace conspect
