#include "embed/gtr_encoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/vector_math.h"
#include "conspect/error.h"
#include "text/unicode.h"

namespace conspect {

GtrEncoder::GtrEncoder(const ModelSource& source, GtrSpace space, std::size_t window, const Monitor& monitor)
    : tokenizer_(source.require("tokenizer.json")),
      window_(window),
      weights_(source.require("model.safetensors")),
      encoder_(weights_, "", monitor),
      signature_(weights_.vector("encoder.final_layer_norm.weight", encoder_.width())) {
  std::uint64_t fingerprint = hash_pair(weights_.fingerprint(), window);
  if (space == GtrSpace::kFull) {
    Safetensors dense(source.require("2_Dense/model.safetensors"));
    if (dense.contains("linear.bias")) throw InputError("its dense layer has a bias, which GTR's has not");
    dense_.emplace(dense.matrix("linear.weight", encoder_.width(), encoder_.width()), std::span<const float>(),
                   std::nullopt);
    fingerprint = hash_pair(fingerprint, dense.fingerprint());
  }
  identity_ = {source.name + (dense_ ? " (full)" : " (raw)"), fmt::format("{:016x}", fingerprint)};
}

Matrix GtrEncoder::encode(std::span<const std::string_view> texts, Task& task) const {
  Matrix vectors(texts.size(), dimensions());
  parallel_for(texts.size(), [&](std::size_t text) {
    TokenIds ids;
    for (const Token& token : tokenizer_.tokenize(trim(texts[text]))) ids.push_back(token.id);
    ids.resize(std::min(ids.size(), window_ - 1));
    ids.push_back(tokenizer_.closing_id());
    const std::vector<float> mean = mean_row(encoder_.forward(encoder_.look_up(ids), task.monitor()));
    if (!std::isfinite(dot(mean, mean))) {
      throw InputError(
          fmt::format("the model {} is damaged, as it gives no numbers; delete it and fetch it again", identity_.name));
    }
    std::ranges::copy(mean, vectors.row(text).begin());
    task.advance(static_cast<double>(texts[text].size()));
  });
  if (!dense_) return vectors;
  vectors = apply_linear(*dense_, vectors, dimensions());
  normalize_rows(vectors);
  return vectors;
}

}  // namespace conspect
