#include "conspect/corpus.h"

#include <algorithm>

#include "base/indices.h"
#include "base/task.h"
#include "conspect/error.h"
#include "input/column_names.h"
#include "input/identity.h"
#include "input/source.h"
#include "input/table_reader.h"

namespace conspect {

Corpus read_corpus(const InputOptions& options, const Monitor& monitor) {
  Corpus corpus;
  TableBuilder builder(monitor);
  for (const std::filesystem::path& path : options.paths) {
    corpus.name = path == "-" ? "standard input" : path.filename().string();
    const ReadContext context{corpus.name, options, monitor};
    std::string text = read_bytes(path, monitor);
    const TextKind kind = path.extension() == ".csv" ? TextKind::table : TextKind::unknown;
    const bool is_json = text.starts_with('{');
    Layout layout;
    builder.start_input(corpus.name);
    (is_json ? json_reader(std::move(text), context) : delimited_reader(std::move(text), kind, context))
        ->read(builder, layout);
  }
  corpus.table = builder.take();
  const Table& table = corpus.table;
  if (corpus.size() == 0) throw InputError(corpus.name + " holds no records.");
  if (!options.group.empty()) corpus.group_column = find_column(table, options.group, "--group-by");
  if (!options.date.empty()) corpus.date_column = find_column(table, options.date, "--date");
  if (corpus.date_column) corpus.dates.resize(corpus.size());
  for (const std::string& name : options.compare)
    corpus.compare_columns.push_back(find_column(table, name, "--compare"));
  corpus.compare_numbers.resize(corpus.compare_columns.size());
  std::vector<std::ptrdiff_t> spaces(table.columns().size());
  for (std::size_t column = 0; column < spaces.size(); ++column) {
    if (column == corpus.group_column) continue;
    for (std::size_t row = 0; row < table.rows(); ++row)
      spaces[column] += std::ranges::count(table.cell(row, column), ' ');
    if (name_key(table.columns()[column]) == "text") spaces[column] = PTRDIFF_MAX;
  }
  corpus.text_columns = {options.text.empty() ? best_index(spaces) : find_column(table, options.text, "--text")};
  if (options.text.empty()) note(monitor, "Text column: " + in_quotes(table.columns()[corpus.text_columns[0]]));
  identify_records(corpus, options.id, monitor);
  return corpus;
}

}  // namespace conspect
