// Opens T5 to test_t5.py and bench/t5.py. Usage: t5_probe MODEL MOST_TOKENS < TEXTS
//
// For each line of text it prints a line of JSON: the text's ids, the greedy output and its text, the outputs of a beam
// of 4, and the logits before each token of the greedy output.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "embed/model_files.h"
#include "neural/beam_search.h"
#include "neural/detokenizer.h"

namespace conspect {
namespace {

void serve(const ModelSource& source, std::size_t most_tokens) {
  const Tokenizer tokenizer(source.require("tokenizer.json"));
  const Detokenizer detokenizer(source.require("tokenizer.json"));
  Safetensors weights(source.require("model.safetensors"));
  const T5Encoder encoder(weights, "", {});
  const T5Decoder decoder(weights, "", {});
  for (std::string line; std::getline(std::cin, line);) {
    TokenIds ids;
    for (const Token& token : tokenizer.tokenize(line)) ids.push_back(token.id);
    ids.push_back(tokenizer.closing_id());
    const Matrix encoded = encoder.forward(encoder.look_up(ids), {});
    const auto search = [&](std::size_t beam) { return beam_search(decoder, {&encoded, 1}, beam, most_tokens, {})[0]; };
    const TokenIds greedy = search(1)[0];

    const T5Decoder::Memory memory = decoder.remember(encoded);
    T5Decoder::Past past{&memory};
    std::vector<std::vector<float>> logits;
    for (std::size_t at = 0; at < greedy.size(); ++at) {
      const Matrix row = decoder.step({&past, 1}, TokenIds{at == 0 ? kT5Padding : greedy[at - 1]}, {});
      logits.emplace_back(row.values().begin(), row.values().end());
    }
    fmt::print(R"({{"ids": {}, "greedy": {}, "text": {:?}, "beams": {}, "logits": {}}})"
               "\n",
               ids, greedy, detokenizer.text_of(greedy), search(4), logits);
  }
}

}  // namespace
}  // namespace conspect

int main(int count, char** words) {
  try {
    if (count != 3) throw std::invalid_argument("usage: t5_probe MODEL MOST_TOKENS");
    conspect::serve(conspect::locate_model(words[1], {}), std::stoul(words[2]));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
