#include "store/d2cs_tables.h"

#include <cstring>

#include "base/files.h"
#include "conspect/error.h"

namespace conspect {

namespace {

constexpr const char* kSchema = R"(
CREATE TABLE d2cs (judge TEXT NOT NULL, neighbours INTEGER NOT NULL, condensed INTEGER NOT NULL,
  sentences INTEGER NOT NULL, filtered INTEGER NOT NULL, prior_edges INTEGER NOT NULL, kept_round INTEGER NOT NULL,
  stop TEXT NOT NULL);
CREATE TABLE d2cs_rounds (round INTEGER PRIMARY KEY, clusters INTEGER NOT NULL, judged INTEGER NOT NULL,
  passed INTEGER NOT NULL, tied INTEGER NOT NULL, incomplete INTEGER NOT NULL, passed_as_published INTEGER NOT NULL,
  silhouette REAL NOT NULL, balance REAL NOT NULL, largest_share REAL NOT NULL, amji REAL NOT NULL, purity REAL,
  relevance REAL, coherence REAL, consistency REAL, fluency REAL, cluster_of BLOB NOT NULL);
CREATE TABLE d2cs_polish (theme TEXT NOT NULL, rewritten INTEGER NOT NULL,
  relevance REAL, coherence REAL, consistency REAL, fluency REAL);
CREATE TABLE d2cs_verdicts (record INTEGER PRIMARY KEY REFERENCES records, own REAL, other REAL,
  outsider INTEGER NOT NULL REFERENCES records);
)";

/// Reads a row's columns from left to right.
class Cells {
 public:
  explicit Cells(const Query& row) : row_(row) {}

  std::size_t count() { return row_.integer(column_++); }
  double real() { return row_.real(column_++); }
  std::string_view bytes() { return row_.bytes(column_++); }
  std::optional<double> real_or_null() {
    const int column = column_++;
    return row_.is_null(column) ? std::nullopt : std::optional(row_.real(column));
  }
  Ratings ratings() { return {real_or_null(), real_or_null(), real_or_null(), real_or_null()}; }

 private:
  const Query& row_;
  int column_ = 0;
};

D2csRound read_round(Cells cells, std::size_t records) {
  D2csRound round{.clusters = cells.count(),
                  .success = {cells.count(), cells.count(), cells.count(), cells.count(), cells.count()},
                  .silhouette = cells.real(),
                  .balance = cells.real(),
                  .largest_share = cells.real(),
                  .amji = cells.real(),
                  .purity = cells.real_or_null(),
                  .ratings = cells.ratings()};
  const std::string_view clusters = cells.bytes();
  if (clusters.size() % sizeof(std::uint32_t) != 0 || clusters.size() > records * sizeof(std::uint32_t))
    throw Error("a round of D2CS does not fit the records");
  round.cluster_of.assign(records, kNoCluster);
  std::memcpy(round.cluster_of.data(), clusters.data(), clusters.size());
  return round;
}

D2csStop stop_named(std::string_view name) {
  for (int value = 0;; ++value) {  // name_of throws past the last
    if (name_of(static_cast<D2csStop>(value)) == name) return static_cast<D2csStop>(value);
  }
}

}  // namespace

void write_d2cs(Database& database, const D2csResult& result) {
  database.execute(kSchema);
  Query(database, "INSERT INTO d2cs VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
      .run(result.judge, result.neighbours, result.condensed, result.sentences, result.filtered, result.prior_edges,
           result.kept_round + 1, name_of(result.stop));
  Query insert_round(database, "INSERT INTO d2cs_rounds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  std::size_t number = 0;
  for (const D2csRound& round : result.rounds) {
    const auto& [judged, passed, tied, incomplete, as_published] = round.success;
    const auto& [relevance, coherence, consistency, fluency] = round.ratings;
    insert_round.run(++number, round.clusters, judged, passed, tied, incomplete, as_published, round.silhouette,
                     round.balance, round.largest_share, round.amji, round.purity, relevance, coherence, consistency,
                     fluency, Blob{bytes_of(round.cluster_of)});
  }
  Query insert_polish(database, "INSERT INTO d2cs_polish VALUES (?, ?, ?, ?, ?, ?)");
  for (const auto& [theme, rewritten, marks] : result.polish)
    insert_polish.run(theme, rewritten, marks[0], marks[1], marks[2], marks[3]);
  Query insert_verdict(database, "INSERT INTO d2cs_verdicts VALUES (?, ?, ?, ?)");
  for (std::size_t record = 0; record < result.verdicts.size(); ++record) {
    if (const std::optional<Verdict>& verdict = result.verdicts[record])
      insert_verdict.run(record, verdict->own, verdict->other, verdict->outsider);
  }
}

bool has_d2cs_tables(Database& database) {
  return Query(database, "SELECT 1 FROM sqlite_master WHERE name = 'd2cs'").next();
}

std::optional<D2csResult> read_d2cs(Database& database, std::size_t records) {
  if (!has_d2cs_tables(database)) return std::nullopt;
  Query facts(database, "SELECT * FROM d2cs");
  if (!facts.next()) throw Error("the table d2cs is empty");
  Cells fact(facts);
  D2csResult result{.judge = std::string(fact.bytes()),
                    .neighbours = fact.count(),
                    .condensed = fact.count(),
                    .sentences = fact.count(),
                    .filtered = fact.count(),
                    .prior_edges = fact.count(),
                    .kept_round = fact.count() - 1,
                    .stop = stop_named(fact.bytes())};
  for (Query row(database, "SELECT * FROM d2cs_rounds ORDER BY round"); row.next();) {
    Cells cells(row);
    cells.count();
    result.rounds.push_back(read_round(cells, records));
  }
  for (Query row(database, "SELECT * FROM d2cs_polish ORDER BY rowid"); row.next();) {
    Cells cells(row);
    result.polish.push_back({std::string(cells.bytes()), cells.count() != 0, cells.ratings()});
  }
  result.verdicts.resize(records);
  for (Query row(database, "SELECT * FROM d2cs_verdicts"); row.next();) {
    Cells cells(row);
    std::optional<Verdict>& verdict = result.verdicts.at(cells.count());
    const std::optional<float> own = cells.real_or_null();
    const std::optional<float> other = cells.real_or_null();
    const std::size_t outsider = cells.count();
    if (outsider >= records) throw Error("a verdict of D2CS names no record");
    verdict = {own, other, static_cast<std::uint32_t>(outsider)};
  }
  return result;
}

}  // namespace conspect
