#pragma once

#include <nlohmann/json.hpp>

#include "arguments.h"
#include "output.h"

namespace conspect::cli {

using Json = nlohmann::ordered_json;

/// As ASCII, so that no control character of the user's reaches a terminal.
inline void print_json(const Json& json, Format format) {
  print("{}\n",
        json.dump(format == Format::kJson ? 2 : -1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace));
}

}  // namespace conspect::cli
