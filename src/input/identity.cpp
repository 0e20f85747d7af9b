#include "input/identity.h"

#include <fmt/core.h>

#include <memory_resource>
#include <unordered_map>

#include "base/hash.h"
#include "base/task.h"
#include "conspect/error.h"
#include "input/column_names.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

/// Why a column cannot serve as the ids, if it cannot.
std::optional<std::string> id_fault(const Table& table, std::size_t column, const Monitor& monitor) {
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<std::string_view, std::size_t> first_rows(table.rows(), &memory);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    check_cancelled(monitor);
    const std::string_view id = trim(table.cell(row, column));
    if (id.empty()) return fmt::format("record {} has no id", row + 1);
    const auto [first, is_new] = first_rows.emplace(id, row);
    if (!is_new) return fmt::format("records {} and {} share the id {}", first->second + 1, row + 1, in_quotes(id));
  }
  return std::nullopt;
}

std::optional<std::size_t> choose_id_column(const Table& table, std::string_view wanted, const Monitor& monitor) {
  if (!wanted.empty()) {
    const std::size_t column = find_column(table, wanted, "--id");
    if (const auto fault = id_fault(table, column, monitor)) {
      throw InputError(fmt::format("--id {}: {}. Name a column whose values are unique, or leave --id out.",
                                   in_quotes(table.columns()[column]), *fault));
    }
    return column;
  }
  for (std::size_t column = 0; column < table.columns().size(); ++column) {
    const std::string key = name_key(table.columns()[column]);
    if (key != "id" && !key.ends_with("[].id")) continue;
    const auto fault = id_fault(table, column, monitor);
    if (!fault) return column;
    note(monitor,
         fmt::format("Records go by their numbers: in column {}, {}", in_quotes(table.columns()[column]), *fault));
  }
  return std::nullopt;
}

/// A sum over named cells, so that the order of the columns, which in JSON follows the rows', does not matter.
std::vector<std::uint64_t> keys_from_cells(const Table& table, const Monitor& monitor) {
  std::vector<std::uint64_t> seeds;
  for (const std::string& name : table.columns()) seeds.push_back(hash_bytes(name_key(name)));
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<std::uint64_t, std::uint64_t> occurrences(table.rows(), &memory);
  std::vector<std::uint64_t> keys(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    check_cancelled(monitor);
    std::uint64_t sum = 0;
    for (std::size_t column = 0; column < seeds.size(); ++column) {
      const std::string_view cell = table.cell(row, column);
      if (!cell.empty()) sum += hash_bytes(cell, seeds[column]);
    }
    keys[row] = hash_pair(sum, occurrences[sum]++);
  }
  return keys;
}

}  // namespace

void identify_records(Corpus& corpus, std::string_view wanted, const Monitor& monitor) {
  const std::optional<std::size_t> column = choose_id_column(corpus.table, wanted, monitor);
  corpus.id_column = column;
  corpus.ids.reserve(corpus.size());
  for (std::size_t row = 0; row < corpus.size(); ++row) {
    check_cancelled(monitor);
    corpus.ids.push_back(column ? std::string(trim(corpus.table.cell(row, *column))) : std::to_string(row + 1));
    if (column) corpus.keys.push_back(hash_bytes(corpus.ids.back()));
  }
  if (!column) corpus.keys = keys_from_cells(corpus.table, monitor);
}

}  // namespace conspect
