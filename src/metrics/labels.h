#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/corpus.h"
#include "metrics/evaluate.h"

namespace conspect {

/// A label for each record; empty where it has none.
struct Labels {
  std::string column;
  std::vector<std::string> values;
};

/// From one of the table's own columns. The error names `option`.
Labels column_labels(const Table& table, std::string_view column, std::string_view option);

/// From the options' file, for the records of these ids.
Labels joined_labels(std::span<const std::string> ids, const LabelOptions& options, const Monitor& monitor);

/// Over the records that have both a label and a cluster; nothing if none has.
std::optional<double> purity_of(std::span<const std::uint32_t> cluster_of, std::span<const std::string> labels);

}  // namespace conspect
