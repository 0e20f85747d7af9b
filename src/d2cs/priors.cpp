#include "d2cs/priors.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "base/hash.h"
#include "base/indices.h"
#include "base/task.h"
#include "conspect/error.h"
#include "input/column_names.h"
#include "input/numbers.h"
#include "input/table_reader.h"
#include "text/display.h"

namespace conspect {

namespace {

constexpr double kHeaviestEdge = 1e6;
constexpr double kLightestEdge = 1e-6;

/// One end of an edge, before the nodes are numbered.
struct End {
  enum Kind { kText, kTextless, kHub, kIgnored } kind = kIgnored;
  /// The text, the record's key, or a hash of the hub's name.
  std::uint64_t key = 0;
  std::uint32_t record = 0;

  auto operator<=>(const End&) const = default;  // NOLINT(modernize-use-nullptr): it misreads <=>
};

using Link = std::tuple<End, End, float>;

End end_of_record(const Texts& texts, std::uint32_t record) {
  const auto text = texts.text_of(record);
  if (!text) return {End::kTextless, texts.corpus().keys[record], record};
  // Those that say "nothing" have a theme of their own.
  return *text < texts.ordinary() ? End{End::kText, *text} : End{};
}

class EdgeFile {
 public:
  EdgeFile(const std::filesystem::path& path, const Texts& texts, const Monitor& monitor)
      : place_("--edges " + path.string()), texts_(texts), monitor_(monitor) {
    for (std::uint32_t record = 0; record < texts.corpus().size(); ++record)
      records_.emplace(trim(texts.corpus().ids[record]), record);
    // A table of ids gives no clue to its header, so the first row is read as any other.
    table_ = read_table(path, {.header_row = 0}, monitor);
    if (table_.columns().size() < 2 || table_.rows() == 0)
      throw InputError(fmt::format("{}: it needs two columns of ids, \"source\" and \"target\"", place_));
    const bool is_named = table_.columns()[0] != unnamed_column(0);
    for (std::size_t column = 0; column < table_.columns().size(); ++column)
      names_.push_back(name_key(is_named ? table_.columns()[column] : table_.cell(0, column)));
    source_ = column_of({"source", "from"}).value_or(0);
    target_ = column_of({"target", "to"}).value_or(source_ == 1 ? 0 : 1);
    if (source_ == target_) source_ = 1;
    const bool has_header = !is_named && !is_record(0, source_) && !is_record(0, target_);
    first_row_ = has_header ? 1 : 0;
    weight_ = column_of({"weight"});
    if (!is_named && !has_header && names_.size() == 3 && parse_number(table_.cell(0, 2)).any()) weight_ = 2;
  }

  void add_to(std::vector<Link>& links) const {
    std::size_t known = 0;
    std::vector<std::string_view> strangers;
    const auto end_of = [&](std::size_t row, std::size_t column) -> End {
      const std::string_view id = trim(table_.cell(row, column));
      if (id.empty()) throw InputError(fmt::format("{}: edge {} lacks an id; complete it", place_, number(row)));
      if (const auto found = records_.find(id); found != records_.end()) {
        ++known;
        return end_of_record(texts_, found->second);
      }
      strangers.push_back(id);
      return {End::kHub, hash_bytes(id)};
    };
    for (std::size_t row = first_row_; row < table_.rows(); ++row) {
      check_cancelled(monitor_);
      links.push_back({end_of(row, source_), end_of(row, target_), weight(row)});
    }
    if (known == 0) {
      throw InputError(fmt::format("{}: none of its ids is a record's, such as {}. Name the input's ids with --id",
                                   place_, in_quotes(texts_.corpus().ids[0])));
    }
    sort_unique(strangers);
    if (strangers.empty()) return;
    note(monitor_, fmt::format("{} has {} of no record, such as {}. Records that share one are linked through it",
                               place_, counted(strangers.size(), "id"), in_quotes(strangers[0])));
  }

 private:
  std::optional<std::size_t> column_of(std::initializer_list<std::string_view> names) const {
    const auto found = std::ranges::find_first_of(names_, names);
    return found == names_.end() ? std::nullopt : std::optional<std::size_t>(found - names_.begin());
  }

  bool is_record(std::size_t row, std::size_t column) const {
    return records_.contains(trim(table_.cell(row, column)));
  }
  std::size_t number(std::size_t row) const { return row + 1 - first_row_; }

  float weight(std::size_t row) const {
    const std::string_view cell = weight_ ? trim(table_.cell(row, *weight_)) : "";
    if (cell.empty()) return 1;
    const NumberReadings readings = parse_number(cell);
    const double value = readings.with_point.value_or(readings.with_comma.value_or(0));
    if (value >= kLightestEdge && value <= kHeaviestEdge) return static_cast<float>(value);
    throw InputError(fmt::format("{}: edge {} has the weight {}; give a number from 0.000001 to 1000000", place_,
                                 number(row), in_quotes(cell)));
  }

