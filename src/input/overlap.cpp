#include "input/overlap.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "base/hash.h"
#include "base/indices.h"
#include "base/task.h"
#include "conspect/error.h"
#include "input/batch.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

using Hashes = std::vector<std::uint64_t>;
using Records = std::vector<std::uint32_t>;
/// Of the batch.
using Columns = std::vector<std::size_t>;
/// For each row of one list: the row of another that is taken for the same.
using Partners = std::vector<std::optional<std::uint32_t>>;

// Two people hardly write so many bytes alike, and agree in their other cells too.
constexpr std::size_t kLongText = 40;
constexpr double kLeastDistinctShare = 0.98;
// From so many records with the same value and text, a column whose values differ is taken for ids.
constexpr std::size_t kFewestKeys = 3;
// A few known rows show only a few of those that people might write.
constexpr double kUnseenRows = 40;
// By how many bits a run must beat the number of places where chance could have made it.
constexpr double kSureBits = 6;
constexpr double kSureTwinBits = 10;

std::size_t count_paired(const Partners& partners) {
  return std::ranges::count_if(partners, &std::optional<std::uint32_t>::has_value);
}

bool are_distinct(Hashes hashes) {
  const auto all = static_cast<double>(hashes.size());
  sort_unique(hashes);
  return static_cast<double>(hashes.size()) >= kLeastDistinctShare * all;
}

/// Gives each own row that has no partner an equal one of theirs that is free.
Partners pair_equals(const Hashes& theirs, const Hashes& own, Partners partners = {}) {
  partners.resize(own.size());
  std::vector<bool> is_taken(theirs.size());
  for (const auto partner : partners) {
    if (partner && *partner < theirs.size()) is_taken[*partner] = true;
  }
  std::unordered_map<std::uint64_t, Records> free;
  for (std::uint32_t row = theirs.size(); row-- > 0;) {
    if (!is_taken[row]) free[theirs[row]].push_back(row);
  }
  for (std::size_t row = 0; row < own.size(); ++row) {
    const auto equals = free.find(own[row]);
    if (partners[row] || equals == free.end() || equals->second.empty()) continue;
    partners[row] = equals->second.back();
    equals->second.pop_back();
  }
  return partners;
}

/// Whether it would be a wonder for so many fresh rows all to have twins in a list. The chance that one has none is the
/// share of the list's rows that occur once (Good and Turing).
bool is_too_many_twins(std::size_t twins, const Hashes& list) {
  std::unordered_map<std::uint64_t, std::size_t> counts;
  for (const std::uint64_t row : list) ++counts[row];
  const auto once = static_cast<double>(std::ranges::count_if(counts, [](const auto& row) { return row.second == 1; }));
  const double chance = 1 - once / static_cast<double>(list.size() + 1);
  return twins > 1 && -std::log2(chance) * static_cast<double>(twins) >= kSureTwinBits;
}

/// The rows that stand in the same order in both, or all twins if one list holds the other, where chance is no
/// explanation.
Partners pair_runs(const Hashes& theirs, const Hashes& own) {
  constexpr std::size_t kMostStarts = 16;
  std::unordered_map<std::uint64_t, Records> places;
  for (std::uint32_t row = 0; row < theirs.size(); ++row) places[theirs[row]].push_back(row);
  const auto known = static_cast<double>(theirs.size());
  const auto is_sure = [&](std::span<const std::uint64_t> rows) {
    double bits = 0;
    for (const std::uint64_t row : rows)
      bits += std::log2((known + kUnseenRows) / static_cast<double>(places[row].size()));
    return rows.size() > 1 && bits >= std::log2(known * static_cast<double>(own.size())) + kSureBits;
  };
  Partners partners = pair_equals(theirs, own);
  const std::size_t twins = count_paired(partners);
  if (twins == own.size() && (is_too_many_twins(twins, theirs) || (twins > 1 && twins == theirs.size())))
    return partners;
  if (twins == theirs.size() && is_too_many_twins(twins, own)) return partners;
  partners.assign(own.size(), std::nullopt);
  std::size_t floor = 0;
  for (std::size_t row = 0; row < own.size(); ++row) {
    const std::span<const std::uint32_t> starts = places[own[row]];
    for (const std::size_t start : starts.last(std::min(starts.size(), kMostStarts))) {
      std::size_t before = 0;
      std::size_t after = 0;
      while (row + after < own.size() && start + after < theirs.size() && own[row + after] == theirs[start + after])
        ++after;
      while (row - before > floor && before < start && own[row - before - 1] == theirs[start - before - 1]) ++before;
      if (!is_sure(std::span(own).subspan(row - before, before + after))) continue;
      for (std::size_t index = row - before; index < row + after; ++index) partners[index] = start + index - row;
      floor = row + after;
      row = floor - 1;
      break;
    }
  }
  return partners;
}

