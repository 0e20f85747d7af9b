#pragma once

#include <memory>
#include <string>

#include "conspect/corpus.h"
#include "conspect/inspect.h"
#include "input/table_builder.h"

namespace conspect {

/// Turns one input, of one format, into records.
class TableReader {
 public:
  virtual ~TableReader() = default;

  /// Adds the input's columns and records to `table`, and says in `layout` how they were found. Call it once.
  virtual void read(TableBuilder& table, Layout& layout) = 0;
};

/// What every reader is told. The references outlive it.
struct ReadContext {
  /// What messages call the input.
  std::string name;
  const InputOptions& options;
  const Monitor& monitor;
};

/// What a file's name says of its text.
enum class TextKind { table, tabs, unknown };

/// CSV, TSV, or a text on each line.
std::unique_ptr<TableReader> delimited_reader(std::string text, TextKind kind, const ReadContext& context);
/// One JSON document, or JSON Lines.
std::unique_ptr<TableReader> json_reader(std::string text, const ReadContext& context);

}  // namespace conspect
