#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "conspect/monitor.h"
#include "neural/tokenizer.h"
#include "neural/transformer_config.h"

namespace conspect {

inline constexpr std::string_view kEnglishModel = "sentence-transformers/all-MiniLM-L6-v2";
inline constexpr std::string_view kMultilingualModel = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// Where a model's files are.
struct ModelSource {
  /// Its name on the hub, or its folder's own name.
  std::string name;
  /// A file's path, if the model has one of that name. Throws `DownloadError`.
  std::function<std::optional<std::filesystem::path>(const std::string&)> find;

  /// Throws `InputError` if it has none.
  std::filesystem::path require(const std::string& file) const;
};

/// A folder, or else a model of that name on the hub, whose files are downloaded as they are asked for.
ModelSource locate_model(const std::string& name_or_folder, const Monitor& monitor);

/// How token states become a text's vector.
enum class Pooling { kMean, kFirstToken, kMax };

/// A sentence-transformers model: all that its files say, and where its weights are.
struct SentenceModel {
  /// Its name on the hub, or its folder's own name.
  std::string name;
  TransformerConfig config;
  Tokenizer tokenizer;
  std::filesystem::path weights;
  /// The most tokens in one pass, with the opening and closing ones.
  std::size_t window = 0;
  Pooling pooling = Pooling::kMean;
  bool normalizes = false;
  bool lowercases = false;
  /// What the model was trained to see before each text, such as E5's "query: ".
  std::string prefix;
};

/// Opens a folder, or else a model of that name on the hub, downloading what the cache lacks. A model that
/// Conspect cannot run is refused with an `InputError` before its weights are fetched.
SentenceModel open_model(const std::string& name_or_folder, const Monitor& monitor);

/// Whether `open_model` would need no request.
bool is_downloaded(const std::string& name);

}  // namespace conspect
