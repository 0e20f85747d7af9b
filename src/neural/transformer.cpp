#include "neural/transformer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/task.h"
#include "base/vector_math.h"
#include "conspect/error.h"
#include "neural/attention.h"

namespace conspect {

namespace {

constexpr std::size_t kDistanceBuckets = 32;
constexpr std::size_t kCachedRows = 60;

/// T5's buckets, which MPNet borrows: half for each direction, exact up to 8 and logarithmic up to 128.
std::size_t distance_bucket(std::ptrdiff_t key_minus_query) {
  const auto distance = static_cast<std::size_t>(std::abs(key_minus_query));
  std::size_t bucket = distance;
  if (distance >= 8) {
    // 8 + floor(8 log16(distance / 8)), in whole numbers: a new bucket starts each time the square doubles.
    for (bucket = 8; bucket < 15 && distance * distance >= std::size_t{128} << (bucket - 8);) ++bucket;
  }
  return bucket + (key_minus_query > 0 ? kDistanceBuckets / 2 : 0);
}

/// Checkpoints saved with a task's head put the encoder's tensors under a prefix.
std::string prefix_of(const Safetensors& weights) {
  for (const std::string prefix : {"bert.", "roberta.", "mpnet."}) {
    if (weights.contains(prefix + "embeddings.word_embeddings.weight")) return prefix;
  }
  return "";
}

}  // namespace

struct Transformer::Workspace {
  MutableView queries, keys, values, attended;
};

Transformer::Transformer(const TransformerConfig& config, const std::filesystem::path& weights,
                         std::optional<ByteKernel> kernel)
    : config_(config), kernel_(kernel), weights_(weights), token_type_(config.width) {
  const std::string prefix = prefix_of(weights_);
  const auto table = [&](std::string_view name, std::size_t rows) {
    return weights_.matrix(fmt::format("{}embeddings.{}_embeddings.weight", prefix, name), rows, config_.width);
  };
  tokens_ = table("word", config_.vocabulary);
  positions_ = table("position", config_.positions);
  if (config_.token_types > 0) add_scaled(token_type_, table("token_type", config_.token_types).row(0));
  embedding_norm_ = read_norm(prefix + "embeddings.LayerNorm");
  for (std::size_t layer = 0; layer < config_.layers; ++layer) {
    layers_.push_back(read_layer(fmt::format("{}encoder.layer.{}.", prefix, layer)));
  }
  if (config_.architecture == Architecture::kMpnet) read_distance_bias(prefix + "encoder.relative_attention_bias.weight");
}

Linear Transformer::read_linear(const std::string& name, std::size_t outputs, std::size_t inputs) {
  return {weights_.matrix(name + ".weight", outputs, inputs), weights_.vector(name + ".bias", outputs), kernel_};
}

Norm Transformer::read_norm(const std::string& name) {
  const bool has_old_names = weights_.contains(name + ".gamma");
  return {weights_.vector(name + (has_old_names ? ".gamma" : ".weight"), config_.width),
          weights_.vector(name + (has_old_names ? ".beta" : ".bias"), config_.width), config_.epsilon};
}

Transformer::Layer Transformer::read_layer(const std::string& name) {
  const bool mpnet = config_.architecture == Architecture::kMpnet;
  const std::size_t width = config_.width;
  const auto square = [&](const char* in_mpnet, const char* in_bert) {
    return read_linear(name + "attention." + (mpnet ? in_mpnet : in_bert), width, width);
  };
  return {.query = square("attn.q", "self.query"),
          .key = square("attn.k", "self.key"),
          .value = square("attn.v", "self.value"),
          .attended = square("attn.o", "output.dense"),
          .attention_norm = read_norm(name + (mpnet ? "attention.LayerNorm" : "attention.output.LayerNorm")),
          .expand = read_linear(name + "intermediate.dense", config_.inner_width, width),
          .contract = read_linear(name + "output.dense", width, config_.inner_width),
          .output_norm = read_norm(name + "output.LayerNorm")};
}

void Transformer::read_distance_bias(const std::string& name) {
  const MatrixView by_bucket = weights_.matrix(name, kDistanceBuckets, config_.heads);
  const auto reach = static_cast<std::ptrdiff_t>(config_.max_tokens()) - 1;
  distance_bias_ = Matrix(config_.heads, 2 * reach + 1);
  for (std::size_t head = 0; head < config_.heads; ++head) {
    for (std::ptrdiff_t distance = -reach; distance <= reach; ++distance) {
      distance_bias_.row(head)[distance + reach] = by_bucket.row(distance_bucket(distance))[head];
    }
  }
}

Matrix Transformer::embed(const PackedBatch& batch) const {
  Matrix states(batch.ids.size(), config_.width);
  for (std::size_t sequence = 0; sequence < batch.sequences(); ++sequence) {
    std::size_t position = config_.first_position();
    for (std::size_t token = batch.starts[sequence]; token < batch.starts[sequence + 1]; ++token) {
      const std::uint32_t id = batch.ids[token];
      if (id >= tokens_.rows) throw InputError("the model's tokenizer.json has more tokens than its weights do");
      // A text may spell out the padding token, which takes no position of its own.
      const bool is_padding = config_.architecture != Architecture::kBert && id == config_.padding_id;
      std::ranges::copy(tokens_.row(id), states.row(token).begin());
      const std::size_t place = is_padding ? config_.padding_id : position++;
      add_and_norm(states.view().row_range(token, token + 1), positions_.row_range(place, place + 1), token_type_,
                   embedding_norm_);
    }
  }
  return states;
}

void Transformer::attend_all(const PackedBatch& batch, Workspace& work) const {
  const std::size_t width = config_.width / config_.heads;
  for (std::size_t sequence = 0; sequence < batch.sequences(); ++sequence) {
    for (std::size_t head = 0; head < config_.heads; ++head) {
      const auto part = [&](MutableView all) {
        return all.row_range(batch.starts[sequence], batch.starts[sequence + 1])
            .column_range(head * width, (head + 1) * width);
      };
      const auto bias = distance_bias_.rows() > 0 ? distance_bias_.row(head) : std::span<const float>();
      attend(part(work.queries), part(work.keys), part(work.values), bias, part(work.attended));
    }
  }
}

Matrix Transformer::forward(const PackedBatch& batch, const Monitor& monitor) const {
  Matrix states = embed(batch);
  const std::size_t tokens = states.rows();
  // Our kernel has its weights laid out once, so it can take few rows and keep them in the cache. oneDNN lays
  // them out at every call, and wants many.
  const std::size_t block = kernel_ == ByteKernel::kShortSums ? kCachedRows : tokens;
  thread_local std::vector<float> memory;
  memory.resize(std::max(memory.size(), 4 * tokens * config_.width + block * config_.inner_width));
  const auto part = [&](std::size_t index) {
    return MutableView{&memory[index * tokens * config_.width], tokens, config_.width, config_.width};
  };
  Workspace work{part(0), part(1), part(2), part(3)};

  for (const Layer& layer : layers_) {
    check_cancelled(monitor);
    for (std::size_t begin = 0; begin < tokens; begin += block) {
      const auto rows = [&](MutableView all) { return all.row_range(begin, std::min(tokens, begin + block)); };
      layer.query.multiply(rows(states.view()), rows(work.queries));
      add_bias(rows(work.queries), layer.query.bias());
      // The keys' bias would add the same to all of a query's scores, which the softmax ignores.
      layer.key.multiply(rows(states.view()), rows(work.keys));
      layer.value.multiply(rows(states.view()), rows(work.values));
      add_bias(rows(work.values), layer.value.bias());
    }
    attend_all(batch, work);
    for (std::size_t begin = 0; begin < tokens; begin += block) {
      const MutableView own = states.view().row_range(begin, std::min(tokens, begin + block));
      const MutableView projected = work.queries.row_range(0, own.rows);
      const MutableView inner{part(4).data, own.rows, config_.inner_width, config_.inner_width};
      layer.attended.multiply(work.attended.row_range(begin, begin + own.rows), projected);
      add_and_norm(own, projected, layer.attended.bias(), layer.attention_norm);
      layer.expand.multiply(own, inner);
      add_bias_gelu(inner, layer.expand.bias());
      layer.contract.multiply(inner, projected);
      add_and_norm(own, projected, layer.contract.bias(), layer.output_norm);
    }
  }
  return states;
}

}  // namespace conspect
