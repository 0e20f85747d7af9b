#include "themes/name_contest.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/indices.h"
#include "base/parallel.h"
#include "base/task.h"
#include "base/vector_math.h"

namespace conspect {

namespace {

constexpr int kContestRounds = 2;
constexpr std::size_t kRivals = 12;
// The texts that judge, shared among the groups.
constexpr std::size_t kJudges = 12'000;
constexpr std::size_t kFewestJudges = 10;
constexpr std::size_t kMostJudges = 100;
// A name wins a text in part, until its cosine leads by half of this.
constexpr float kCloseCall = 0.14F;
// A name's worth is its merit, times this power of the overlap (Jaccard) between its group and the texts that it wins.
constexpr float kOverlapPower = 1.8F;
constexpr float kLeastOverlap = 0.02F;
// A name whose words fewer than this share of its group hold is worth a little less. One word that so few hold is
// worth far less: it is only an example, as "yoghurt" is of food.
constexpr float kWideReach = 0.2F;
constexpr float kNarrowPower = 0.15F;
constexpr float kLeastReach = 0.16F;
constexpr float kNarrowWordPower = 3;
// A name is worth this much if it means much the same as a sibling's, and one has all the words of the other.
constexpr float kTwinDiscount = 0.6F;
constexpr float kLeastTwinCosine = 0.7F;
// Two phrases are tried if the best one neither wins this share of its group nor is in the second share, or if few
// hold it. They must be unlike and short, and each a whole noun phrase that several texts have, if there are such.
constexpr float kMostWon = 0.7F;
constexpr float kMostHeld = 0.5F;
constexpr std::size_t kPairedFinalists = 10;
constexpr float kPairDiscount = 0.88F;
constexpr float kMostPairCosine = 0.55F;
constexpr std::size_t kMostPairWords = 4;
constexpr std::size_t kFewestPairHolders = 3;
constexpr float kLeastPairWholeness = 0.45F;

std::vector<float> meaning_of(const Naming& name) {
  std::vector<float> meaning = name.first->meaning;
  if (name.second != nullptr) add_scaled(meaning, name.second->meaning);
  normalize(meaning);
  return meaning;
}

float breadth(float reach) {
  return std::pow(std::min(1.0F, reach / kWideReach), kNarrowPower);
}

float breadth(const Phrase& phrase) {
  if (phrase.words > 1) return breadth(phrase.reach);
  // One text is needed to propose the word at all, and so is no evidence.
  const float others = phrase.reach * std::max(1 - 1 / static_cast<float>(phrase.holders), 0.25F);
  return breadth(phrase.reach) * std::pow(std::min(1.0F, others / kLeastReach), kNarrowWordPower);
}

float breadth(const Phrase& a, const Phrase& b) {
  const auto apart = static_cast<float>(a.touched.count() + b.touched.count());
  const float distinct = apart > 0 ? static_cast<float>((a.touched | b.touched).count()) / apart : 1;
  return breadth((a.reach + b.reach) * distinct);
}

bool are_twins(const Finalist& a, const Finalist& b) {
  const std::vector<Term>& ours = a.phrase->terms;
  const std::vector<Term>& theirs = b.phrase->terms;
  return (std::ranges::includes(ours, theirs) || std::ranges::includes(theirs, ours)) &&
         dot(a.meaning, b.meaning) > kLeastTwinCosine;
}

/// `is_scattered` is of a group whose best name is one that hardly any of its texts hold. Two examples are then truer.
bool can_be_half(const Phrase& phrase, bool is_scattered) {
  return phrase.can_pair && phrase.wholeness() >= kLeastPairWholeness &&
         (phrase.holders >= kFewestPairHolders || (is_scattered && phrase.words == 2));
}

bool go_together(const Finalist& a, const Finalist& b) {
  const std::vector<Term>& terms = a.phrase->terms;
  return a.phrase->words + b.phrase->words <= kMostPairWords &&
         std::ranges::find_first_of(terms, b.phrase->terms) == terms.end() &&
         dot(a.meaning, b.meaning) < kMostPairCosine;
}

/// The texts of a group and of its rivals, as they judge a name for that group while the rivals keep theirs.
struct Jury {
  struct Verdict {
    float share_won;
    /// What a name's merit is multiplied by.
    float factor;
  };

