#include "pipeline/project/corrections.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>

#include "analysis/tally.h"
#include "base/corpus.h"
#include "base/task.h"
#include "conspect/error.h"
#include "pipeline/project/carry_over.h"
#include "pipeline/project/corrected_copy.h"
#include "report/masked_study.h"
#include "text/display.h"

namespace conspect {

namespace fs = std::filesystem;

namespace {

struct Origin {
  /// Against the state that the copy was taken from.
  std::shared_ptr<const CopyReading> reading;
  /// The records that a file of the same name has moved since.
  std::set<AnswerPlace> moved;
};

void add_moved(const Study& before, const Study& after, std::set<AnswerPlace>& moved) {
  for (std::size_t question = 0; question < before.questions.size(); ++question) {
    for (std::uint32_t record = 0; record < before.questions[question].placements.size(); ++record) {
      if (destination_of(before.questions[question], record) != destination_of(after.questions[question], record))
        moved.emplace(question, record);
    }
  }
}

/// The closest state. Among equals it is the latest, unless that has a batch of which the copy shows nothing.
Origin find_origin(const CorrectedCopy& copy, const Study& present, const std::string& heading,
                   const StepBack& step_back) {
  Origin best{std::make_shared<const CopyReading>(compare_copy(copy, present, present))};
  Origin next = best;
  while (step_back && next.reading->has_fits) {
    const std::optional<Study> earlier = step_back();
    if (!earlier) break;
    const Study& later = next.reading->state;
    if (later.history.back().starts_with(heading)) add_moved(*earlier, later, next.moved);
    next.reading = std::make_shared<const CopyReading>(compare_copy(copy, masked(*earlier), present));
    const CopyDistance least = best.reading->distance;
    const CopyDistance own = next.reading->distance;
    if (own.figures > least.figures || (least.figures == 0 && least < own)) break;
    if (own < least || (!(least < own) && earlier->corpus->size() < best.reading->state.corpus->size())) best = next;
  }
  return best;
}

/// Whoever goes on working in a file that was applied may take a correction back. It is that file, and no colleague's,
/// if it still asks for much of what it did then.
void take_back(const Origin& origin, const Study& present, std::vector<Corrections>& all) {
  std::set<AnswerPlace> dropped = origin.moved;
  std::size_t repeated = 0;
  for (std::size_t question = 0; question < all.size(); ++question) {
    for (const Corrections::Move& move : all[question].moves) {
      const bool is_done = move.is_new || move.to == destination_of(present.questions[question], move.record);
      repeated += dropped.erase({question, move.record}) > 0 && is_done ? 1 : 0;
    }
  }
  if (repeated < dropped.size()) return;
  for (const auto& [question, record] : dropped) {
    const Analysis& then = origin.reading->state.questions[question];
    const auto is_marked = [own = record](const Corrections::Mark& mark) { return mark.record == own; };
    if (origin.reading->rows.contains({question, record}) && std::ranges::none_of(all[question].marks, is_marked))
      all[question].moves.push_back({record, std::string(destination_of(then, record))});
  }
}

}  // namespace

std::string heading_of_step(const fs::path& file) {
  return fmt::format("From {}: ", printable(file.filename().string()));
}

std::vector<Corrections> read_corrections(const fs::path& file, const Study& study, const Monitor& monitor,
                                          const StepBack& step_back) {
  const CorrectedCopy copy = read_copy(file, monitor);
  const Study present = masked(study);
  const Origin origin = find_origin(copy, present, Masker(study.output)(heading_of_step(file)), step_back);
  if (!origin.reading->refusal.empty()) throw InputError(origin.reading->refusal);
  std::vector<Corrections> all = origin.reading->corrections;
  const Study& then = origin.reading->state;
  if (const std::size_t steps = present.history.size() - then.history.size(); steps > 0)
    note(monitor, fmt::format("{} is {} behind the project; only what was changed in it is applied", file.string(),
                              counted(steps, "step")));
  take_back(origin, present, all);
  for (std::size_t question = 0; question < all.size(); ++question)
    all[question] = carry_over(std::move(all[question]), then.questions[question], present.questions[question]);
  all.resize(present.questions.size());
  return all;
}

}  // namespace conspect
