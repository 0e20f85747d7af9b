#include "neural/transformer_config.h"

#include <fmt/core.h>

#include "neural/model_json.h"

namespace conspect {

namespace {

constexpr std::size_t kFewestPositions = 8;

Architecture architecture_of(const std::string& type) {
  if (type == "bert") return Architecture::kBert;
  if (type == "xlm-roberta") return Architecture::kXlmRoberta;
  if (type == "mpnet") return Architecture::kMpnet;
  throw InputError(fmt::format("its architecture is \"{}\", and Conspect runs BERT, MPNet and XLM-RoBERTa", type));
}

void require_setting(const Json& json, const char* key, const std::string& supported) {
  const std::string value = value_or(json, key, supported);
  if (value != supported)
    throw InputError(fmt::format("its {} is \"{}\", and Conspect runs \"{}\"", key, value, supported));
}

}  // namespace

TransformerConfig read_transformer_config(const std::filesystem::path& config_json) {
  return read_model_json(config_json, [](const Json& json) {
    const Architecture architecture = architecture_of(value_or<std::string>(json, "model_type", "unnamed"));
    require_setting(json, "hidden_act", "gelu");
    require_setting(json, "position_embedding_type", "absolute");
    const TransformerConfig config{
        .architecture = architecture,
        .vocabulary = json.at("vocab_size"),
        .width = json.at("hidden_size"),
        .inner_width = json.at("intermediate_size"),
        .layers = json.at("num_hidden_layers"),
        .heads = json.at("num_attention_heads"),
        .positions = json.at("max_position_embeddings"),
        .token_types = architecture == Architecture::kMpnet ? 0 : value_or<std::size_t>(json, "type_vocab_size", 2),
        .padding_id = value_or<std::uint32_t>(json, "pad_token_id", 1),
        .epsilon = value_or(json, "layer_norm_eps", 1e-12F)};
    if (config.width == 0 || config.inner_width == 0 || config.heads == 0 || config.width % config.heads != 0 ||
        config.padding_id >= config.positions || config.positions < config.first_position() + kFewestPositions) {
      throw InputError("the sizes in its config.json do not fit together");
    }
    return config;
  });
}

}  // namespace conspect
