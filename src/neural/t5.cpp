#include "neural/t5.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/indices.h"
#include "base/task.h"
#include "base/vector_math.h"
#include "conspect/error.h"
#include "neural/distance_buckets.h"

namespace conspect {

namespace {

constexpr float kEpsilon = 1e-6F;

/// The table has four names, of which a checkpoint may keep any one.
MatrixView read_tokens(Safetensors& weights, const std::string& prefix) {
  for (const char* name : {"encoder.embed_tokens.weight", "decoder.embed_tokens.weight", "lm_head.weight"}) {
    if (!weights.contains(prefix + "shared.weight") && weights.contains(prefix + name))
      return weights.matrix(prefix + name);
  }
  return weights.matrix(prefix + "shared.weight");
}

/// Each row over its root mean square, times `gain`.
Matrix normed(Matrix rows, std::span<const float> gain) {
  for (std::size_t index = 0; index < rows.rows(); ++index) {
    const std::span<float> row = rows.row(index);
    const float factor = 1 / std::sqrt(dot(row, row) / static_cast<float>(row.size()) + kEpsilon);
    for (std::size_t at = 0; at < row.size(); ++at) row[at] *= factor * gain[at];
  }
  return rows;
}

void add_output(const Linear& layer, MatrixView input, Matrix& states) {
  add_scaled(states.values(), apply_linear(layer, input, states.columns()).values());
}

void feed_forward(const T5Stack& stack, const T5Stack::Block& block, Matrix& states) {
  Matrix inner = apply_linear(block.expand, normed(states, block.norm), stack.inner_width);
  for (float& value : inner.values()) value = std::max(value, 0.0F);
  add_output(block.contract, inner, states);
}

/// What a query sees of one token. `bias` is by head, or empty.
struct Seen {
  std::span<const float> key, value, bias;
};

/// Replaces a query by what its heads attend to. Unlike `attend`, it takes keys that lie apart, and scales no score.
void attend_row(std::span<float> query, std::span<const Seen> seen, std::size_t heads) {
  const std::size_t width = query.size() / heads;
  std::vector<float> scores(seen.size());
  for (std::size_t head = 0; head < heads; ++head) {
    const std::span<float> own = query.subspan(head * width, width);
    std::ranges::transform(seen, scores.begin(), [&](const Seen& token) {
      return dot(own, token.key.subspan(head * width, width)) + (token.bias.empty() ? 0 : token.bias[head]);
    });
    const float highest = std::ranges::max(scores);
    float total = 0;
    std::ranges::fill(own, 0.0F);
    for (std::size_t token = 0; token < seen.size(); ++token) {
      // The floor keeps the products clear of slow subnormal numbers.
      const float weight = std::exp(std::max(scores[token] - highest, -50.0F));
      add_scaled(own, seen[token].value.subspan(head * width, width), weight);
      total += weight;
    }
    scale(own, 1 / total);
  }
}

/// The queries, keys and values of self-attention.
struct Projections {
  Projections(const T5Stack& stack, const T5Stack::Attention& layers, const Matrix& states) {
    const Matrix input = normed(states, layers.norm);
    queries = apply_linear(layers.query, input, stack.attention_width);
    keys = apply_linear(layers.key, input, stack.attention_width);
    values = apply_linear(layers.value, input, stack.attention_width);
  }

