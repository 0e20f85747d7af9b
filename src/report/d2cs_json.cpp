#include "report/d2cs_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/labels.h"
#include "base/corpus.h"

namespace conspect {

namespace {

using Json = nlohmann::ordered_json;

// More rays than this cannot be told apart; and all stars together must leave the page small.
constexpr std::size_t kMostRays = 48;
constexpr std::size_t kMostRaysInAll = 4000;

template <typename Number>
Json or_null(const std::optional<Number>& number) {
  return number ? Json(*number) : Json();
}

Json describe(const SuccessRate& rate) {
  return {{"published", or_null(rate.published())},
          {"strict", or_null(rate.strict())},
          {"judged", rate.judged},
          {"passed", rate.passed},
          {"tied", rate.tied},
          {"failed_calls", rate.incomplete}};
}

Json with_ratings(Json json, const Ratings& ratings) {
  for (std::size_t measure = 0; measure < ratings.size(); ++measure)
    json[std::string(kRatingNames[measure])] = or_null(ratings[measure]);
  return json;
}

/// One theme's records, in the order of their keys, which is a fair one; and their verdicts.
struct Star {
  std::vector<std::uint32_t> records;
  SuccessRate success;
};

std::vector<Star> gather_stars(const Analysis& analysis, const D2csResult& result) {
  std::vector<Star> stars(analysis.themes.size());
  for (std::uint32_t record = 0; record < analysis.placements.size(); ++record) {
    if (analysis.placements[record].status != Status::placed) continue;
    Star& star = stars[analysis.placements[record].theme];
    star.records.push_back(record);
    if (const std::optional<Verdict>& verdict = result.verdicts[record]) star.success.count(*verdict);
  }
  for (Star& star : stars)
    std::ranges::sort(star.records, {}, [&](std::uint32_t record) { return analysis.corpus->keys[record]; });
  return stars;
}

bool fails(const std::optional<Verdict>& verdict) {
  return verdict && verdict->is_complete() && !verdict->passes();
}

/// At most `most` of a star's records. Those that fail have their share, rounded up, so that they never go unseen.
std::vector<std::uint32_t> choose_rays(const Star& star, const D2csResult& result, std::size_t most) {
  const std::size_t size = std::max<std::size_t>(star.records.size(), 1);
  const std::size_t failing = star.success.judged - star.success.passed - star.success.incomplete;
  std::size_t room_for_failing = (most * failing + size - 1) / size;
  std::size_t room_for_rest = size <= most ? size : most - room_for_failing;
  std::vector<std::uint32_t> chosen;
  for (const std::uint32_t record : star.records) {
    std::size_t& room = fails(result.verdicts[record]) ? room_for_failing : room_for_rest;
    if (room == 0) continue;
    --room;
    chosen.push_back(record);
  }
  return chosen;
}

}  // namespace

Json describe_rounds(const D2csResult& result) {
  Json rounds = Json::array();
  for (const D2csRound& round : result.rounds) {
    rounds.push_back(with_ratings({{"round", rounds.size() + 1},
                                   {"clusters", round.clusters},
                                   {"success_rate", describe(round.success)},
                                   {"silhouette", round.silhouette},
                                   {"balance", round.balance},
                                   {"largest_share", round.largest_share},
                                   {"amji", round.amji},
                                   {"purity", or_null(round.purity)}},
                                  round.ratings));
  }
  SuccessRate success;
  for (const std::optional<Verdict>& verdict : result.verdicts) {
    if (verdict) success.count(*verdict);
  }
  return {{"judge", result.judge},
          {"neighbours", result.neighbours},
          {"condensed_texts", result.condensed},
          {"sentences", result.sentences},
          {"filtered_sentences", result.filtered},
          {"prior_edges", result.prior_edges},
          {"rounds", std::move(rounds)},
          {"kept_round", result.kept_round + 1},
          {"stop", name_of(result.stop)},
          {"success_rate", describe(success)}};
}

Json describe_d2cs(const Analysis& analysis, const D2csResult& result) {
  const std::vector<Star> stars = gather_stars(analysis, result);
  Json themes = Json::array();
  for (std::size_t index = 0; index < stars.size(); ++index) {
    const auto polish = std::ranges::find(result.polish, analysis.themes[index].id, &Polish::theme);
    if (polish == result.polish.end()) continue;
    Json failing = Json::array();
    for (const std::uint32_t record : stars[index].records) {
      if (fails(result.verdicts[record])) failing.push_back(analysis.corpus->ids[record]);
    }
    Json& theme = themes.emplace_back(with_ratings(
        {{"id", polish->theme}, {"success_rate", describe(stars[index].success)}, {"rewritten", polish->rewritten}},
        polish->ratings));
    theme["failing_documents"] = std::move(failing);
  }
  Json json = describe_rounds(result);
  json["themes"] = std::move(themes);
  return json;
}

Json describe_stars(const Analysis& analysis, const D2csResult& result,
                    const std::function<std::size_t(std::uint32_t)>& list) {
  const std::vector<Star> stars = gather_stars(analysis, result);
  const std::size_t most = std::min(kMostRays, kMostRaysInAll / (stars.size() + 1) + 1);
  Json hubs = Json::array();
  for (std::size_t index = 0; index < stars.size(); ++index) {
    if (std::ranges::count(result.polish, analysis.themes[index].id, &Polish::theme) == 0) continue;
    Json rays = Json::array();
    for (const std::uint32_t record : choose_rays(stars[index], result, most)) {
      Json& ray = rays.emplace_back(Json{{"record", list(record)}});
      const std::optional<Verdict>& verdict = result.verdicts[record];
      if (!verdict || !verdict->is_complete()) continue;
      ray.update(
          {{"own", or_null(verdict->own)}, {"other", or_null(verdict->other)}, {"outsider", list(verdict->outsider)}});
    }
    hubs.push_back({{"theme", index}, {"success", describe(stars[index].success)}, {"rays", std::move(rays)}});
  }
  Json json = describe_rounds(result);
  json["hubs"] = std::move(hubs);
  return json;
}

}  // namespace conspect
