#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace conspect {

/// JSON that is safe on a terminal; on one line if `indent` is -1.
std::string dump(const nlohmann::ordered_json& json, int indent);

}  // namespace conspect
