#include "llm/prompt_data.h"

#include <fmt/core.h>

#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

/// Control tokens look like "<|im_end|>", "</s>" or "[INST]", and servers read them inside a message too.
bool may_open_token(std::string_view rest) {
  if (rest.size() < 2 || rest[1] == ' ') return false;
  return rest[0] == '<' || (rest[0] == '[' && !is_digit(first_character(rest.substr(1))));
}

}  // namespace

std::string labelled_datum(std::string_view label, std::string_view text, std::size_t most_bytes) {
  const bool is_cut = text.size() > most_bytes;
  const std::string line = printable(start_of(text, most_bytes));
  std::string escaped;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (may_open_token(std::string_view(line).substr(at))) {
      escaped += fmt::format("\\u{:04x}", static_cast<unsigned>(line[at]));
      continue;
    }
    if (line[at] == '"' || line[at] == '\\') escaped += '\\';
    escaped += line[at];
  }
  return fmt::format("{}: \"{}{}\"\n", label, escaped, is_cut ? "…" : "");
}

std::string numbered_data(std::string_view label, std::span<const std::string_view> texts, std::size_t most_bytes) {
  std::string data = fmt::format("{}:\n", label);
  for (std::size_t index = 0; index < texts.size(); ++index) {
    data += labelled_datum(std::to_string(index + 1), texts[index], most_bytes);
  }
  return data;
}

}  // namespace conspect
