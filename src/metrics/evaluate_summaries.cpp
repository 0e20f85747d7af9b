#include <fmt/core.h>

#include <map>
#include <set>

#include "base/task.h"
#include "conspect/error.h"
#include "metrics/evaluate.h"
#include "metrics/summary_files.h"
#include "text/display.h"

namespace conspect {

namespace {

using References = std::map<std::string, std::vector<SummaryLines>>;

std::string describe_group(const std::string& group) {
  return group.empty() ? "no group" : "the group " + in_quotes(group);
}

RougeScores mean_of(std::span<const SummaryEvaluation::Scored> summaries) {
  const auto count = static_cast<double>(summaries.size());
  RougeScores mean;
  for (const SummaryEvaluation::Scored& summary : summaries) {
    for (std::size_t measure = 0; measure < mean.size(); ++measure) {
      mean[measure].recall += summary.scores[measure].recall / count;
      mean[measure].precision += summary.scores[measure].precision / count;
      mean[measure].f1 += summary.scores[measure].f1 / count;
    }
  }
  return mean;
}

void note_unpaired(std::span<const FiledSummary> summaries, const References& references, const Monitor& monitor) {
  std::set<std::string> without_reference;
  std::set<std::string> without_summary;
  for (const auto& [group, texts] : references) without_summary.insert(group);
  for (const FiledSummary& summary : summaries) {
    if (!references.contains(summary.group)) without_reference.insert(summary.group);
    without_summary.erase(summary.group);
  }
  const auto tell = [&](const std::set<std::string>& groups, std::string_view lacking) {
    if (groups.empty()) return;
    note(monitor, fmt::format("Not scored: {} without a {}, such as {}", counted(groups.size(), "group"), lacking,
                              in_quotes(*groups.begin())));
  };
  tell(without_reference, "reference");
  tell(without_summary, "summary");
}

}  // namespace

SummaryEvaluation evaluate_summaries(const std::filesystem::path& result, const ReferenceOptions& options,
                                     const Monitor& monitor) {
  if (options.files.empty()) throw InputError("There is no reference. Name a file with --references");
  const RougeWords words(options.rouge);
  std::error_code missing;
  const std::vector<FiledSummary> summaries = read_summaries(
      std::filesystem::is_directory(result, missing) ? result / "result.json" : result, options.group, monitor);
  References references;
  for (const std::filesystem::path& file : options.files) {
    for (FiledSummary& reference : read_summaries(file, options.group, monitor)) {
      references[reference.group].push_back(std::move(reference.sentences));
    }
  }

  SummaryEvaluation evaluation;
  Task task(monitor, "Scoring", static_cast<double>(summaries.size()));
  for (const FiledSummary& summary : summaries) {
    if (const auto own = references.find(summary.group); own != references.end()) {
      evaluation.summaries.push_back(
          {summary.group, own->second.size(), rouge(summary.sentences, own->second, words, monitor)});
    }
    task.advance();
  }
  if (evaluation.summaries.empty()) {
    throw InputError(
        fmt::format("No summary has a reference: the first summary has {}, and the first reference {}. Give both "
                    "the same \"group\", or name the key that holds it with --group-by",
                    describe_group(summaries[0].group), describe_group(references.begin()->first)));
  }
  note_unpaired(summaries, references, monitor);
  evaluation.mean = mean_of(evaluation.summaries);
  return evaluation;
}

}  // namespace conspect
