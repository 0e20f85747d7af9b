#pragma once

#include <optional>

#include "conspect/d2cs.h"
#include "store/sqlite.h"

namespace conspect {

/// Adds the tables that docs/d2cs.md describes.
void write_d2cs(Database& database, const D2csResult& result);

bool has_d2cs_tables(Database& database);

/// Of a project with this many records; nothing if D2CS did not run.
std::optional<D2csResult> read_d2cs(Database& database, std::size_t records);

}  // namespace conspect
