#include "themes/names.h"

#include <fmt/core.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <utility>

#include "base/indices.h"
#include "base/parallel.h"
#include "base/vector_math.h"
#include "themes/phrases.h"

namespace conspect {

namespace {

constexpr std::size_t kKeywords = 8;
constexpr std::size_t kSingleWordFinalists = 8;
// Phrases to embed, shared among the groups.
constexpr std::size_t kPhraseFinalists = 1500;
constexpr std::size_t kFewestFinalists = 24;
constexpr std::size_t kMostFinalists = 100;
constexpr std::size_t kSampleBytes = 400'000;
constexpr std::size_t kBriefSampleBytes = 60'000;
constexpr std::size_t kCentreSample = 1000;
constexpr std::size_t kExcerptWidth = 40;
// A name's score is its closeness in meaning to its group, less this much of that to the closest other group, times
// powers of its fit by words and of its wholeness. One word says less than a phrase, and less still if other groups
// use it too.
constexpr float kPhraseMeanShare = 0.5F;
constexpr float kRivalWeight = 0.3F;
constexpr float kFitPower = 0.55F;
constexpr float kWholenessPower = 0.6F;
constexpr float kSingleWord = 0.7F;
// A word that this share of all texts has, and its group hardly more, names nothing. A phrase of only such words is a
// last resort.
constexpr float kEverywhereShare = 0.2F;
constexpr float kEverywhereExclusiveness = 0.3F;
constexpr float kLastResort = 1e-3F;

/// One group's phrases against those of all.
class Contrast {
 public:
  Contrast(std::span<const std::unique_ptr<PhraseCounts>> counts, std::span<const std::vector<Member>> groups)
      : counts_(counts) {
    for (const std::vector<Member>& members : groups) sizes_.push_back(static_cast<float>(members.size()));
    total_ = std::accumulate(sizes_.begin(), sizes_.end(), 0.0F);
    for (std::size_t group = 0; group < counts.size(); ++group) {
      for (const auto& [key, share] : counts[group]->shares) holders_[key] += share * sizes_[group];
    }
  }

  /// From 0 for a word that is as common elsewhere to 1 for one that only this group has.
  float exclusiveness(std::size_t group, Term key) const {
    const float inside = counts_[group]->share_of(key);
    if (inside == 0) return 0;
    const float outside = (holders_.at(key) - inside * sizes_[group]) / std::max(total_ - sizes_[group], 1.0F);
    return std::clamp((inside - outside) / (inside + outside), 0.0F, 1.0F);
  }

  /// The share of all the texts with a word that are in this group.
  float ownership(std::size_t group, Term key) const {
    return counts_[group]->share_of(key) * sizes_[group] / holders_.at(key);
  }

  /// Whether a word runs through all the groups, and is no mark of this one.
  bool is_everywhere(std::size_t group, Term key) const {
    const auto found = holders_.find(key);
    return found != holders_.end() && found->second > kEverywhereShare * total_ &&
           exclusiveness(group, key) < kEverywhereExclusiveness;
  }

  float salience(std::size_t group, Term key) const {
    return counts_[group]->share_of(key) * exclusiveness(group, key);
  }

