// For bench/report.py: report_probe DIR RUNS shuffles a project's dates so many times, and prints in how many runs
// any theme was flagged. The tests are pure functions of the themes, so nothing else needs to run again.

#include <fmt/core.h>

#include <string>

#include "base/random.h"
#include "conspect/run.h"
#include "report/findings.h"

int main(int count, char** words) try {
  using namespace conspect;
  if (count != 3) return 2;
  Study study = load_study(words[1]);
  std::size_t flagged = 0;
  for (std::uint64_t seed = 0; seed < std::stoul(words[2]); ++seed) {
    bool has_trend = false;
    for (Analysis& analysis : study.questions) {
      Corpus corpus = *analysis.corpus;
      Random(seed).shuffle(corpus.dates);
      analysis.corpus = std::make_shared<const Corpus>(std::move(corpus));
      const Findings findings(study, analysis);
      const std::optional<Timeline>& timeline = findings.timeline();
      has_trend = has_trend || (timeline && !timeline->trends.empty());
    }
    flagged += has_trend ? 1 : 0;
  }
  fmt::print("{}\n", flagged);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
