#pragma once

#include "base/corpus.h"

namespace conspect {

/// For each row, its seconds since 1970 or nothing. Throws `InputError` if the column does not hold dates, if no one
/// order fits them all, or if several do and `order` does not choose.
std::vector<std::optional<std::int64_t>> read_dates(const Table& table, std::size_t column, DateOrder order,
                                                    const Monitor& monitor, std::string_view option = "--date");

}  // namespace conspect