 private:
  std::span<const std::unique_ptr<PhraseCounts>> counts_;
  std::vector<float> sizes_;
  float total_;
  std::unordered_map<Term, float> holders_;
};

/// Whether it reads as a whole phrase, from 0 to 1.
float wholeness(const Phrase& phrase) {
  return (0.15F + 0.85F * phrase.closed_after) * (0.3F + 0.7F * phrase.closed_before) * (phrase.is_weak ? 0.3F : 1) *
         (phrase.is_opinion ? 0.6F : 1) * (phrase.needs_more ? 0.3F : 1);
}

/// How true a phrase is of its group by the words alone, from 0 to 1.
float word_fit(const Phrase& phrase, std::size_t group, const Contrast& contrast, const PhraseCounts& counts) {
  float best = 0;
  float rarest = 1;
  for (const Term term : phrase.terms) {
    best = std::max(best, contrast.salience(group, term));
    rarest = std::min(rarest, counts.share_of(term));
  }
  best = std::max(best, contrast.salience(group, phrase.key));
  const bool names_nothing =
      std::ranges::all_of(phrase.terms, [&](Term term) { return contrast.is_everywhere(group, term); }) &&
      contrast.exclusiveness(group, phrase.key) < 2 * kEverywhereExclusiveness;
  return std::sqrt(std::sqrt((best + 0.002F) * rarest) * phrase.share) * (names_nothing ? kLastResort : 1);
}

std::vector<std::string> choose_keywords(std::size_t group, const Contrast& contrast, const PhraseCounts& counts) {
  std::vector<float> scores;
  for (const Phrase& phrase : counts.phrases) {
    const bool is_short = phrase.words <= 2 && phrase.terms.size() == phrase.words;
    const float lift = phrase.words == 2 ? 1.7F * wholeness(phrase) : std::sqrt(wholeness(phrase));
    const float exclusiveness = contrast.exclusiveness(group, phrase.key);
    scores.push_back(is_short && !phrase.is_weak ? phrase.share * std::pow(exclusiveness, 1.5F) * lift : 0);
  }
  std::vector<std::string> keywords;
  std::set<Term> used;
  for (const std::uint32_t index : best_first(scores, 10 * kKeywords)) {
    const Phrase& phrase = counts.phrases[index];
    if (keywords.size() == kKeywords || scores[index] == 0) break;
    if (std::ranges::any_of(phrase.terms, [&](Term term) { return used.contains(term); })) continue;
    used.insert(phrase.terms.begin(), phrase.terms.end());
    keywords.push_back(printable(phrase.text));
  }
  return keywords;
}

struct Finalist {
  std::size_t group;
  const Phrase* phrase;
  float score;
  float ownership;
};

void add_finalists(std::size_t group, const Contrast& contrast, const PhraseCounts& counts, std::size_t phrases,
                   std::vector<Finalist>& finalists) {
  for (const bool single : {true, false}) {
    std::vector<float> fits;
    for (const Phrase& phrase : counts.phrases) {
      fits.push_back((phrase.words == 1) == single ? word_fit(phrase, group, contrast, counts) * wholeness(phrase) : 0);
    }
    for (const std::uint32_t index : best_first(fits, single ? kSingleWordFinalists : phrases)) {
      if (fits[index] > 0)
        finalists.push_back({group, &counts.phrases[index], word_fit(counts.phrases[index], group, contrast, counts),
                             contrast.ownership(group, counts.phrases[index].key)});
    }
  }
}

/// A row per group: the direction that sets it apart.
Matrix find_centres(std::span<const std::vector<Member>> groups, const VectorFile& vectors, std::vector<float>& mean) {
  Matrix centres(groups.size(), vectors.columns());
  parallel_for(groups.size(), [&](std::size_t group) {
    const auto sample = std::span(groups[group]).first(std::min(groups[group].size(), kCentreSample));
    for (const Member& member : sample) {
      if (member.text >= vectors.rows()) continue;  // it says "nothing"
      add_scaled(centres.row(group), vectors.read(member.text, member.text + 1).row(0),
                 1 / static_cast<float>(sample.size()));
    }
  });
  for (std::size_t group = 0; group < groups.size(); ++group) {
    add_scaled(mean, centres.row(group), 1 / (static_cast<float>(groups.size()) + 1));
  }
  for (std::size_t group = 0; group < groups.size(); ++group) add_scaled(centres.row(group), mean, -1);
  normalize_rows(centres);
  return centres;
}

/// Turns each finalist's fit by words into its whole score.
void weigh_meaning(std::vector<Finalist>& finalists, std::span<const std::vector<Member>> groups,
                   const Encoders& encoders, const VectorFile& vectors, const Monitor& monitor) {
  std::vector<float> mean(vectors.columns());
  const Matrix centres = find_centres(groups, vectors, mean);
  std::vector<std::string_view> spellings;
  spellings.reserve(finalists.size());
  for (const Finalist& finalist : finalists) spellings.push_back(finalist.phrase->text);
  Matrix meanings = encode_units(*encoders.precise, spellings, monitor);
  // Phrases differ from whole texts in ways of their own.
  scale(mean, 1 - kPhraseMeanShare);
  if (!finalists.empty() && groups.size() > 1) add_scaled(mean, mean_row(meanings), kPhraseMeanShare);
  parallel_for(finalists.size(), [&](std::size_t index) {
    Finalist& finalist = finalists[index];
    const Phrase& phrase = *finalist.phrase;
    add_scaled(meanings.row(index), mean, -1);
    normalize(meanings.row(index));
    std::vector<float> cosines(groups.size());
    dot_each(centres, meanings.row(index), cosines);
    const float own = std::exchange(cosines[finalist.group], 0);
    const float rival = std::ranges::max(cosines);
    const float meaning = std::max(own - kRivalWeight * rival - std::max(rival - own, 0.0F), 0.01F);
    const float length = phrase.terms.size() == 1 ? kSingleWord * (1 + finalist.ownership) / 2
                         : phrase.words == 5      ? 0.9F
                                                  : 1;
    const float evidence = phrase.holders == 1 ? 0.6F : phrase.holders == 2 ? 0.85F : 1;
    finalist.score = meaning * std::pow(finalist.score, kFitPower) * std::pow(wholeness(phrase), kWholenessPower) *
                     length * evidence;
  });
}

/// With a capital, unless the first word has a casing of its own, as "iPhone" has.
std::string as_title(std::string_view phrase) {
  std::string line = printable(phrase);
  const std::string_view first_word = std::string_view(line).substr(0, line.find(' '));
  if (line.empty() || count_characters(first_word, is_upper) > 0) return line;
  std::size_t at = 0;
  std::string title;
  append_character(title, u_totitle(static_cast<UChar32>(next_character(line, at))));
  return title + line.substr(at);
}

}  // namespace

std::vector<Label> name_groups(const Texts& texts, std::span<const std::vector<Member>> groups,
                               const Encoders& encoders, const VectorFile& vectors, const NameOptions& options,
                               const Monitor& monitor) {
  Task task(monitor, "Naming themes", 2.0 * static_cast<double>(groups.size()));
  std::vector<std::unique_ptr<PhraseCounts>> counts(groups.size());
  parallel_for(groups.size(), [&](std::size_t group) {
    counts[group] = std::make_unique<PhraseCounts>(texts, groups[group],
                                                   options.is_brief ? kBriefSampleBytes : kSampleBytes, monitor);
    task.advance();
  });
  const Contrast contrast(counts, groups);
  std::vector<Label> labels(groups.size());
  std::vector<Finalist> finalists;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    labels[group].keywords = choose_keywords(group, contrast, *counts[group]);
    add_finalists(group, contrast, *counts[group],
                  options.is_brief ? kFewestFinalists
                                   : std::clamp(kPhraseFinalists / groups.size(), kFewestFinalists, kMostFinalists),
                  finalists);
  }
  weigh_meaning(finalists, groups, encoders, vectors, monitor);
  for (Finalist& finalist : finalists)
    finalist.score /= options.is_broad && finalist.phrase->words == 1 ? kSingleWord : 1;

  std::ranges::stable_sort(finalists, std::greater(), &Finalist::score);
  std::set<std::vector<Term>> taken_words;
  std::set<std::string> taken_names;
  for (const std::string& name : options.reserved) {
    taken_names.insert(fold(name));
    taken_words.insert(content_terms(split_words(name, texts.languages().of(name))));
  }
  for (const Finalist& finalist : finalists) {
    std::string& name = labels[finalist.group].name;
    if (!name.empty() || taken_words.contains(finalist.phrase->terms)) continue;
    if (!taken_names.insert(fold(as_title(finalist.phrase->text))).second) continue;
    taken_words.insert(finalist.phrase->terms);
    name = as_title(finalist.phrase->text);
  }
  // Texts of nothing but stop words or emoji stand for themselves.
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (!labels[group].name.empty()) continue;
    const std::string_view commonest = texts[std::ranges::max(groups[group], {}, &Member::weight).text];
    const std::string excerpt = shorten(as_title(commonest), kExcerptWidth);
    labels[group].name = excerpt;
    for (int twin = 2; !taken_names.insert(fold(labels[group].name)).second; ++twin) {
      labels[group].name = fmt::format("{} ({})", excerpt, twin);
    }
  }
  return labels;
}

}  // namespace conspect
