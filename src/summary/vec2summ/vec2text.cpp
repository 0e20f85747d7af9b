#include "summary/vec2summ/vec2text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/indices.h"
#include "base/vector_math.h"
#include "net/hub.h"
#include "neural/beam_search.h"
#include "neural/kernels.h"
#include "neural/model_json.h"

namespace conspect::vec2summ {

namespace {

// The paper's 128 counts the starting token.
constexpr std::size_t kMostTokens = 127;
constexpr float kLayerNormEpsilon = 1e-5F;

/// What a checkpoint's config.json says of the vectors that it was trained on.
struct Training {
  GtrSpace space;
  std::size_t window;
};

std::string describe(const Training& training) {
  return fmt::format("GTR's {} vectors of {} tokens", training.space == GtrSpace::kRaw ? "raw" : "full",
                     training.window);
}

Training read_training(const ModelSource& source) {
  return read_model_json(source.require("config.json"), [](const Json& json) {
    const auto embedder = value_or<std::string>(json, "embedder_model_api",
                                                value_or<std::string>(json, "embedder_model_name", "no named encoder"));
    if (embedder != "gtr_base" && embedder != "gtr_base_st") {
      throw InputError(fmt::format("it inverts \"{}\", and Conspect runs gtr_base and gtr_base_st", embedder));
    }
    const Training training{embedder == "gtr_base" ? GtrSpace::kRaw : GtrSpace::kFull, json.at("max_seq_length")};
    if (training.window < 2 || training.window > 4096) throw InputError("its max_seq_length is not from 2 to 4096");
    return training;
  });
}

/// Returns `open()`, and names the option in any failure.
template <typename Open>
auto opening(std::string_view option, const std::string& model, Open open) {
  try {
    return open();
  } catch (const DownloadError& error) {
    throw Error(
        fmt::format("{}. Without the hub, copy the model's files into a folder and pass {} FOLDER, or pass "
                    "--inverter search, which needs no further model.",
                    error.what(), option));
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot use the model {}: {}. Name another with {}", model, error.what(), option));
  }
}

/// A hypothesizer may carry a copy of the encoder that it was trained on.
void compare_with_copy(Safetensors& weights, const GtrEncoder& encoder, GtrSpace space) {
  for (const auto& [name, own_space] :
       {std::pair("embedder.final_layer_norm.weight", GtrSpace::kRaw),
        std::pair("embedder.0.auto_model.encoder.final_layer_norm.weight", GtrSpace::kFull)}) {
    if (!weights.contains(name)) continue;
    if (own_space != space) throw InputError("its config.json names one GTR space, and its weights the other");
    // The copy may have been saved in fewer bits.
    const auto is_close = [](float a, float b) { return std::abs(a - b) <= 0.01F * std::abs(a) + 1e-4F; };
    if (!std::ranges::equal(weights.vector(name, encoder.dimensions()), encoder.signature(), is_close)) {
      throw InputError(fmt::format("it was trained on another encoder than {}", encoder.identity().name));
    }
  }
}

/// Turns a vector into the inputs of several positions: a linear layer, GELU, and another.
class Transform {
 public:
  Transform(Safetensors& weights, const std::string& name, std::size_t dimensions, std::size_t width)
      : width_(width),
        outputs_(weights.matrix(name + ".3.weight").rows / width * width),
        first_(weights.matrix(name + ".0.weight", dimensions, dimensions), weights.vector(name + ".0.bias", dimensions),
               std::nullopt),
        second_(weights.matrix(name + ".3.weight", outputs_, dimensions), weights.vector(name + ".3.bias", outputs_),
                std::nullopt) {}

  void append(std::span<const float> vector, Matrix& inputs) const {
    Matrix inner = apply_linear(first_, {vector.data(), 1, vector.size(), vector.size()}, vector.size());
    apply_gelu(inner.view());
    const Matrix rows = apply_linear(second_, inner, outputs_);
    for (std::size_t at = 0; at < outputs_; at += width_) inputs.add_row(rows.values().subspan(at, width_));
  }

 private:
  std::size_t width_;
  std::size_t outputs_;
  Linear first_, second_;
};

}  // namespace

/// A checkpoint: a T5 and the transforms that feed it.
class Vec2Text::Network {
 public:
  Network(const ModelSource& source, const Monitor& monitor)
      : weights(source.require("model.safetensors")),
        encoder(weights, "encoder_decoder.", monitor),
        decoder(weights, "encoder_decoder.", monitor) {}

  void read_transform(const std::string& name, std::size_t dimensions) {
    transforms.emplace_back(weights, name, dimensions, encoder.width());
  }

