#include "embed/model_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "net/hub.h"
#include "neural/model_json.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kRemedy =
    "Without the hub, copy the model's files into a folder, and give the job --embedding-model FOLDER. A new run may "
    "instead take --embedding-model lexical, which needs no download.";

/// The defaults never change under a user; other models are taken as first seen.
std::string pinned_commit(std::string_view name) {
  if (name == kEnglishModel) return "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
  if (name == kMultilingualModel) return "e8f8c211226b894fcb81acc59f3b34ba3efd5f42";
  return "";
}

Pooling read_pooling(const Json& json, std::string_view prefix) {
  std::vector<std::string> modes;
  if (json.contains("pooling_mode"))
    modes = json["pooling_mode"].is_array() ? json["pooling_mode"] : Json::array({json["pooling_mode"]});
  constexpr std::string_view kFlag = "pooling_mode_";
  for (const auto& [key, value] : json.items()) {
    if (key.starts_with(kFlag) && value == true) modes.push_back(key.substr(kFlag.size()));
  }
  if (!value_or(json, "include_prompt", true) && !prefix.empty()) {
    throw InputError("its pooling leaves out the prompt, and Conspect pools every token");
  }
  if (modes.size() != 1) throw InputError("it joins several kinds of pooling, and Conspect runs one");
  if (modes[0] == "mean" || modes[0] == "mean_tokens") return Pooling::kMean;
  if (modes[0] == "cls" || modes[0] == "cls_token") return Pooling::kFirstToken;
  if (modes[0] == "max" || modes[0] == "max_tokens") return Pooling::kMax;
  throw InputError(fmt::format("its pooling is \"{}\", and Conspect runs mean, CLS and max pooling", modes[0]));
}

void read_modules(const Json& modules, const ModelSource& source, SentenceModel& model) {
  for (const Json& module : modules) {
    const std::string type = module.at("type");
    const std::string folder = module.at("path");
    if (type.ends_with(".Pooling") && is_hub_name(folder)) {
      model.pooling = read_model_json(source.require(folder + "/config.json"),
                                      [&](const Json& json) { return read_pooling(json, model.prefix); });
    } else if (type.ends_with(".Normalize")) {
      model.normalizes = true;
    } else if (!type.ends_with(".Transformer") || !folder.empty()) {
      throw InputError(fmt::format("it has a module {} in \"{}\", which Conspect does not run", type, folder));
    }
  }
}

void read_window(const ModelSource& source, SentenceModel& model) {
  double window = 0;  // tokenizer_config.json says "no limit" with 1e30
  if (const auto path = source.find("sentence_bert_config.json")) {
    read_model_json(*path, [&](const Json& json) {
      window = value_or(json, "max_seq_length", 0.0);
      model.lowercases = value_or(json, "do_lower_case", false);
    });
  }
  if (const auto path = window == 0 ? source.find("tokenizer_config.json") : std::nullopt) {
    window = read_model_json(*path, [](const Json& json) { return value_or(json, "model_max_length", 0.0); });
  }
  const auto most = static_cast<double>(model.config.max_tokens());
  model.window = static_cast<std::size_t>(window > 0 ? std::min(window, most) : most);
}

/// The model's default prompt. E5 models declare none, but their makers ask for "query: " when clustering.
std::string read_prefix(const ModelSource& source) {
  std::string prefix;
  if (const auto path = source.find("config_sentence_transformers.json")) {
    prefix = read_model_json(*path, [](const Json& json) -> std::string {
      const auto chosen = value_or<std::string>(json, "default_prompt_name", "");
      return chosen.empty() ? "" : json.at("prompts").at(chosen);
    });
  }
  std::string words = fmt::format("-{}-", fold(source.name));
  std::ranges::replace_if(
      words, [](char byte) { return byte == '/' || byte == '_'; }, '-');
  return prefix.empty() && words.find("-e5-") != std::string::npos ? "query: " : prefix;
}

SentenceModel read_model(const ModelSource& source) {
  SentenceModel model{.name = source.name,
                      .config = read_transformer_config(source.require("config.json")),
                      .tokenizer = Tokenizer(source.require("tokenizer.json"))};
  model.prefix = read_prefix(source);
  if (const auto modules = source.find("modules.json")) {
    read_model_json(*modules, [&](const Json& json) { read_modules(json, source, model); });
  }
  read_window(source, model);
  if (model.window < model.tokenizer.tokenize(model.prefix).size() + 4) throw InputError("its window is too short");
  model.weights = source.require("model.safetensors");
  return model;
}

ModelSource in_folder(const fs::path& given) {
  const fs::path folder = fs::canonical(given);
  // A snapshot in the hub's cache is named for its commit; the model's name is two levels up.
  const bool is_snapshot = folder.parent_path().filename() == "snapshots";
  const std::string name = (is_snapshot ? folder.parent_path().parent_path() : folder).filename();
  return {printable(name), [folder](const std::string& file) {
            return fs::exists(folder / file) ? std::optional(folder / file) : std::nullopt;
          }};
}

ModelSource on_hub(const HubSettings& settings, const std::string& name, const Monitor& monitor) {
  const auto hub = std::make_shared<HubModel>(settings, name, pinned_commit(name), monitor);
  return {name, [hub](const std::string& file) { return hub->file(file); }};
}

}  // namespace

fs::path ModelSource::require(const std::string& file) const {
  if (auto path = find(file)) return *std::move(path);
  throw InputError("it has no " + file);
}

ModelSource locate_model(const std::string& name_or_folder, const Monitor& monitor) {
  if (fs::is_directory(name_or_folder)) return in_folder(name_or_folder);
  if (!is_hub_name(name_or_folder)) throw InputError("it is neither a folder nor a name like OWNER/MODEL");
  // As in sentence-transformers, a bare name is one of that project's own models.
  const std::string owner = name_or_folder.find('/') == std::string::npos ? "sentence-transformers/" : "";
  return on_hub(HubSettings::from_environment(), owner + name_or_folder, monitor);
}

SentenceModel open_model(const std::string& name_or_folder, const Monitor& monitor) {
  try {
    return read_model(locate_model(name_or_folder, monitor));
  } catch (const DownloadError& error) {
    throw Error(fmt::format("{}. {}", error.what(), kRemedy));
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot use the model {}: {}. Name another with --embedding-model, such as {}",
                                 name_or_folder, error.what(), kEnglishModel));
  }
}

bool is_downloaded(const std::string& name) {
  HubSettings settings = HubSettings::from_environment();
  settings.offline = true;
  try {
    read_model(on_hub(settings, name, {}));
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace conspect
