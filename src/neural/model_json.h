#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "conspect/error.h"

namespace conspect {

using Json = nlohmann::json;

/// JSON that is freed without allocating. A plain `Json` allocates in its destructor, by the size of its largest list,
/// and so ends the process if memory runs out while it holds a vocabulary.
class ModelJson {
 public:
  ModelJson() = default;
  ~ModelJson();
  ModelJson(const ModelJson&) = delete;
  ModelJson& operator=(const ModelJson&) = delete;

  const Json& parse(std::string_view bytes);

 private:
  Json root_ = Json::object();
};

/// Returns `read(json)`, turning any fault in the JSON's syntax or shape into an error that names the file.
template <typename Read>
auto read_model_json(const std::filesystem::path& path, std::string_view bytes, Read read) {
  try {
    ModelJson tree;
    return read(tree.parse(bytes));
  } catch (const Json::exception& error) {
    throw InputError("the model file " + path.string() + " is damaged (" + error.what() +
                     "); delete it and fetch it again");
  }
}

template <typename Read>
auto read_model_json(const std::filesystem::path& path, Read read) {
  return read_model_json(path, MappedFile(path).bytes(), read);
}

/// Like `Json::value`, but a null counts as missing.
template <typename Value>
Value value_or(const Json& object, const char* key, Value fallback) {
  return object.contains(key) && !object.at(key).is_null() ? object.at(key).get<Value>() : fallback;
}

}  // namespace conspect
