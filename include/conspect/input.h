#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conspect/monitor.h"

namespace conspect {

/// Rows of valid UTF-8 cells under named columns, kept in one arena. Copies share it until one of them grows.
class Table {
 public:
  /// Adds a column on the right and returns its index. Earlier rows are empty there.
  std::size_t add_column(std::string name);
  /// Adds a row of at most `columns().size()` cells; the rest are empty.
  void add_row(std::span<const std::string_view> cells);

  const std::vector<std::string>& columns() const { return columns_; }
  std::size_t rows() const { return cells_->row_starts.size() - 1; }
  /// Valid until the table changes.
  std::string_view cell(std::size_t row, std::size_t column) const;

 private:
  struct Cells {
    std::string arena;
    std::vector<std::uint64_t> cell_starts{0};  // into arena
    std::vector<std::uint64_t> row_starts{0};   // into cell_starts
  };

  std::vector<std::string> columns_;
  std::shared_ptr<Cells> cells_ = std::make_shared<Cells>();
};

/// For 01/02/03 and for 1,234. By default, the reading that fits the column.
enum class DateOrder { automatic, day_first, month_first, year_first };
enum class DecimalMark { automatic, point, comma };

/// What to read, and which columns play which part. An empty name leaves the choice to Conspect.
struct InputOptions {
  std::vector<std::filesystem::path> paths;       // files and folders; "-" is standard input
  std::map<std::filesystem::path, Table> tables;  // those of them that are in memory
  std::vector<std::string> text;                  // each is a question, unless they are joined
  bool join = false;
  std::string question;              // says which one each text answers
  std::vector<std::string> where;    // such as "stars<=2"; other records are left out
  std::string weight;                // survey weights
  std::string respondent;            // so that a person counts once
  std::string id;                    // by default a unique column "id", else the record number
  std::string date;                  // when each text was written
  std::vector<std::string> compare;  // to compare the themes by
  std::vector<std::string> score;    // compared as scores, whatever they look like
  std::string group;                 // for `summarize`
  std::vector<std::string> control;  // should not shape the themes
  std::string sheet;
  std::string encoding;  // by any name that ICU knows
  DateOrder date_order = DateOrder::automatic;
  DecimalMark decimal_mark = DecimalMark::automatic;
  std::optional<std::size_t> header_row;  // from 1; 0 for none
};

/// Records as they were read, with the part that each column plays.
struct Corpus;

/// Tells `monitor` which columns it chose. Throws `InputError`.
std::shared_ptr<const Corpus> read_corpus(const InputOptions& options, const Monitor& monitor = {});
const Table& table_of(const Corpus& corpus);  // a row for each record
const std::string& id_of(const Corpus& corpus, std::size_t record);

/// A cell that holds a text.
struct Field {
  std::uint32_t record = 0;
  std::uint32_t column = 0;
  bool operator==(const Field&) const = default;
};

/// Bytes of it, before any cleaning.
struct Source {
  Field field;
  std::uint32_t start = 0;
  std::uint32_t end = 0;
  bool operator==(const Source&) const = default;
};

/// The texts that get themes of their own: a text column, or the records with one value in the question column.
struct Question {
  std::string id;  // such as "q2"; empty if it is the only one
  std::string name;
  std::string value;
  std::vector<std::size_t> columns;
  std::vector<std::uint32_t> records;  // in the whole corpus; empty without a question column
  std::uint32_t in_whole(std::uint32_t record) const { return records.empty() ? record : records[record]; }
};

}  // namespace conspect
