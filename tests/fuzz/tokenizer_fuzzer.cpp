#include "harness.h"
#include "neural/tokenizer.h"

/// A tokenizer.json, and then after any zero byte a text for it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input = conspect::fuzz::as_text(data, size);
  const std::string_view json = input.substr(0, input.find('\0'));
  try {
    const conspect::Tokenizer tokenizer("tokenizer.json", json);
    for (const std::string_view text : {json, input.substr(json.size())}) {
      const std::vector<conspect::Token> tokens = tokenizer.tokenize(text);
      if (!tokens.empty() && !tokens.front().starts_word) std::abort();
    }
  } catch (const conspect::InputError&) {
    return 0;
  }
  return 0;
}