  Matrix queries, keys, values;
};

}  // namespace

Matrix apply_linear(const Linear& layer, MatrixView rows, std::size_t outputs) {
  Matrix out(rows.rows, outputs);
  LinearInput input;
  layer.multiply(input.assign(rows), out.view());
  return out;
}

T5Stack::T5Stack(Safetensors& weights, const std::string& prefix, const std::string& part, const Monitor& monitor)
    : tokens(read_tokens(weights, prefix)) {
  const bool is_decoder = part == "decoder";
  const auto layer = [&](std::size_t block, int index) {
    return fmt::format("{}{}.block.{}.layer.{}.", prefix, part, block, index);
  };
  const int last = is_decoder ? 2 : 1;
  distance_bias = weights.matrix(layer(0, 0) + "SelfAttention.relative_attention_bias.weight");
  attention_width = weights.matrix(layer(0, 0) + "SelfAttention.q.weight").rows;
  inner_width = weights.matrix(layer(0, last) + "DenseReluDense.wi.weight").rows;
  if (distance_bias.rows != kDistanceBuckets || attention_width % distance_bias.columns != 0 || tokens.rows <= kT5End) {
    throw InputError("the sizes of its tensors are not those of a T5");
  }

  const auto linear = [&](const std::string& name, std::size_t outputs, std::size_t inputs) {
    check_cancelled(monitor);
    return Linear(weights.matrix(name + ".weight", outputs, inputs), {}, std::nullopt);
  };
  const auto norm = [&](const std::string& name) { return weights.vector(name + "layer_norm.weight", width()); };
  const auto attention = [&](const std::string& name, const std::string& kind) {
    const auto inward = [&](const char* role) { return linear(name + kind + role, attention_width, width()); };
    return Attention{norm(name), inward(".q"), inward(".k"), inward(".v"),
                     linear(name + kind + ".o", width(), attention_width)};
  };
  for (std::size_t block = 0; weights.contains(layer(block, 0) + "SelfAttention.q.weight"); ++block) {
    blocks.push_back(
        {.self = attention(layer(block, 0), "SelfAttention"),
         .cross = is_decoder ? std::make_unique<Attention>(attention(layer(block, 1), "EncDecAttention")) : nullptr,
         .norm = norm(layer(block, last)),
         .expand = linear(layer(block, last) + "DenseReluDense.wi", inner_width, width()),
         .contract = linear(layer(block, last) + "DenseReluDense.wo", width(), inner_width)});
  }
  final_norm = norm(prefix + part + ".final_");
}

Matrix T5Stack::look_up(std::span<const std::uint32_t> ids) const {
  if (std::ranges::any_of(ids, [&](std::uint32_t id) { return id >= tokens.rows; })) {
    throw InputError("the model's tokenizer.json has more tokens than its weights do");
  }
  return select_rows(tokens, ids);
}

Matrix T5Encoder::forward(Matrix states, std::span<const std::uint32_t> positions, const Monitor& monitor) const {
  std::vector<Seen> seen(states.rows());
  for (const T5Stack::Block& block : stack_.blocks) {
    check_cancelled(monitor);
    Projections own(stack_, block.self, states);
    for (std::size_t query = 0; query < seen.size(); ++query) {
      for (std::size_t key = 0; key < seen.size(); ++key) {
        const std::size_t bucket = distance_bucket(std::ptrdiff_t{positions[key]} - std::ptrdiff_t{positions[query]});
        seen[key] = {own.keys.row(key), own.values.row(key), stack_.distance_bias.row(bucket)};
      }
      attend_row(own.queries.row(query), seen, stack_.distance_bias.columns);
    }
    add_output(block.self.output, own.queries, states);
    feed_forward(stack_, block, states);
  }
  return normed(std::move(states), stack_.final_norm);
}

Matrix T5Encoder::forward(Matrix states, const Monitor& monitor) const {
  const std::vector<std::uint32_t> positions = indices(states.rows());
  return forward(std::move(states), positions, monitor);
}

T5Decoder::T5Decoder(Safetensors& weights, const std::string& prefix, const Monitor& monitor)
    : stack_(weights, prefix, "decoder", monitor), head_(stack_.tokens, {}, std::nullopt) {}

T5Decoder::Memory T5Decoder::remember(MatrixView encoded) const {
  Memory memory;
  for (const T5Stack::Block& block : stack_.blocks) {
    memory.keys.push_back(apply_linear(block.cross->key, encoded, stack_.attention_width));
    memory.values.push_back(apply_linear(block.cross->value, encoded, stack_.attention_width));
  }
  return memory;
}

Matrix T5Decoder::step(std::span<Past> outputs, std::span<const std::uint32_t> ids, const Monitor& monitor) const {
  Matrix states = stack_.look_up(ids);
  for (Past& past : outputs)
    past.tokens.push_back(std::make_shared<Matrix>(2 * stack_.blocks.size(), stack_.attention_width));
  for (std::size_t depth = 0; depth < stack_.blocks.size(); ++depth) {
    check_cancelled(monitor);
    const T5Stack::Block& block = stack_.blocks[depth];
    Projections own(stack_, block.self, states);
    for (std::size_t row = 0; row < outputs.size(); ++row) {
      const auto& tokens = outputs[row].tokens;
      std::ranges::copy(own.keys.row(row), tokens.back()->row(2 * depth).begin());
      std::ranges::copy(own.values.row(row), tokens.back()->row(2 * depth + 1).begin());
      std::vector<Seen> seen;
      for (const std::shared_ptr<Matrix>& token : tokens) {
        const std::size_t bucket = past_distance_bucket(tokens.size() - 1 - seen.size());
        seen.push_back({token->row(2 * depth), token->row(2 * depth + 1), stack_.distance_bias.row(bucket)});
      }
      attend_row(own.queries.row(row), seen, stack_.distance_bias.columns);
    }
    add_output(block.self.output, own.queries, states);

    Matrix queries = apply_linear(block.cross->query, normed(states, block.cross->norm), stack_.attention_width);
    for (std::size_t row = 0; row < outputs.size(); ++row) {
      const Memory& memory = *outputs[row].memory;
      std::vector<Seen> seen;
      for (std::size_t token = 0; token < memory.keys[depth].rows(); ++token) {
        seen.push_back({memory.keys[depth].row(token), memory.values[depth].row(token), {}});
      }
      attend_row(queries.row(row), seen, stack_.distance_bias.columns);
    }
    add_output(block.cross->output, queries, states);
    feed_forward(stack_, block, states);
  }
  states = normed(std::move(states), stack_.final_norm);
  scale(states.values(), 1 / std::sqrt(static_cast<float>(stack_.width())));
  return apply_linear(head_, states, stack_.tokens.rows);
}

}  // namespace conspect
