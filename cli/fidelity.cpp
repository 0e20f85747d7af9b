#include "fidelity.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/labels.h"
#include "analysis/sampling_json.h"
#include "conspect/error.h"
#include "output.h"
#include "pipeline/jobs/evaluate_run.h"
#include "print_json.h"
#include "store/project.h"
#include "text/display.h"

namespace conspect::cli {

namespace {

std::string_view name_of(DistributionKind kind) {
  return kind == DistributionKind::mixture ? "mixture" : "gaussian";
}

double mean(const Sampling& sampling, double Reconstruction::*measure) {
  double total = 0;
  for (const Reconstruction& each : sampling.reconstructions) total += each.*measure;
  return total / static_cast<double>(sampling.reconstructions.size());
}

Json to_json(const Fidelity& fidelity) {
  return {{"reconstructions", fidelity.reconstructions}, {"random_texts", fidelity.random_texts}};
}

Json to_json(const RatedSummaries::Side& side) {
  Json json{{"summary", side.summary}, {"kind", "written"}};
  for (std::size_t criterion = 0; criterion < kCriteria.size(); ++criterion) {
    json[std::string(kCriteria[criterion])] = {side.ratings[0][criterion], side.ratings[1][criterion]};
  }
  return json;
}

Json to_json(const RatedSummaries& comparison) {
  if (!comparison.lost.empty()) return {{"lost", comparison.lost}};
  return {{"texts_shown", comparison.texts_shown},
          {"vec2summ", to_json(comparison.vec2summ)},
          {"direct", to_json(comparison.direct)}};
}

Json to_json(const FidelityTrial& trial) {
  return {{"texts", trial.texts},
          {"distribution", name_of(trial.distribution)},
          {"fidelity", to_json(trial.published)},
          {"held_out_fidelity", trial.held_out ? to_json(*trial.held_out) : Json()},
          {"compression", trial.compression},
          {"comparison", trial.comparison ? to_json(*trial.comparison) : Json()},
          {"vec2summ", Json::parse(sampling_to_json(trial.sampling, /*with_projection=*/false))}};
}

Json to_json(const Recovery::Scores& scores) {
  return {{"cosine", scores.cosine}, {"token_f1", scores.token_f1}};
}

Json to_json(const FidelityEvaluation& evaluation) {
  Json json{{"encoder", evaluation.encoder}, {"held_out", evaluation.held_out}, {"trials", Json::array()}};
  for (const FidelityTrial& trial : evaluation.trials) json["trials"].push_back(to_json(trial));
  if (const auto& recovery = evaluation.recovery) {
    json["recovery"] = {{"texts", recovery->texts},
                        {"first_guess", to_json(recovery->first_guess)},
                        {"corrected", to_json(recovery->corrected)}};
  }
  return json;
}

void print_comparison(const FidelityTrial& trial, const RatedSummaries& comparison) {
  print("\n{}, {}: ", counted(trial.texts, "text"), name_of(trial.distribution));
  if (!comparison.lost.empty()) return print("no comparison, as {}\n", comparison.lost);
  print("the model's ratings from 1 to 5 against {}, blind (shown first, shown second)\n{:<16}  {:<10}  Direct\n",
        counted(comparison.texts_shown, "text"), "", "Vec2Summ");
  for (std::size_t criterion = 0; criterion < kCriteria.size(); ++criterion) {
    const auto cell = [&](const RatedSummaries::Side& side) {
      const double first = side.ratings[0][criterion], second = side.ratings[1][criterion];
      return fmt::format("{:.1f} ({}, {})", (first + second) / 2, first, second);
    };
    std::string name(kCriteria[criterion]);
    std::ranges::replace(name, '_', ' ');
    print("{:<16}  {}  {}\n", name, cell(comparison.vec2summ), cell(comparison.direct));
  }
}

void print_text(const FidelityEvaluation& evaluation) {
  print(
      "Fidelity is a text's highest cosine to a reconstruction, averaged; in brackets, to as many random texts.\n"
      "By {}, with {} held out.\n\n",
      printable(evaluation.encoder), counted(evaluation.held_out, "text"));
  constexpr std::string_view kRow = "{:>7}  {:<12}  {:<13}  {:<13}  {:>11}  {}\n";
  print(kRow, "Texts", "Distribution", "As published", "Held out", "Compression", "Cosine to sample (nearest text's)");
  const auto pair = [](double own, double baseline) { return fmt::format("{:.3f} ({:.3f})", own, baseline); };
  for (const FidelityTrial& trial : evaluation.trials) {
    print(kRow, with_commas(trial.texts), name_of(trial.distribution),
          pair(trial.published.reconstructions, trial.published.random_texts),
          trial.held_out ? pair(trial.held_out->reconstructions, trial.held_out->random_texts) : "",
          fmt::format("{:.2f}%", 100 * trial.compression),
          pair(mean(trial.sampling, &Reconstruction::cosine),
               mean(trial.sampling, &Reconstruction::nearest_text_cosine)));
  }
  if (const auto& recovery = evaluation.recovery) {
    print("\nInverting {}: cosine {} and token F1 {}; in brackets, before correction\n",
          counted(recovery->texts, "held-out text"), pair(recovery->corrected.cosine, recovery->first_guess.cosine),
          pair(recovery->corrected.token_f1, recovery->first_guess.token_f1));
  }
  for (const FidelityTrial& trial : evaluation.trials) {
    if (trial.comparison) print_comparison(trial, *trial.comparison);
  }
}

FidelityEvaluation evaluate(const Arguments& arguments, const Monitor& monitor) {
  const std::filesystem::path& path = arguments.evaluate.result;
  if (std::filesystem::exists(path / kDatabaseName)) {
    if (!arguments.evaluate.trial_option.empty()) {
      throw InputError(fmt::format("{} has no effect on a finished run such as {}; name its input instead",
                                   arguments.evaluate.trial_option, path.string()));
    }
    return evaluate_fidelity(load_only_question(path), arguments.options, monitor);
  }
  InputOptions input = arguments.input;
  input.paths = {path};
  return evaluate_fidelity(*read_corpus(input, monitor), arguments.options, arguments.evaluate.fidelity, monitor);
}

}  // namespace

void print_fidelity(const Arguments& arguments, Console& console) {
  const FidelityEvaluation evaluation = evaluate(arguments, console.monitor());
  console.clear();
  if (arguments.format == Format::kText) return print_text(evaluation);
  print_json(to_json(evaluation), arguments.format);
}

}  // namespace conspect::cli
