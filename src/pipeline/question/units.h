#pragma once

#include <memory>
#include <span>
#include <vector>

#include "conspect/analysis.h"
#include "text/texts.h"

namespace conspect {

/// Some passages of a corpus as the records of a corpus of their own, so that every stage can work on sentences as it
/// does on texts; and the way there and back.
class Units {
 public:
  /// `origins` are in the order of their records, and then of their columns and starts.
  Units(std::shared_ptr<const Corpus> whole, std::vector<Source> origins);

  const std::shared_ptr<const Corpus>& corpus() const { return own_; }
  std::span<const Source> origins() const { return origins_; }
  /// The units of a record, from the first up to the second.
  std::pair<std::uint32_t, std::uint32_t> units_of(std::uint32_t record) const;
  /// Nothing if the span lies in no unit.
  std::optional<Source> to_unit(const Source& source) const;
  Source to_record(const Source& source) const;
  void to_records(Summary& summary) const;

  /// The analysis of the records, given that of the units. A record's main theme is the one that most of it is about;
  /// one without units has its status in `placements`.
  Analysis gather(Analysis units, std::vector<Placement> placements) const;
  /// The reverse, for an analysis whose mentions are the first units. Later units get no placement.
  Analysis scatter(Analysis records) const;

 private:
  void to_units(Summary& summary) const;

  std::shared_ptr<const Corpus> whole_;
  std::vector<Source> origins_;
  std::shared_ptr<const Corpus> own_;
};

/// The clauses of the records from `first` on that are not set aside.
std::vector<Source> find_clauses(const Texts& texts, std::uint32_t first, const Monitor& monitor);

}  // namespace conspect