  Safetensors weights;
  T5Encoder encoder;
  T5Decoder decoder;
  /// In the order of the inputs.
  std::vector<Transform> transforms;
  /// The corrector's.
  Norm norm;
};

Vec2Text::Vec2Text(const Vec2SummOptions& options, const Monitor& monitor) : beam_(options.beam) {
  const Vec2TextModels& names = options.vec2text;
  const auto with_hypothesizer = [&](auto use) {
    return opening("--hypothesizer", names.hypothesizer,
                   [&] { return use(locate_model(names.hypothesizer, monitor)); });
  };
  const auto with_corrector = [&](auto use) {
    return opening("--corrector", names.corrector, [&] { return use(locate_model(names.corrector, monitor)); });
  };
  const Training guessing = with_hypothesizer(read_training);
  const Training training = with_corrector(read_training);
  if (guessing.space != training.space) {
    throw InputError(fmt::format("--hypothesizer {} inverts {}, and --corrector {} inverts {}; name two of one space",
                                 names.hypothesizer, describe(guessing), names.corrector, describe(training)));
  }
  space_ = training.space;
  first_guess_tokens_ = options.steps == 0 ? kMostTokens : training.window - 1;

  opening("--gtr", names.encoder, [&] {
    const ModelSource source = locate_model(names.encoder, monitor);
    encoder_ = std::make_shared<GtrEncoder>(source, space_, training.window, monitor);
    // All three have T5's vocabulary, and a corrector may come without a tokenizer.
    detokenizer_ = std::make_unique<Detokenizer>(source.require("tokenizer.json"));
  });
  hypothesizer_ = with_hypothesizer([&](const ModelSource& source) {
    auto network = std::make_unique<Network>(source, monitor);
    network->read_transform("embedding_transform", encoder_->dimensions());
    compare_with_copy(network->weights, *encoder_, space_);
    return network;
  });
  if (options.steps == 0) return;
  corrector_ = with_corrector([&](const ModelSource& source) {
    auto network = std::make_unique<Network>(source, monitor);
    // Of the target, the hypothesis and their difference.
    for (const char* name : {"embedding_transform_1", "embedding_transform_3", "embedding_transform_2"})
      network->read_transform(name, encoder_->dimensions());
    const std::size_t width = network->encoder.width();
    network->norm = {network->weights.vector("layernorm.weight", width),
                     network->weights.vector("layernorm.bias", width), kLayerNormEpsilon};
    return network;
  });
}

Vec2Text::~Vec2Text() = default;

std::vector<float> Vec2Text::in_space(std::span<const float> target) const {
  std::vector<float> vector(target.begin(), target.end());
  if (space_ == GtrSpace::kFull) normalize(vector);
  return vector;
}

std::vector<Draft> Vec2Text::write(const Network& network, std::span<const Matrix> encoded, std::size_t beam,
                                   std::size_t most_tokens, const Monitor& monitor) const {
  std::vector<Draft> drafts;
  for (const std::vector<TokenIds>& outputs : beam_search(network.decoder, encoded, beam, most_tokens, monitor)) {
    for (const TokenIds& ids : outputs) drafts.push_back({detokenizer_->text_of(ids), ids});
  }
  return drafts;
}

std::vector<Draft> Vec2Text::hypothesize(std::span<const float> target, const Monitor& monitor) const {
  Matrix inputs(0, hypothesizer_->encoder.width());
  hypothesizer_->transforms[0].append(in_space(target), inputs);
  const Matrix encoded = hypothesizer_->encoder.forward(std::move(inputs), monitor);
  return write(*hypothesizer_, {&encoded, 1}, 1, first_guess_tokens_, monitor);
}

std::vector<Draft> Vec2Text::correct(std::span<const float> target, std::span<const Hypothesis> beam,
                                     const Tried& /*tried*/, const Monitor& monitor) const {
  const T5Encoder& encoder = corrector_->encoder;
  const Matrix separator = encoder.look_up(TokenIds{kT5End});
  const std::vector<float> wanted = in_space(target);
  std::vector<Matrix> encoded;
  for (const Hypothesis& hypothesis : beam) {
    std::vector<float> difference = wanted;
    add_scaled(difference, hypothesis.vector, -1);
    Matrix inputs = separator;
    const std::array<std::span<const float>, 3> vectors{wanted, hypothesis.vector, difference};
    for (std::size_t index = 0; index < vectors.size(); ++index) {
      corrector_->transforms[index].append(vectors[index], inputs);
      inputs.add_row(separator.row(0));
    }
    // Padding is masked but keeps its position, and so does the token that started the hypothesis.
    std::vector<std::uint32_t> positions = indices(inputs.rows());
    const std::size_t first = inputs.rows() + 1;
    const Matrix tokens = encoder.look_up(hypothesis.tokens);
    for (std::size_t token = 0; token < tokens.rows(); ++token) {
      if (hypothesis.tokens[token] == kT5Padding) continue;
      inputs.add_row(tokens.row(token));
      positions.push_back(first + token);
    }
    add_and_norm(inputs.view(), Matrix(inputs.rows(), inputs.columns()), corrector_->norm);
    encoded.push_back(encoder.forward(std::move(inputs), positions, monitor));
  }
  return write(*corrector_, encoded, beam_, kMostTokens, monitor);
}

}  // namespace conspect::vec2summ
