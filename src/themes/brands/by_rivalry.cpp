#include "themes/brands/by_rivalry.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "base/hash.h"
#include "base/indices.h"
#include "embed/encoders.h"
#include "text/lists.h"
#include "themes/brands/candidates.h"
#include "themes/linear_probe.h"

namespace conspect {

namespace {

// ICU cuts a name that it does not know into single Chinese characters.
constexpr std::size_t kMostRivalWords = 5;
constexpr std::size_t kMostRivalsToWeigh = 1500;
constexpr std::size_t kRivalSeeds = 40;
// The probe gives 1 for a name and -1 for another word. One rival may score far lower than their mean.
constexpr float kNameRidge = 1.5F;
constexpr float kLeastNameScore = -0.5F;
constexpr float kLeastMeanNameScore = 0.1F;
// Of the texts that a rival would share with the others by chance.
constexpr double kMostShared = 0.4;
// Log-likelihood ratios: for one rival among a few hundred phrases; for a whole set; and for one so plain that any
// positive mean score will do.
constexpr double kLeastAvoidance = 4;
constexpr double kLeastSetAvoidance = 20;
constexpr double kPlainSetAvoidance = 60;
constexpr double kLeastRivalCover = 0.2;

struct Rival : BrandCandidate {
  float name_score = 0;

  bool contains(const Rival& part) const {
    return terms.size() > part.terms.size() &&
           std::search(terms.begin(), terms.end(), part.terms.begin(), part.terms.end()) != terms.end();
  }
};

/// Calls `visit(key, first, last)` for each run of content words, and of any others that no space parts from them.
template <typename Visit>
void for_each_possible_name(const SampledText& text, Visit visit) {
  for (std::size_t first = 0; first < text.words.size(); ++first) {
    Term key = 0;
    for (std::size_t last = first; last < std::min(text.words.size(), first + kMostRivalWords); ++last) {
      const Word& word = text.words[last];
      const bool is_glued = last > first && gap_before(text.text, text.words, last).empty();
      if (word.is(word::kPositive | word::kNegative) || (!word.is_content() && !is_glued)) break;
      if (last > first && !is_glued && !text.is_inside(last)) break;
      key = hash_pair(key, word.term);
      visit(key, first, last);
    }
  }
}

/// The most widespread first.
std::vector<Rival> widespread_runs(std::span<const SampledText> sample) {
  const std::size_t fewest = std::max(kSureHolders, sample.size() / kTextsPerHolder);
  std::unordered_map<Term, std::size_t> uses;
  for (const SampledText& text : sample)
    for_each_possible_name(text, [&](Term key, std::size_t /*first*/, std::size_t /*last*/) { ++uses[key]; });
  std::map<Term, Rival> runs;
  for (std::uint32_t index = 0; index < sample.size(); ++index) {
    const SampledText& text = sample[index];
    for_each_possible_name(text, [&](Term key, std::size_t first, std::size_t last) {
      if (uses[key] < fewest) return;
      Rival& run = runs[key];
      for (std::size_t at = first; at <= last && run.holders.empty(); ++at) run.terms.push_back(text.words[at].term);
      ++run.uses;
      ++run.spellings[text.spelling(first, last)];
      run.add_holder(index);
    });
  }
  std::vector<Rival> all;
  for (auto& [key, run] : runs) {
    if (run.holders.size() >= fewest && count_characters(run.spelling(), is_letter) > 1) all.push_back(std::move(run));
  }
  std::ranges::stable_sort(all, std::greater(), [](const Rival& run) { return run.holders.size(); });
  all.resize(std::min(all.size(), kMostRivalsToWeigh));
  return all;
}

/// Drops each run for which `yields(run, other)` holds of another.
template <typename Yields>
void drop_yielding(std::vector<Rival>& runs, Yields yields) {
  std::vector<Rival> kept;
  for (const Rival& run : runs) {
    if (std::ranges::none_of(runs, [&](const Rival& other) { return yields(run, other); })) kept.push_back(run);
  }
  runs = std::move(kept);
}

/// As "Rock" is of "Hard Rock".
bool is_mostly_part(const Rival& run, const Rival& longer) {
  return longer.contains(run) && 4 * longer.uses >= 3 * run.uses;
}

/// As "typical Hilton" is of "Hilton". A word of many more texts, such as "hotel", is no such name.
bool is_one_use(const Rival& run, const Rival& name) {
  return run.contains(name) && 6 * run.holders.size() >= name.holders.size();
}

void score_as_names(std::span<Rival> runs, const Encoder& encoder, const Monitor& monitor) {
  std::vector<std::string_view> examples;
  std::vector<float> targets;
  for (const List& list : read_lists("src/themes/lists/brands.txt")) {
    std::ranges::copy(list.entries('|'), std::back_inserter(examples));
    targets.resize(examples.size(), list.title == "names" ? 1 : -1);
  }
  const LinearProbe probe = fit_probe(encode_units(encoder, examples, monitor), targets, kNameRidge);
  std::vector<std::string_view> spellings;
  for (const Rival& run : runs) spellings.push_back(run.spelling());
  const Matrix vectors = encode_units(encoder, spellings, monitor);
  for (std::size_t run = 0; run < runs.size(); ++run) runs[run].name_score = probe(vectors.row(run));
}

/// Phrases, and how many of them each text holds.
class Rivalry {
 public:
  Rivalry(const Rival& first, std::size_t texts) : held_(texts) { add(first); }

