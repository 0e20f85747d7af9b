#include "input/stream.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>

#include "base/indices.h"
#include "conspect/error.h"
#include "input/batch.h"
#include "input/cell_kind.h"
#include "input/column_names.h"
#include "input/encoding.h"
#include "input/formats/csv.h"
#include "input/limits.h"
#include "input/permissions.h"
#include "input/source.h"
#include "input/table_reader.h"
#include "input/text_column.h"
#include "text/csv_cells.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr const char* kName = "standard input";
constexpr std::size_t kChunkBytes = 4 * kMegabyte;

class Stream {
 public:
  Stream(const Corpus& like, const InputOptions& options, const Monitor& monitor)
      : like_(like), options_(options), context_{kName, options_, monitor} {
    is_text_guessed_ = name_texts(like, options_);
  }

  void read(const std::function<void(Corpus)>& take) {
    bool is_open = true;
    while (is_open && pending_.find('\n') == std::string::npos) is_open = receive();
    if (pending_.empty()) return;
    recognize(std::string_view(pending_).substr(0, pending_.find('\n')));
    while (is_open && kind_ == Kind::kWhole) is_open = receive();
    for (;; is_open = receive()) {
      const std::size_t end = is_open ? end_of_records() : pending_.size();
      if (pending_.size() - end > kMaxCellBytes + kChunkBytes) refuse_long_cell(kName);
      const Table table = end > 0 ? parse(pending_.substr(0, end)) : Table();
      pending_.erase(0, end);
      if (table.rows() > 0) take(settle(table));
      if (!is_open) return;
    }
  }

 private:
  enum class Kind { kLines, kTable, kJsonLines, kWhole };

  /// Waits for some bytes, and takes what else has come. False at the end.
  bool receive() {
    pollfd waiting{.fd = STDIN_FILENO, .events = POLLIN};
    const std::size_t limit = pending_.size() + kChunkBytes;
    do {
      const std::string bytes = read_descriptor(STDIN_FILENO, kName, 0, context_.monitor);
      if (bytes.empty()) return false;
      pending_ += bytes;
    } while (pending_.size() < limit && poll(&waiting, 1, 0) > 0);
    return true;
  }

  /// By the first line alone, so that how the bytes arrive makes no difference.
  void recognize(std::string_view line) {
    const bool is_plain = std::ranges::none_of(line, [](char byte) { return byte >= 0 && byte < '\t'; }) &&
                          !line.starts_with("\x1F\x8B") && !line.starts_with("\xFF\xFE") && !line.starts_with("sep=");
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    line = trim(line);
    const bool is_object = line.starts_with("{\"") || line.starts_with("{ \"") || line == "{";
    if (!is_plain || options_.header_row || line == "[" || line.starts_with("[{") || line.starts_with("[\"") ||
        (is_object && !line.ends_with('}'))) {
      kind_ = Kind::kWhole;
    } else if (is_object) {
      kind_ = Kind::kJsonLines;
    }
    for (const char delimiter : {'\t', ';', ','}) {
      Row row;
      if (kind_ != Kind::kLines || line.empty()) return;
      if (delimiter != ',' && line.find(delimiter) == std::string_view::npos) continue;
      try {
        CsvParser(line, {delimiter}, kName).next(row);
      } catch (const InputError&) {
        kind_ = Kind::kWhole;  // only what follows shows whether an open quotation mark begins a cell
        return;
      }
      const auto is_name = [&](const std::string& cell) {
        return name_key(cell) == name_key(options_.text[0]) ||
               (row.cells.size() > 1 &&
                (name_key(cell) == "id" || (cell.find(' ') == std::string::npos && names_text(fold(cell)))));
      };
      if (std::ranges::any_of(row.cells, is_name))
        std::tie(kind_, delimiter_) = std::pair(Kind::kTable, row.cells.size() > 1 ? delimiter : '\n');
    }
  }

