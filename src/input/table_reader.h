#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/corpus.h"
#include "input/inspect.h"
#include "input/table_builder.h"

namespace conspect {

/// What every reader is told. The references outlive it.
struct ReadContext {
  /// What messages call the input.
  std::string name;
  const InputOptions& options;
  const Monitor& monitor;
};

/// Adds the records of a file, a folder or, for "-", standard input to `table`, as its next input, and says how they
/// were found. The content decides the format; the name only breaks ties.
Layout read_input(const std::filesystem::path& path, const ReadContext& context, TableBuilder& table);

/// One input's table, without a part for any column.
Table read_table(const std::filesystem::path& file, const InputOptions& options, const Monitor& monitor);

/// The same from a file's content. `extension` is in lower case, with its dot.
Table parse_table(std::string bytes, std::string_view extension, const ReadContext& context);

}  // namespace conspect
