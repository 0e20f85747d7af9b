#include "neural/detokenizer.h"

#include "neural/model_json.h"
#include "text/unicode.h"

namespace conspect {

Detokenizer::Detokenizer(const std::filesystem::path& tokenizer_json) {
  read_model_json(tokenizer_json, [&](const Json& root) {
    constexpr std::string_view kSpace = "▁";
    for (const Json& entry : root.at("model").at("vocab")) {
      std::string& piece = pieces_.emplace_back(entry.at(0).get<std::string>());
      for (std::size_t at = 0; (at = piece.find(kSpace, at)) != std::string::npos;)
        piece.replace(at, kSpace.size(), " ");
    }
    for (const Json& token : root.at("added_tokens")) {
      const std::size_t id = token.at("id");
      if (value_or(token, "special", false) && id < pieces_.size()) pieces_[id].clear();
    }
  });
}

std::string Detokenizer::text_of(std::span<const std::uint32_t> ids) const {
  std::string text;
  for (const std::uint32_t id : ids) {
    if (id < pieces_.size()) text += pieces_[id];
  }
  return std::string(trim(text));
}

}  // namespace conspect