  /// After the last line end that is in no quoted cell.
  std::size_t end_of_records() const {
    std::size_t end = 0;
    bool is_quoted = false;
    bool may_open = true;
    for (std::size_t at = 0; at < pending_.size(); ++at) {
      const char byte = pending_[at];
      const bool toggles = kind_ == Kind::kTable && byte == '"' && (is_quoted || may_open);
      is_quoted = is_quoted != toggles;
      may_open = toggles || byte == delimiter_ || byte == '\n';
      if (byte == '\n' && !is_quoted) end = at + 1;
    }
    return end;
  }

  Table parse(std::string bytes) {
    if (kind_ == Kind::kWhole || kind_ == Kind::kJsonLines) {
      if (trim(bytes).empty()) return {};
      return parse_table(unzipped(std::move(bytes), kName, context_.monitor), kind_ == Kind::kWhole ? "" : ".jsonl",
                         context_);
    }
    TableBuilder builder(context_.monitor);
    builder.start_input(kName);
    const std::string text = decode(bytes, context_).text;
    CsvParser parser(text, {delimiter_, kind_ == Kind::kTable ? Quoting::doubled : Quoting::none}, kName);
    Row row;
    if (header_.empty())
      header_ = kind_ == Kind::kTable && parser.next(row) ? row.cells : std::vector<std::string>{"text"};
    for (const std::string& name : header_) builder.add_column(name);
    while (parser.next(row)) {
      if (row.cells.size() > header_.size())
        throw InputError(
            fmt::format("{}, record {}: it has more cells than the header. Put quotation marks around its text.", kName,
                        records_ + builder.table().rows() + 1));
      builder.add_record(row.cells);
    }
    return builder.take();
  }

  void choose_columns(const Table& table) {
    for (const std::string& name : table.columns()) first_.table.add_column(name);
    first_.joins_texts = like_.joins_texts;
    first_.readers = readers_of(options_.paths);
    if (is_text_guessed_ && !column_named(table, options_.text[0])) {
      std::vector<double> merits;
      for (const std::string& name : table.columns())
        merits.push_back(name_weight(name) - (name_key(name) == "id" ? 1 : 0));
      options_.text[0] = table.columns()[best_index(merits)];
    }
    for (const std::string& name : options_.text) first_.text_columns.push_back(find_column(table, name, "--text"));
    if (like_.question_column) first_.question_column = find_column(table, options_.question, "--question");
    first_.id_column = !options_.id.empty()
                           ? find_column(table, options_.id, "--id")
                           : column_named(table, like_.id_column ? like_.table.columns()[*like_.id_column] : "id");
  }

  Corpus settle(const Table& table) {
    if (first_.text_columns.empty()) choose_columns(table);
    Corpus corpus = first_;
    std::vector<std::optional<std::size_t>> columns;
    for (const std::string& name : corpus.table.columns()) columns.push_back(column_named(table, name));
    std::vector<std::string_view> cells(columns.size());
    for (std::size_t row = 0; row < table.rows(); ++row) {
      std::ranges::transform(columns, cells.begin(),
                             [&](auto column) { return column ? table.cell(row, *column) : ""; });
      corpus.table.add_row(cells);
      corpus.keys.push_back(++records_);
      corpus.ids.push_back(corpus.id_column ? std::string(trim(cells[*corpus.id_column])) : std::to_string(records_));
    }
    return corpus;
  }

  const Corpus& like_;
  InputOptions options_;
  ReadContext context_;
  bool is_text_guessed_ = false;
  Kind kind_ = Kind::kLines;
  char delimiter_ = '\n';
  std::vector<std::string> header_;
  std::string pending_;
  /// The columns and their parts, without records.
  Corpus first_{.name = kName};
  std::size_t records_ = 0;
};

}  // namespace

void read_stream(const Corpus& like, const InputOptions& options, const Monitor& monitor,
                 const std::function<void(Corpus)>& take) {
  Stream(like, options, monitor).read(take);
}

}  // namespace conspect
