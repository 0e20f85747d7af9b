#include "pipeline/question/pace.h"

#include <algorithm>
#include <memory>

#include "embed/encoder.h"
#include "embed/lexical_encoder.h"
#include "embed/student.h"
#include "themes/fit.h"

namespace conspect {

namespace {

struct Stage {
  std::string_view name;
  double cost;
};

/// Costs are seconds with the English model on one machine; only their ratios count.
std::vector<Stage> plan(const Texts& texts, const Options& options) {
  const double millions = static_cast<double>(texts.size()) / 1e6;
  const double megabytes = total_bytes(texts.all()) / 1e6;
  const double tokens = 1e6 * (megabytes / 4.3 + 2 * millions);
  const double fitted = std::min(1.0, static_cast<double>(texts.size()) / kFitSample);
  const bool is_lexical = !options.embedding.vectors.empty() || options.embedding.model == kLexicalModel;
  const bool has_student = !is_lexical && !options.embedding.thorough && tokens > kStudentTokens;
  const double per_token = options.embedding.thorough ? 1.4e-4 : 7e-5;
  const double checks = has_student ? 1 : 0;
  return {{"Reading a sample", (megabytes / millions < 300 ? 9 : 25) * checks},
          {"Embedding", is_lexical || has_student ? 0.07 * megabytes + 3 * millions : per_token * tokens},
          {"Finding themes", 0.1 + 4 * fitted},
          {"Placing texts", 6 * millions},
          {"Looking for small themes", fitted < 1 ? 0 : std::min(5.0, 20 * millions)},
          {"Checking doubtful texts", (fitted < 1 ? 4 : 1) * checks},
          {"Naming themes", 0.3 + 0.7 * fitted},
          {"Summarizing", is_lexical || has_student ? 3 * checks + 0.12 * megabytes : 0.2 + 0.3 * per_token * tokens},
          {"Finding subthemes", 0.2 + 2 * fitted + 3 * millions},
          {"Summarizing subthemes", 0.1 + 2 * checks + 0.1 * megabytes},
          {"Coding mentions", 0.3 + checks + (is_lexical || has_student ? 0.15 * megabytes : 0.3 * per_token * tokens)},
          {"Saving", 8 * millions + 0.02 * megabytes}};
}

}  // namespace

Monitor with_overall_progress(const Monitor& monitor, const Texts& texts, const Options& options) {
  const bool is_planned = options.method != GroupingMethod::d2cs &&
                          options.summary.summarizer != SummarizerKind::vec2summ && options.llm.url.empty() &&
                          options.embedding.url.empty();
  if (!monitor.progress || !is_planned) return monitor;
  Monitor overall = monitor;
  overall.progress = [report = monitor.progress, stages = plan(texts, options), reached = std::make_shared<double>(0)](
                         std::string_view name, double fraction) {
    const auto current = std::ranges::find(stages, name, &Stage::name);
    if (current == stages.end()) return report(name, fraction);  // such as a download
    double done = fraction * current->cost;
    double total = 0;
    for (const Stage& stage : stages) {
      done += &stage < &*current ? stage.cost : 0;
      total += stage.cost;
    }
    *reached = std::max(*reached, done / total);
    report(name, *reached);
  };
  return overall;
}

}  // namespace conspect
