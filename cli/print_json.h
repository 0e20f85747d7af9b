#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "arguments.h"

namespace conspect::cli {

using Json = nlohmann::ordered_json;

/// As ASCII, so that no control character of the user's reaches a terminal.
inline void print_json(const Json& json, Format format) {
  fmt::print("{}\n",
             json.dump(format == Format::kJson ? 2 : -1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace));
}

}  // namespace conspect::cli
