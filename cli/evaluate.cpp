#include "evaluate.h"

#include <fmt/core.h>

#include <cctype>

#include "conspect/error.h"
#include "evaluate_run.h"
#include "output.h"
#include "print_json.h"
#include "report/d2cs_json.h"
#include "text/display.h"

namespace conspect::cli {

namespace {

Json to_json(const LabelEvaluation& evaluation) {
  return {{"label_column", evaluation.column}, {"records", evaluation.records},   {"unlabelled", evaluation.unlabelled},
          {"blank", evaluation.blank},         {"unplaced", evaluation.unplaced}, {"scored", evaluation.scored},
          {"labels", evaluation.labels},       {"themes", evaluation.themes},     {"ari", evaluation.scores.ari},
          {"ami", evaluation.scores.ami},      {"nmi", evaluation.scores.nmi},    {"purity", evaluation.scores.purity}};
}

void print_text(const LabelEvaluation& evaluation, UnplacedRule rule) {
  print("{} against {} in \"{}\", on {} of {}\n", counted(evaluation.themes, "theme"),
        counted(evaluation.labels, "label"), printable(evaluation.column), with_commas(evaluation.scored),
        counted(evaluation.records, "record"));
  const auto tell = [](std::size_t records, std::string_view fate) {
    if (records > 0) print("  {} {}\n", with_commas(records), fate);
  };
  tell(evaluation.unlabelled, "without a label: left out");
  tell(evaluation.blank, "without a text: left out");
  tell(evaluation.unplaced, rule == UnplacedRule::omit ? "without a theme: left out"
                            : rule == UnplacedRule::together
                                ? "without a theme: one more group"
                                : "without a theme: each a group of its own, and a miss for purity");
  const auto& [ari, ami, nmi, purity] = evaluation.scores;
  print("\nARI     {:7.4f}  pairs of records grouped alike; 0 by chance, 1 at best\n", ari);
  print("AMI     {:7.4f}  shared information; 0 by chance, 1 at best\n", ami);
  print("NMI     {:7.4f}  the same, not corrected for chance\n", nmi);
  print("Purity  {:7.4f}  records that have their theme's commonest label\n", purity);
}

Json with_scores(Json json, const RougeScores& scores) {
  for (std::size_t measure = 0; measure < scores.size(); ++measure) {
    const auto& [recall, precision, f1] = scores[measure];
    json[std::string(kRougeNames[measure])] = {{"recall", recall}, {"precision", precision}, {"f1", f1}};
  }
  return json;
}

void print_scores(const SummaryEvaluation& evaluation, Format format) {
  Json summaries = Json::array();
  for (const SummaryEvaluation::Scored& summary : evaluation.summaries) {
    summaries.push_back(with_scores({{"group", summary.group}, {"references", summary.references}}, summary.scores));
  }
  if (format == Format::kJson) {
    return print_json({{"mean", with_scores(Json::object(), evaluation.mean)}, {"summaries", summaries}}, format);
  }
  for (const Json& summary : summaries) print_json(summary, format);
}

void print_text(const SummaryEvaluation& evaluation, const RougeOptions& options) {
  const std::size_t count = evaluation.summaries.size();
  print("{}, {}\n\n{:<9}  {:>7}  {:>9}  {:>7}\n",
        count == 1 ? "1 summary against " + counted(evaluation.summaries[0].references, "reference")
                   : fmt::format("The mean of {} summaries", with_commas(count)),
        !options.wordnet.empty() ? "stemmed, with WordNet's irregular forms"
        : options.stem           ? "stemmed"
                                 : "not stemmed",
        "", "Recall", "Precision", "F1");
  for (std::size_t measure = 0; measure < kRougeNames.size(); ++measure) {
    std::string name(kRougeNames[measure]);
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
    const auto& [recall, precision, f1] = evaluation.mean[measure];
    print("{:<9}  {:7.4f}  {:9.4f}  {:7.4f}\n", name, recall, precision, f1);
  }
}

void evaluate_grouping(const EvaluateArguments& arguments, Format format, Console& console) {
  std::optional<LabelEvaluation> scores;
  std::optional<RunAgreement> agreement;
  if (!arguments.labels.column.empty()) scores = evaluate_themes(arguments.result, arguments.labels, console.monitor());
  if (!arguments.against.empty()) agreement = compare_runs(arguments.result, arguments.against);
  const std::optional<D2csResult> d2cs = evaluate_rounds(arguments.result, arguments.labels, console.monitor());
  if (!scores && !agreement && !d2cs) {
    throw InputError(
        "say what to score against: --label COL for themes, --references FILE for summaries, or --fidelity for "
        "Vec2Summ");
  }
  console.clear();
  if (format == Format::kText) {
    if (scores) print_text(*scores, arguments.labels.unplaced);
    if (scores && d2cs) print("\n");
    if (d2cs) print_rounds(*d2cs);
    if ((scores || d2cs) && agreement) print("\n");
    if (agreement) print_agreement(*agreement);
    return;
  }
  Json json = scores ? to_json(*scores) : Json::object();
  if (d2cs) json["d2cs"] = describe_rounds(*d2cs);
  if (agreement)
    json["against"] = {{"records", agreement->records}, {"amji", agreement->amji}, {"rounds", agreement->rounds}};
  print_json(json, format);
}

}  // namespace

void evaluate(const EvaluateArguments& arguments, Format format, Console& console) {
  if (!arguments.references.files.empty()) {
    const SummaryEvaluation evaluation = evaluate_summaries(arguments.result, arguments.references, console.monitor());
    console.clear();
    return format == Format::kText ? print_text(evaluation, arguments.references.rouge)
                                   : print_scores(evaluation, format);
  }
  evaluate_grouping(arguments, format, console);
}

}  // namespace conspect::cli