  std::string place_;
  const Texts& texts_;
  const Monitor& monitor_;
  std::unordered_map<std::string_view, std::uint32_t> records_;
  Table table_;
  std::vector<std::string> names_;
  std::size_t source_ = 0;
  std::size_t target_ = 1;
  std::optional<std::size_t> weight_;
  std::size_t first_row_ = 0;
};

/// Commas also stand inside names, so they divide values only in a column that has no other mark.
std::string_view separators_of(const Table& table, std::size_t column) {
  constexpr std::string_view kMarks = ";|\n";
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (trim(table.cell(row, column)).find_first_of(kMarks) != std::string_view::npos) return kMarks;
  }
  return ",";
}

std::vector<std::uint64_t> values_in(std::string_view cell, std::string_view separators, std::uint64_t seed) {
  std::vector<std::uint64_t> values;
  for (std::size_t begin = 0, end = 0; begin < cell.size(); begin = end + 1) {
    end = std::min(cell.find_first_of(separators, begin), cell.size());
    // Lists are often saved as Python or JSON wrote them.
    std::string_view value = cell.substr(begin, end - begin);
    constexpr std::string_view kWrapping = " \t\r[]'\"";
    value.remove_prefix(std::min(value.find_first_not_of(kWrapping), value.size()));
    value = value.substr(0, value.find_last_not_of(kWrapping) + 1);
    if (!is_missing(value)) values.push_back(hash_bytes(fold(one_line(value)), seed));
  }
  sort_unique(values);
  return values;
}

/// Leaves out loops, and the hubs that link nothing. In a link from a record to a hub, the hub then comes second.
void prune(std::vector<Link>& links) {
  std::erase_if(links, [](const Link& link) {
    const auto& [from, to, weight] = link;
    return from == to || from.kind == End::kIgnored || to.kind == End::kIgnored;
  });
  std::unordered_map<std::uint64_t, std::size_t> uses;
  for (auto& [from, to, weight] : links) {
    if (to < from) std::swap(from, to);
    for (const End& end : {from, to}) uses[end.key] += end.kind == End::kHub ? 1 : 0;
  }
  const auto is_idle = [&](const End& end) { return end.kind == End::kHub && uses[end.key] < 2; };
  std::erase_if(links, [&](const Link& link) { return is_idle(std::get<0>(link)) || is_idle(std::get<1>(link)); });
}

void link_by(const std::string& name, const Texts& texts, const Monitor& monitor, std::vector<Link>& links) {
  const Table& table = texts.corpus().table;
  const std::size_t column = find_column(table, name, "--link-by");
  const std::string_view separators = separators_of(table, column);
  std::vector<Link> own;
  for (std::uint32_t record = 0; record < table.rows(); ++record) {
    check_cancelled(monitor);
    for (const std::uint64_t value : values_in(table.cell(record, column), separators, column + 1))
      own.emplace_back(End{End::kHub, value}, end_of_record(texts, record), 1);
  }
  sort_unique(own);
  prune(own);
  std::vector<std::uint64_t> hubs;
  hubs.reserve(own.size());
  for (const auto& [text, hub, weight] : own) hubs.push_back(hub.key);
  sort_unique(hubs);
  const std::string made =
      own.empty() ? "no two texts share a value there, so it links none"
                  : fmt::format("{} to {}", counted(own.size(), "link"), counted(hubs.size(), "shared value"));
  note(monitor, fmt::format("--link-by {}: {}", in_quotes(table.columns()[column]), made));
  links.insert(links.end(), own.begin(), own.end());
}

}  // namespace

Priors read_priors(const Texts& texts, const D2csOptions& options, const Monitor& monitor) {
  std::vector<Link> links;
  if (!options.edges.empty()) EdgeFile(options.edges, texts, monitor).add_to(links);
  for (const std::string& name : options.link_by) link_by(name, texts, monitor, links);
  prune(links);
  std::ranges::sort(links);

  std::vector<End> others;
  for (const auto& [from, to, weight] : links) {
    for (const End& end : {from, to}) {
      if (end.kind != End::kText) others.push_back(end);
    }
  }
  sort_unique(others);
  Priors priors{.nodes = texts.ordinary() + others.size()};
  for (const End& end : others) {
    if (end.kind == End::kTextless) priors.textless.push_back(end.record);
  }
  const auto node = [&](const End& end) -> std::uint32_t {
    return end.kind == End::kText ? end.key
                                  : texts.ordinary() + (std::ranges::lower_bound(others, end) - others.begin());
  };
  for (const auto& [from, to, weight] : links) priors.edges.push_back({node(from), node(to), weight});
  return priors;
}

}  // namespace conspect
