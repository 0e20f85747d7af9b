#include "input/overlap.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/hash.h"
#include "base/indices.h"
#include "base/task.h"
#include "conspect/error.h"
#include "input/batch.h"
#include "input/column_names.h"
#include "text/unicode.h"

namespace conspect {

namespace {

using Hashes = std::vector<std::uint64_t>;

// Two people hardly write so many bytes alike, and agree in their other cells too.
constexpr std::size_t kLongText = 40;
constexpr double kLeastDistinctShare = 0.98;
// A few known rows show only a few of those that people might write.
constexpr double kUnseenRows = 40;
// By how many bits a run must beat the number of places where chance could have made it.
constexpr double kSureBits = 6;

/// Of these cells but for their white space, which exports change.
Hashes hash_rows(const Corpus& corpus, std::span<const std::size_t> columns) {
  Hashes hashes(corpus.size());
  for (std::size_t record = 0; record < corpus.size(); ++record) {
    for (const std::size_t column : columns)
      hashes[record] = hash_pair(hashes[record], hash_bytes(one_line(corpus.table.cell(record, column))));
  }
  return hashes;
}

class Comparison {
 public:
  Comparison(const Corpus& known, const Corpus& batch)
      : known_(known), batch_(batch), columns_(match_columns(known, batch)) {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const bool is_text = std::ranges::count(batch.text_columns, column) > 0;
      if (columns_[column] && !is_text && column != batch.id_column && !is_label(column)) others_.push_back(column);
    }
  }

  /// By the batch's record: whether it is known. Nothing if there are no ids, or each export counts from the start.
  std::optional<std::vector<bool>> by_id(const Monitor& monitor) const {
    if (!batch_.id_column) return std::nullopt;
    std::vector<std::size_t> columns{*batch_.id_column};
    if (!columns_[columns[0]]) return std::vector<bool>(batch_.size());
    const std::vector<bool> has_id = match(columns);
    columns.insert(columns.end(), batch_.text_columns.begin(), batch_.text_columns.end());
    std::vector<bool> is_known = match(columns);
    const auto same = static_cast<std::size_t>(std::count(is_known.begin(), is_known.end(), true));
    const std::size_t changed = std::count(has_id.begin(), has_id.end(), true) - same;
    if (changed > 0)
      note(monitor,
           fmt::format(
               "{} of the batch's ids were there with another text; those records count as new, with ids such as 7#2",
               with_commas(changed)));
    if (changed <= same) return is_known;
    return std::nullopt;
  }

  std::vector<bool> by_cells(bool has_restarted_ids) const {
    std::vector<std::size_t> columns = others_;
    columns.insert(columns.end(), batch_.text_columns.begin(), batch_.text_columns.end());
    const std::vector<bool> has_twin = match(columns);
    if (are_others_distinct()) return has_twin;
    const Hashes theirs = hash_known(columns);
    std::vector<bool> is_known = find_runs(theirs, hash_rows(batch_, columns), has_twin);
    const bool has_runs = std::count(is_known.begin(), is_known.end(), true) > 0;
    for (std::uint32_t record = 0; record < batch_.size(); ++record) {
      const std::string_view text = longest_text(record);
      if (is_known[record] || !has_twin[record] || text.empty()) continue;
      is_known[record] = !others_.empty() && text.size() >= kLongText;
      if (is_known[record] || has_runs || has_restarted_ids) continue;
      throw InputError(fmt::format(
          "{}, record {}: {} is in the project already, and nothing says whether it is the same record or another "
          "person's. Name a column of ids with --id, or pass --append if every record is new.",
          batch_.name, record + 1, in_quotes(text)));
    }
    return is_known;
  }

 private:
  /// The reader adds such a column when it reads several files.
  bool is_label(std::size_t column) const { return batch_.size() > 0 && batch_.table.cell(0, column) == batch_.name; }

