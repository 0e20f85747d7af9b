#include "pipeline/jobs/evaluate_run.h"

#include <fmt/core.h>

#include <unordered_map>

#include "base/corpus.h"
#include "conspect/error.h"
#include "conspect/run.h"
#include "metrics/cluster_measures.h"
#include "metrics/labels.h"
#include "store/project.h"

namespace conspect {

namespace fs = std::filesystem;

namespace {

bool is_run(const fs::path& folder) {
  std::error_code missing;
  return fs::is_regular_file(folder / kDatabaseName, missing);
}

std::vector<std::uint32_t> themes_of(const Analysis& analysis) {
  std::vector<std::uint32_t> themes;
  for (const Placement& placement : analysis.placements)
    themes.push_back(placement.status == Status::placed ? placement.theme : kNoCluster);
  return themes;
}

Analysis load_run(const fs::path& folder) {
  if (is_run(folder)) return load_only_question(folder);
  throw InputError(
      fmt::format("--against: {} has no {}; name the folders of two runs", folder.string(), kDatabaseName));
}

}  // namespace

Analysis load_only_question(const fs::path& folder) {
  Study study = load_study(folder);
  if (study.questions.size() == 1) return std::move(study.questions[0]);
  throw InputError(fmt::format("{} has several questions; evaluate a run of one", folder.string()));
}

std::optional<D2csResult> evaluate_rounds(const fs::path& result, const LabelOptions& labels, const Monitor& monitor) {
  if (!is_run(result)) return std::nullopt;
  const Analysis analysis = load_only_question(result);
  if (!analysis.d2cs) return std::nullopt;
  D2csResult measured = *analysis.d2cs;
  if (labels.column.empty()) return measured;
  const Corpus& corpus = *analysis.corpus;
  const Labels truth = labels.file.empty() ? column_labels(corpus.table, labels.column, "--label")
                                           : joined_labels(corpus.ids, labels, monitor);
  for (D2csRound& round : measured.rounds) round.purity = purity_of(round.cluster_of, truth.values);
  return measured;
}

RunAgreement compare_runs(const fs::path& first, const fs::path& second) {
  const Analysis own = load_run(first);
  const Analysis other = load_run(second);
  std::unordered_map<std::string_view, std::size_t> records;
  for (std::size_t record = 0; record < other.corpus->size(); ++record)
    records.emplace(other.corpus->ids[record], record);
  const auto in_own_order = [&](std::span<const std::uint32_t> clusters) {
    std::vector<std::uint32_t> matched;
    for (const std::string& id : own.corpus->ids) {
      const auto found = records.find(id);
      matched.push_back(found == records.end() ? kNoCluster : clusters[found->second]);
    }
    return matched;
  };
  const std::vector<std::uint32_t> themes = themes_of(own);
  const std::vector<std::uint32_t> other_themes = in_own_order(themes_of(other));
  RunAgreement agreement{.amji = average_max_jaccard(themes, other_themes)};
  for (std::size_t record = 0; record < themes.size(); ++record)
    agreement.records += themes[record] != kNoCluster && other_themes[record] != kNoCluster ? 1 : 0;
  if (agreement.records == 0) {
    throw InputError(
        fmt::format("--against {}: no id has a theme in both runs; compare runs on the same records", second.string()));
  }
  if (!own.d2cs || !other.d2cs) return agreement;
  for (std::size_t round = 0; round < std::min(own.d2cs->rounds.size(), other.d2cs->rounds.size()); ++round) {
    agreement.rounds.push_back(
        average_max_jaccard(own.d2cs->rounds[round].cluster_of, in_own_order(other.d2cs->rounds[round].cluster_of)));
  }
  return agreement;
}

}  // namespace conspect
