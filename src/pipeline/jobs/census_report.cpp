#include "pipeline/jobs/census_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <unordered_map>

#include "analysis/census.h"
#include "analysis/themes.h"
#include "base/corpus.h"
#include "base/files.h"
#include "base/indices.h"
#include "conspect/run.h"
#include "input/batch.h"
#include "report/json.h"
#include "report/report.h"
#include "text/display.h"

namespace conspect {

namespace {

/// The reverse of `pack`.
Coding unpack(std::size_t packed) {
  return {.theme = static_cast<std::uint32_t>(packed / 8),
          .is_main = (packed & 4U) != 0,
          .has_positive = (packed & 1U) != 0,
          .has_negative = (packed & 2U) != 0};
}

void set_sizes(const CountedCorpus& counted, Analysis& analysis) {
  std::unordered_map<std::string_view, std::size_t> sizes;
  for (const auto& [stratum, packed, answers] : counted.codings) {
    if (const Coding coding = unpack(packed); coding.is_main) sizes[counted.themes.at(coding.theme)] += answers;
  }
  for (std::vector<Theme>* level : {&analysis.themes, &analysis.areas, &analysis.subthemes}) {
    for (Theme& theme : *level) {
      theme.size = sizes[theme.id];
      theme.is_new = false;
    }
  }
  std::vector<std::uint32_t> order = indices(analysis.themes.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t theme) { return analysis.themes[theme].size; });
  keep_themes(order, analysis);
  std::ranges::stable_sort(analysis.areas, std::greater(), &Theme::size);
}

std::vector<Stratum> gather_strata(const CountedCorpus& counted, const Analysis& analysis) {
  std::unordered_map<std::string_view, std::uint32_t> places;
  for (const Theme* theme : all_levels(analysis)) places.emplace(theme->id, index_of(*theme, analysis));
  std::vector<Stratum> strata;
  strata.reserve(counted.answers.size());
  for (const auto& [answers, none] : counted.answers) strata.push_back({answers, none});
  std::vector<std::array<std::size_t, 3>> codings = counted.codings;
  std::ranges::sort(codings);
  for (const auto& [stratum, packed, answers] : codings) {
    const Coding coding = unpack(packed);
    auto& reaches = strata.at(stratum).reaches;
    const std::uint32_t theme = places.at(counted.themes.at(coding.theme));
    if (reaches.empty() || reaches.back().first != theme) reaches.emplace_back(theme, Reach());
    Reach& reach = reaches.back().second;
    reach.mention = unweighted(reach.mention.raw + answers);
    if (coding.is_main) reach.main = unweighted(reach.main.raw + answers);
    if (coding.has_positive) {
      (coding.has_negative ? reach.mixed : reach.positive) += answers;
    } else {
      (coding.has_negative ? reach.negative : reach.unclear) += answers;
    }
  }
  return strata;
}

}  // namespace

void report_census(const std::filesystem::path& project, const CountedCorpus& counted,
                   const std::filesystem::path& folder, const Options& options, const Monitor& monitor) {
  Study study = load_study(project);
  Analysis& analysis = study.questions.at(0);
  if (!options.summary.vec2summ.distribution_file.empty()) {
    GroupSummary whole = summarize(study.corpus, options, monitor).at(0);
    std::tie(analysis.summary, analysis.sampling, analysis.writing) =
        std::tie(whole.summary, whole.sampling, whole.writing);
  }
  set_sizes(counted, analysis);
  const auto sampled = static_cast<std::uint32_t>(study.corpus->size());
  const Census census{count_statuses(counted.statuses), sampled, gather_strata(counted, analysis)};
  const Corpus strata = read_batch_like(*study.corpus, counted.strata, {});
  analysis.corpus = study.corpus =
      std::make_shared<const Corpus>(append_records(*study.corpus, strata, indices(strata.size())));
  analysis.placements.resize(study.corpus->size(), {Status::blank});
  analysis.census = std::make_shared<const Census>(census);
  analysis.news.reset();
  study.batches = {{study.corpus->name, census.counts.total}};
  study.history = {fmt::format("Counted every record, with themes, quotes and similar texts from a sample of {}",
                               with_commas(sampled))};

  std::list<PendingFile> files;
  files.emplace_back(folder / "result.json", study.corpus->readers).append(to_json(study));
  files.emplace_back(folder / "summary.md", study.corpus->readers).append(render_markdown(study));
  files.emplace_back(folder / "report.html", study.corpus->readers).append(render_html(study));
  for (PendingFile& file : files) file.finish();
  for (PendingFile& file : files) file.commit();
}

}  // namespace conspect