  const std::vector<const Rival*>& members() const { return members_; }
  double cover() const { return covered_ / static_cast<double>(held_.size()); }

  /// How much likelier the texts that an outsider shares with the members are at their own rate than at the rate of
  /// chance, as Poisson counts; 0 unless they are far fewer.
  double avoidance(const Rival& outsider) const {
    double shared = 0;
    for (const std::uint32_t text : outsider.holders) shared += held_[text] > 0 ? 1 : 0;
    const double expected = static_cast<double>(outsider.holders.size()) * cover();
    if (shared > kMostShared * expected) return 0;
    return expected - shared - (shared > 0 ? shared * std::log(expected / shared) : 0);
  }

  void add(const Rival& rival) {
    members_.push_back(&rival);
    for (const std::uint32_t text : rival.holders) covered_ += held_[text]++ == 0 ? 1 : 0;
  }

  void remove(const Rival& rival) {
    std::erase(members_, &rival);
    for (const std::uint32_t text : rival.holders) covered_ -= --held_[text] == 0 ? 1 : 0;
  }

 private:
  std::vector<const Rival*> members_;
  std::vector<std::uint32_t> held_;
  double covered_ = 0;
};

/// Adds the best-sounding avoider until none is left. The first few are guesses, as a small set proves little.
void grow(Rivalry& rivalry, std::span<const Rival> runs) {
  constexpr double kScoreWeight = 4;
  while (true) {
    const Rival* best = nullptr;
    double best_gain = 0;
    for (const Rival& run : runs) {
      const double avoidance = rivalry.avoidance(run);
      const double gain = avoidance + kScoreWeight * run.name_score;
      if (avoidance > 0 && gain > best_gain) std::tie(best, best_gain) = std::pair(&run, gain);
    }
    if (best == nullptr) return;
    rivalry.add(*best);
  }
}

/// Drops those that do not clearly avoid the others, and returns the evidence for the rest.
double prune(Rivalry& rivalry) {
  double evidence = 0;
  const std::vector<const Rival*> members = rivalry.members();
  for (const Rival* member : members) {
    rivalry.remove(*member);
    const double avoidance = rivalry.avoidance(*member);
    if (avoidance < kLeastAvoidance) continue;
    rivalry.add(*member);
    evidence += avoidance / 2;  // each pair is met twice
  }
  return evidence;
}

/// Those that go with no subject, if nearly all do and they sound like names.
std::vector<Rival> brands_among(const Rivalry& rivalry, double evidence, std::span<const SampledText> sample) {
  std::vector<Rival> rivals;
  double total_score = 0;
  for (const Rival* member : rivalry.members()) {
    rivals.push_back(*member);
    total_score += member->name_score * static_cast<double>(member->holders.size());
  }
  const float least_mean = evidence < kPlainSetAvoidance ? kLeastMeanNameScore : 0;
  if (total_score < least_mean * count_holders(rivals)) return {};
  const bool are_brands = keep_subjectless(rivals, words_beside(rivals, sample));
  return are_brands && rivals.size() > 1 ? rivals : std::vector<Rival>();
}

}  // namespace

std::vector<std::string> find_brands_by_rivalry(std::span<const SampledText> sample, const Encoder& encoder,
                                                const Monitor& monitor) {
  std::vector<Rival> runs = widespread_runs(sample);
  drop_yielding(runs, is_mostly_part);
  if (runs.size() < 2) return {};
  score_as_names(runs, encoder, monitor);
  std::erase_if(runs, [](const Rival& run) { return run.name_score < kLeastNameScore; });
  drop_yielding(runs, is_one_use);
  std::vector<float> scores(runs.size());
  std::ranges::transform(runs, scores.begin(), &Rival::name_score);

  std::vector<Rival> best;
  double best_evidence = kLeastSetAvoidance;
  for (const std::uint32_t seed : best_first(scores, kRivalSeeds)) {
    check_cancelled(monitor);
    Rivalry rivalry(runs[seed], sample.size());
    grow(rivalry, runs);
    const double evidence = prune(rivalry);
    if (evidence <= best_evidence || rivalry.cover() < kLeastRivalCover) continue;
    std::vector<Rival> brands = brands_among(rivalry, evidence, sample);
    if (!brands.empty()) std::tie(best, best_evidence) = std::pair(std::move(brands), evidence);
  }
  std::ranges::stable_sort(best, std::greater(), [](const Rival& brand) { return brand.holders.size(); });
  std::vector<std::string> names(best.size());
  std::ranges::transform(best, names.begin(), &Rival::spelling);
  return names;
}

}  // namespace conspect
