#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/corpus.h"

namespace conspect {

/// A name without its case, spaces, underscores and hyphens: names with equal keys are the same name.
std::string name_key(std::string_view name);

/// The first column whose name has the same key.
std::optional<std::size_t> column_named(const Table& table, std::string_view name);

/// The lower-case words of a name: "reviewText" and "Review_text" both give "review" and "text".
std::vector<std::string> name_words(std::string_view name);

/// "Column A" for index 0: where a spreadsheet would show it.
std::string unnamed_column(std::size_t index);

/// The index of the name that `wanted` means: the same name, its number from 1, a JSON path that ends in it, or the
/// only name that begins with it. The error names `option`, and the nearest names; `noun` is "column" or "sheet".
std::size_t find_name(std::span<const std::string> names, std::string_view wanted, std::string_view option,
                      std::string_view noun);

/// A column by its name or, failing that, by its question. The error is about the names.
std::size_t column_meant(const Corpus& corpus, std::string_view name, std::string_view option);

/// The index of the column that a user means by `name`. The error names `option`, and the nearest columns.
std::size_t find_column(const Table& table, std::string_view name, std::string_view option);

}  // namespace conspect
