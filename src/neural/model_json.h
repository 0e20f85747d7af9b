#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "conspect/error.h"

namespace conspect {

using Json = nlohmann::json;

/// Returns `read(json)`, turning any fault in the JSON's syntax or shape into an error that names the file.
template <typename Read>
auto read_model_json(const std::filesystem::path& path, std::string_view bytes, Read read) {
  try {
    return read(Json::parse(bytes));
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
