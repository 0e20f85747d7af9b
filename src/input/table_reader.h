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

/// What a file's name says of its text: .csv or .tsv, .txt, or nothing.
enum class TextKind { table, lines, unknown };

/// The reader for a file, a folder or, for "-", standard input. The content decides; the name only breaks ties.
std::unique_ptr<TableReader> open_reader(const std::filesystem::path& path, const ReadContext& context, Layout& layout);
/// The same for a file's content. `extension` is in lower case, with its dot. Both set the layout's encoding.
std::unique_ptr<TableReader> open_bytes(std::string bytes, std::string_view extension, const ReadContext& context,
                                        Layout& layout);

/// One input's table, without a part for any column.
Table read_table(const std::filesystem::path& file, const InputOptions& options, const Monitor& monitor);

/// CSV, TSV, or a text on each line.
std::unique_ptr<TableReader> delimited_reader(std::string text, TextKind kind, const ReadContext& context);
/// One JSON document, or JSON Lines.
std::unique_ptr<TableReader> json_reader(std::string text, const ReadContext& context);
/// One sheet of an XLSX workbook.
std::unique_ptr<TableReader> workbook_reader(std::string bytes, const ReadContext& context);
/// A record for each document in a folder and the folders below it.
std::unique_ptr<TableReader> folder_reader(std::filesystem::path folder, const ReadContext& context);
/// A table that must outlive the reader.
std::unique_ptr<TableReader> memory_reader(const Table& table);
/// One record.
std::unique_ptr<TableReader> document_reader(std::string text, std::string format, const ReadContext& context);

}  // namespace conspect