  Verdict judge(std::span<const float> cosines) const {
    float won = 0;
    float stolen = 0;
    for (std::size_t text = 0; text < bars.size(); ++text) {
      const float lead = std::min(std::max(0.5F + (cosines[text] - bars[text]) / kCloseCall, 0.0F), 1.0F);
      (text < own_texts ? won : stolen) += lead * stakes[text];
    }
    return {won, std::pow(won / (1 + stolen) + kLeastOverlap, kOverlapPower)};
  }

  /// The group's own come first, and then those that a rival's name now rightly wins.
  Matrix texts;
  std::size_t own_texts = 0;
  /// By text: its cosine to the nearest rival's name, and the texts that it stands for as a share of the group.
  std::vector<float> bars;
  std::vector<float> stakes;
};

class Contest {
 public:
  Contest(std::span<const std::vector<Finalist>> finalists, std::span<const std::vector<Member>> groups,
          const Centres& centres, const VectorFile& vectors)
      : finalists_(finalists), groups_(groups), centres_(centres), judges_(groups.size()), names_(groups.size()) {
    parallel_for(groups.size(), [&](std::size_t group) {
      judges_[group] =
          sample_vectors(groups[group], vectors, std::clamp(kJudges / groups.size(), kFewestJudges, kMostJudges));
    });
    name_by_merit();
  }

  const std::vector<Naming>& names() const { return names_; }

  void reconsider(std::size_t group) {
    if (names_[group].first == nullptr || judges_[group].rows() == 0) return;
    const Jury jury = call_jury(group);
    if (jury.bars.empty()) return;
    for (const Finalist* part : {names_[group].first, names_[group].second}) {
      if (part != nullptr) taken_.erase(part->phrase->terms);
    }
    names_[group] = best_name(group, jury);
    for (const Finalist* part : {names_[group].first, names_[group].second}) {
      if (part != nullptr) taken_.insert(part->phrase->terms);
    }
  }

 private:
  void name_by_merit() {
    std::vector<std::pair<std::size_t, const Finalist*>> all;
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      for (const Finalist& finalist : finalists_[group]) all.emplace_back(group, &finalist);
    }
    std::ranges::stable_sort(all, std::greater(),
                             [](const auto& entry) { return entry.second->merit * breadth(*entry.second->phrase); });
    for (const auto& [group, finalist] : all) {
      if (names_[group].first == nullptr && taken_.insert(finalist->phrase->terms).second)
        names_[group] = {finalist, finalist};
    }
  }

  /// Empty if the group has no rival.
  Jury call_jury(std::size_t group) const {
    std::vector<float> closeness(groups_.size());
    dot_each(centres_.directions, centres_.directions.row(group), closeness);
    std::vector<std::uint32_t> seated = best_first(closeness, kRivals + 1);
    std::erase_if(seated, [&](std::size_t other) { return other == group || names_[other].first == nullptr; });
    if (seated.empty()) return {};
    Matrix rival_names(0, judges_[group].columns());
    for (const std::uint32_t rival : seated) rival_names.add_row(meaning_of(names_[rival]));
    seated.insert(seated.begin(), group);

    Jury jury{.texts = Matrix(0, rival_names.columns()), .own_texts = judges_[group].rows()};
    for (std::size_t seat = 0; seat < seated.size(); ++seat) {
      const Matrix& judges = judges_[seated[seat]];
      const Matrix cosines = dot_products(judges, rival_names);
      const float size = static_cast<float>(groups_[seated[seat]].size()) / static_cast<float>(groups_[group].size());
      for (std::size_t row = 0; row < judges.rows(); ++row) {
        const std::size_t nearest = best_index(cosines.row(row));
        if (seat > 0 && nearest != seat - 1) continue;
        jury.texts.add_row(judges.row(row));
        jury.bars.push_back(cosines.row(row)[nearest]);
        jury.stakes.push_back(size / static_cast<float>(judges.rows()));
      }
    }
    return jury;
  }