  std::string_view longest_text(std::uint32_t record) const {
    std::string_view longest;
    for (const std::size_t column : batch_.text_columns) {
      const std::string_view text = trim(batch_.table.cell(record, column));
      if (text.size() > longest.size()) longest = text;
    }
    return longest;
  }

  Hashes hash_known(std::vector<std::size_t> columns) const {
    for (std::size_t& column : columns) column = columns_[column].value_or(0);
    return hash_rows(known_, columns);
  }

  /// By the batch's record: whether a known one, which no earlier record took, has the same cells.
  std::vector<bool> match(const std::vector<std::size_t>& columns) const {
    std::unordered_map<std::uint64_t, std::ptrdiff_t> left;
    for (const std::uint64_t hash : hash_known(columns)) ++left[hash];
    std::vector<bool> matched;
    for (const std::uint64_t hash : hash_rows(batch_, columns)) matched.push_back(left[hash]-- > 0);
    return matched;
  }

  /// As a time or a name would be.
  bool are_others_distinct() const {
    if (others_.empty()) return false;
    if (batch_.date_column && !batch_.dates.empty()) return true;
    Hashes hashes = hash_known(others_);
    sort_unique(hashes);
    return static_cast<double>(hashes.size()) >= kLeastDistinctShare * static_cast<double>(known_.size());
  }

  /// The rows that stand in the same order in both, or all of them if all have twins, where chance is no explanation.
  static std::vector<bool> find_runs(const Hashes& theirs, const Hashes& own, const std::vector<bool>& has_twin) {
    constexpr std::size_t kMostStarts = 16;
    std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> places;
    for (std::uint32_t record = 0; record < theirs.size(); ++record) places[theirs[record]].push_back(record);
    const auto known = static_cast<double>(theirs.size());
    const auto is_sure = [&](std::size_t begin, std::size_t end) {
      double bits = 0;
      for (std::size_t record = begin; record < end; ++record)
        bits += std::log2((known + kUnseenRows) / static_cast<double>(places[own[record]].size()));
      return end - begin > 1 && bits >= std::log2(known * static_cast<double>(own.size())) + kSureBits;
    };
    const bool is_all_twins = std::count(has_twin.begin(), has_twin.end(), false) == 0;
    if (is_all_twins && (is_sure(0, own.size()) || (own.size() > 1 && own.size() == theirs.size()))) return has_twin;
    std::vector<bool> is_known(own.size());
    std::size_t floor = 0;
    for (std::size_t record = 0; record < own.size(); ++record) {
      const std::span<const std::uint32_t> starts = places[own[record]];
      for (const std::size_t start : starts.last(std::min(starts.size(), kMostStarts))) {
        std::size_t before = 0;
        std::size_t after = 0;
        while (record + after < own.size() && start + after < theirs.size() &&
               own[record + after] == theirs[start + after])
          ++after;
        while (record - before > floor && before < start && own[record - before - 1] == theirs[start - before - 1])
          ++before;
        if (!is_sure(record - before, record + after)) continue;
        for (std::size_t index = record - before; index < record + after; ++index) is_known[index] = true;
        floor = record + after;
        record = floor - 1;
        break;
      }
    }
    return is_known;
  }

  const Corpus& known_;
  const Corpus& batch_;
  /// By the batch's column.
  std::vector<std::optional<std::size_t>> columns_;
  /// Those that both have, but for the texts and the id.
  std::vector<std::size_t> others_;
};

}  // namespace

std::vector<std::uint32_t> find_new_records(const Corpus& known, const Corpus& batch, const Monitor& monitor) {
  const Comparison comparison(known, batch);
  const auto by_id = comparison.by_id(monitor);
  const std::vector<bool> is_known = by_id ? *by_id : comparison.by_cells(batch.id_column.has_value());
  std::vector<std::uint32_t> records = indices(batch.size());
  std::erase_if(records, [&](std::uint32_t record) { return is_known[record]; });
  return records;
}

}  // namespace conspect
