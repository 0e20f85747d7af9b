#include "evaluate_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "analysis/labels.h"
#include "output.h"
#include "text/display.h"

namespace conspect::cli {

namespace {

struct Measure {
  std::string name;
  std::string_view meaning;
  std::function<std::optional<double>(const D2csRound&)> read;
};

std::vector<Measure> measures() {
  std::vector<Measure> all{{"Success, published", "texts that score at least as high as an outsider",
                            [](const D2csRound& round) { return round.success.published(); }},
                           {"Success, strict", "the same, but that ties and failed calls do not pass",
                            [](const D2csRound& round) { return round.success.strict(); }},
                           {"Silhouette", "how far apart the clusters lie, from -1 to 1", &D2csRound::silhouette},
                           {"Size balance", "1 if the clusters are of one size", &D2csRound::balance},
                           {"AMJI", "agreement with a second run from another seed", &D2csRound::amji},
                           {"Purity", "records that have their cluster's commonest label", &D2csRound::purity}};
  for (std::size_t index = 0; index < kRatingNames.size(); ++index) {
    std::string name(kRatingNames[index]);
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
    all.push_back({name, "a language model's mark, from 0.2 to 1",
                   [index](const D2csRound& round) { return round.ratings[index]; }});
  }
  return all;
}

}  // namespace

void print_rounds(const D2csResult& result) {
  print("D2CS kept round {} of {} (stop: {}; judge: {})\n\n{:<18}", result.kept_round + 1, result.rounds.size(),
        name_of(result.stop), printable(result.judge), "Round");
  for (std::size_t round = 1; round <= result.rounds.size(); ++round) print(" {:>7}", round);
  print("\n{:<18}", "Clusters");
  for (const D2csRound& round : result.rounds) print(" {:>7}", round.clusters);
  print("\n");
  for (const Measure& measure : measures()) {
    if (std::ranges::none_of(result.rounds, [&](const D2csRound& round) { return measure.read(round).has_value(); }))
      continue;
    print("{:<18}", measure.name);
    for (const D2csRound& round : result.rounds) {
      const std::optional<double> value = measure.read(round);
      print(" {:>7}", value ? fmt::format("{:.4f}", *value) : "-");
    }
    print("  {}\n", measure.meaning);
  }
}

void print_agreement(const RunAgreement& agreement) {
  print("AMJI {:.4f} on {}: each theme's Jaccard index with its best match in the other run; 1 at best\n",
        agreement.amji, counted(agreement.records, "record"));
  for (std::size_t round = 0; round < agreement.rounds.size(); ++round)
    print("  {:.4f} in round {}\n", agreement.rounds[round], round + 1);
}

}  // namespace conspect::cli