  bool has_twin(std::size_t group, const Finalist& finalist) const {
    return std::ranges::any_of(names_, [&](const Naming& name) {
      return &name != &names_[group] && ((name.first != nullptr && are_twins(finalist, *name.first)) ||
                                         (name.second != nullptr && are_twins(finalist, *name.second)));
    });
  }

  Naming best_name(std::size_t group, const Jury& jury) const {
    std::vector<const Finalist*> entrants;
    Matrix meanings(0, jury.texts.columns());
    for (const Finalist& finalist : finalists_[group]) {
      if (taken_.contains(finalist.phrase->terms)) continue;
      entrants.push_back(&finalist);
      meanings.add_row(finalist.meaning);
    }
    const Matrix cosines = dot_products(meanings, jury.texts);
    std::vector<float> merits(entrants.size());
    std::vector<float> worths(entrants.size());
    std::vector<float> worths_alone(entrants.size());
    for (std::size_t at = 0; at < entrants.size(); ++at) {
      merits[at] = entrants[at]->merit * (has_twin(group, *entrants[at]) ? kTwinDiscount : 1);
      worths[at] = merits[at] * jury.judge(cosines.row(at)).factor;
      worths_alone[at] = worths[at] * breadth(*entrants[at]->phrase);
    }
    const std::size_t winner = best_index(worths_alone);
    Naming best{entrants[winner], entrants[winner]};
    const bool is_narrow = best.first->phrase->reach < kLeastReach;
    const bool is_scattered = is_narrow && best.first->phrase->holders <= kFewestPairHolders;
    const bool wins_most = jury.judge(cosines.row(winner)).share_won >= kMostWon;
    if ((wins_most && !is_narrow) || best.first->phrase->share >= kMostHeld) return best;

    std::vector<std::uint32_t> leaders = best_first(worths);
    std::erase_if(leaders, [&](std::size_t at) { return !can_be_half(*entrants[at]->phrase, is_scattered); });
    leaders.resize(std::min(leaders.size(), kPairedFinalists));
    float best_worth = worths_alone[winner];
    for (std::size_t rank = 0; rank < leaders.size(); ++rank) {
      for (const std::uint32_t other : std::span(leaders).subspan(rank + 1)) {
        const Finalist& first = *entrants[leaders[rank]];
        const Finalist& second = *entrants[other];
        if (!go_together(first, second)) continue;
        // The pair's vector is taken to be the unit sum of its parts'.
        std::vector<float> together(cosines.columns());
        const float unit = 1 / std::sqrt(std::max(2 + 2 * dot(first.meaning, second.meaning), 1e-6F));
        add_scaled(together, cosines.row(leaders[rank]), unit);
        add_scaled(together, cosines.row(other), unit);
        const float worth = kPairDiscount * std::sqrt(merits[leaders[rank]] * merits[other]) *
                            jury.judge(together).factor * breadth(*first.phrase, *second.phrase);
        if (worth <= best_worth) continue;
        best_worth = worth;
        best = {best.alone, &first, &second};
      }
    }
    return best;
  }

  std::span<const std::vector<Finalist>> finalists_;
  std::span<const std::vector<Member>> groups_;
  const Centres& centres_;
  std::vector<Matrix> judges_;
  std::vector<Naming> names_;
  /// The words of each phrase in a name.
  std::set<std::vector<Term>> taken_;
};

}  // namespace

std::vector<Naming> hold_contest(std::span<const std::vector<Finalist>> finalists,
                                 std::span<const std::vector<Member>> groups, const Centres& centres,
                                 const VectorFile& vectors, const Monitor& monitor) {
  Contest contest(finalists, groups, centres, vectors);
  for (int round = 0; round < kContestRounds; ++round) {
    for (std::size_t group = 0; group < groups.size(); ++group) {
      check_cancelled(monitor);
      contest.reconsider(group);
    }
  }
  return contest.names();
}

}  // namespace conspect