/// Narrows a batch down to its new records. A row is a place in `theirs_` or in `own_`.
class OverlapSearch {
 public:
  OverlapSearch(const Corpus& known, const Corpus& batch)
      : known_(known),
        batch_(batch),
        columns_(match_columns(known, batch)),
        theirs_(indices(known.size())),
        own_(indices(batch.size())) {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const bool is_text = std::ranges::count(batch.text_columns, column) > 0;
      if (columns_[column] && !is_text && column != batch.id_column && !is_label(column)) others_.push_back(column);
    }
    if (std::ranges::count(others_, batch.date_column) > 0) date_ = batch.date_column;
  }

  Records find_new(const Monitor& monitor) {
    if (batch_.id_column && columns_[*batch_.id_column]) compare_ids(*batch_.id_column, monitor);
    if (!theirs_.empty() && !own_.empty()) compare_cells();
    return std::move(own_);
  }

 private:
  /// Leaves only the records that came without an id to compare, unless each export counts from the start.
  void compare_ids(std::size_t column, const Monitor& monitor) {
    const Partners same = match(with_texts({column}));
    const std::size_t changed = count_paired(match({column})) - count_paired(same);
    if (changed > 0)
      note(monitor,
           fmt::format(
               "{} of the batch's ids were there with another text; those records count as new, with ids such as 7#2",
               with_commas(changed)));
    if (changed > count_paired(same)) return;
    std::erase_if(own_, [&](std::uint32_t record) { return same[record].has_value(); });
    std::erase_if(theirs_, [&](std::uint32_t record) { return !their_cell(record, column).empty(); });
  }

  void compare_cells() {
    const Partners twins = find_twins();
    const Partners runs = pair_runs(hash_theirs(with_texts(others_)), hash_own(with_texts(others_)));
    std::vector<bool> is_known = find_changed(twins);
    const bool overlaps = count_paired(runs) > 0 || std::count(is_known.begin(), is_known.end(), true) > 0;
    const bool are_telling =
        !others_.empty() && (are_distinct(hash_theirs(others_)) || (date_ && (overlaps || repeats_its_dates(twins))));
    for (std::uint32_t row = 0; row < own_.size(); ++row) {
      const std::string_view text = longest_text(row);
      if (runs[row] || (twins[row] && (are_telling || (!others_.empty() && text.size() >= kLongText))))
        is_known[row] = true;
      if (!is_known[row] && twins[row] && !text.empty() && !overlaps && !date_) ask(row);
    }
    Records left;
    for (std::uint32_t row = 0; row < own_.size(); ++row) {
      if (!is_known[row]) left.push_back(own_[row]);
    }
    own_ = std::move(left);
  }

  /// Equal in all cells, but for the columns that the project did not have at the time.
  Partners find_twins() const {
    Partners twins = match(with_texts(others_));
    std::set<std::size_t, std::greater<>> starts;
    for (const std::size_t column : others_) starts.insert(first_filled(column));
    for (const std::size_t start : starts) {
      Columns earlier = others_;
      std::erase_if(earlier, [&](std::size_t column) { return first_filled(column) >= start; });
      if (start == 0 || earlier.empty()) continue;
      Hashes theirs = hash_theirs(with_texts(earlier));
      theirs.resize(start);
      twins = pair_equals(theirs, hash_own(with_texts(earlier)), std::move(twins));
    }
    return twins;
  }

  /// Whether the twins are more than a "Good" from someone else, on a day that two exports divide between them.
  bool repeats_its_dates(const Partners& twins) const {
    const Hashes dates = hash_theirs({date_.value_or(0)});
    std::set<std::uint64_t> shared;
    for (std::uint32_t row = 0; row < twins.size(); ++row) {
      if (twins[row] && longest_text(row).size() >= kLongText) return true;
      if (const auto twin = twins[row]) shared.insert(dates[*twin]);
    }
    const std::size_t records = std::ranges::count_if(dates, [&](std::uint64_t date) { return shared.contains(date); });
    return count_paired(twins) == own_.size() || 2 * count_paired(twins) >= records;
  }

  /// By row: whether it is known though some cell may have changed, as a status or a row's number does. A column that
  /// works as ids shows that, or a run of the same texts.
  std::vector<bool> find_changed(const Partners& twins) const {
    const Columns lasting = with_texts(date_ ? Columns{*date_} : Columns());
    std::vector<bool> is_known(own_.size());
    for (const std::size_t column : others_) {
      if (!are_distinct(hash_theirs({column})) || !are_distinct(hash_own({column}))) continue;
      Columns keyed = lasting;
      keyed.push_back(column);
      const Partners same = match(keyed);
      if (count_paired(same) < kFewestKeys || 2 * count_paired(same) < count_paired(match({column}))) continue;
      for (std::uint32_t row = 0; row < own_.size(); ++row) is_known[row] = same[row].has_value();
      return is_known;
    }
    if (others_.empty()) return is_known;
    const Partners runs = pair_runs(hash_theirs(lasting), hash_own(lasting));
    Columns telling = others_;
    std::erase_if(telling, [&](std::size_t column) { return column == date_ || !tells_apart(column, runs); });
    // It may be the day of the export, or the wave of a survey.
    const auto has_one_value = [&](std::size_t column) {
      const Hashes cells = hash_own({column});
      return std::ranges::count(cells, cells[0]) == std::ssize(cells);
    };
    if (!std::ranges::all_of(telling, has_one_value)) return is_known;
    for (std::uint32_t row = 0; row < own_.size(); ++row) {
      if (runs[row] && !twins[row] && !telling.empty() && !date_) ask(row);
      is_known[row] = runs[row] && (telling.empty() || date_);
    }
    return is_known;
  }

  /// Whether most of these pairs differ in a column that does more than number the rows.
  bool tells_apart(std::size_t column, const Partners& partners) const {
    const auto numbers_rows = [&](std::uint32_t first) {
      return std::ranges::all_of(own_, [&](std::uint32_t record) {
        return trim(batch_.table.cell(record, column)) == std::to_string(record + first);
      });
    };
    std::size_t differing = 0;
    for (std::uint32_t row = 0; row < partners.size(); ++row) {
      const auto partner = partners[row];
      const std::string theirs = partner ? their_cell(theirs_[*partner], column) : "";
      differing += !theirs.empty() && theirs != one_line(batch_.table.cell(own_[row], column)) ? 1 : 0;
    }
    return 2 * differing > count_paired(partners) && !numbers_rows(0) && !numbers_rows(1);
  }

  /// A batch with ids has had its say.
  void ask(std::uint32_t row) const {
    if (batch_.id_column) return;
    throw InputError(fmt::format(
        "{}, record {}: {} is in the project already, and nothing says whether it is the same record or another "
        "person's. Name a column of ids with --id, or pass --append if every record is new.",
        batch_.name, own_[row] + 1, in_quotes(longest_text(row))));
  }

  /// The reader adds such a column when it reads several files.
  bool is_label(std::size_t column) const { return batch_.size() > 0 && batch_.table.cell(0, column) == batch_.name; }

  std::string_view longest_text(std::uint32_t row) const {
    std::string_view longest;
    for (const std::size_t column : batch_.text_columns) {
      const std::string_view text = trim(batch_.table.cell(own_[row], column));
      if (text.size() > longest.size()) longest = text;
    }
    return longest;
  }

  std::string their_cell(std::uint32_t record, std::size_t column) const {
    return one_line(known_.table.cell(record, columns_[column].value_or(0)));
  }

  std::size_t first_filled(std::size_t column) const {
    const auto is_filled = [&](std::uint32_t record) { return !their_cell(record, column).empty(); };
    return std::ranges::find_if(theirs_, is_filled) - theirs_.begin();
  }

  Columns with_texts(Columns columns) const {
    columns.insert(columns.end(), batch_.text_columns.begin(), batch_.text_columns.end());
    return columns;
  }

  /// Of these cells but for their white space and a date's form, which exports change.
  Hashes hash_rows(const Corpus& corpus, const Records& records, const Columns& columns) const {
    Hashes hashes(records.size());
    for (const std::size_t column : columns) {
      const std::size_t own = &corpus == &batch_ ? column : columns_[column].value_or(0);
      const bool is_date = column == date_ && !known_.dates.empty();
      for (std::size_t row = 0; row < records.size(); ++row)
        hashes[row] = hash_pair(hashes[row], is_date ? corpus.dates[records[row]].value_or(INT64_MIN)
                                                     : hash_bytes(one_line(corpus.table.cell(records[row], own))));
    }
    return hashes;
  }
  Hashes hash_theirs(const Columns& columns) const { return hash_rows(known_, theirs_, columns); }
  Hashes hash_own(const Columns& columns) const { return hash_rows(batch_, own_, columns); }
  Partners match(const Columns& columns) const { return pair_equals(hash_theirs(columns), hash_own(columns)); }

  const Corpus& known_;
  const Corpus& batch_;
  /// By the batch's column: the project's.
  std::vector<std::optional<std::size_t>> columns_;
  /// Those that both have, but for the texts and the id; and the one of them that has the dates.
  Columns others_;
  std::optional<std::size_t> date_;
  /// The records that are still to compare.
  Records theirs_;
  Records own_;
};

}  // namespace

std::vector<std::uint32_t> find_new_records(const Corpus& known, const Corpus& batch, const Monitor& monitor) {
  return OverlapSearch(known, batch).find_new(monitor);
}

}  // namespace conspect
