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
#include "text/display.h"
#include "themes/name_contest.h"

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
// So many of a group's go on to the contest. With a student, only these are given to the precise encoder.
constexpr std::size_t kEntrants = 20;
constexpr std::size_t kBriefEntrants = 10;
constexpr std::size_t kExcerptWidth = 40;
constexpr const char* kEnglishAnd = " and ";
constexpr const char* kAnd = " & ";
constexpr float kPhraseMeanShare = 0.5F;
// A name's merit is a power of its closeness in meaning to its group, less this much of that to the closest other
// group, times its wholeness and a power of its fit by words. Texts that hold its words apart count in part.
constexpr float kRivalWeight = 0.3F;
constexpr float kMeaningPower = 1.3F;
constexpr float kFitPower = 0.72F;
constexpr float kReachWeight = 0.3F;
// One word says less than a phrase, and down to the second share of that as other groups use it too. It falls
// further if its group has less than the third share of its uses.
constexpr float kSingleWord = 0.7F;
constexpr float kSharedWord = 0.35F;
constexpr float kLeastOwnership = 0.4F;
// What each detail leaves of a phrase that only one text has.
constexpr float kDetail = 0.7F;
// A proper name that less than this share of a group holds is an example of its subject, and not the subject.
constexpr float kLeastProperReach = 0.5F;
// A word that this share of all texts has, and its group hardly more, names nothing. A phrase of only such words is a
// last resort.
constexpr float kEverywhereShare = 0.2F;
constexpr float kEverywhereExclusiveness = 0.3F;
constexpr float kLastResort = 1e-3F;
// A group is a remainder if no phrase marks more than this share of it, nor a quarter of what is usual for its
// siblings.
constexpr float kMostRemainderMark = 0.035F;
// An English name that covers less than this share of its group is only an example.
constexpr float kLeastCover = 0.1F;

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
  const float share = phrase.share * (phrase.needs_more ? 1 : std::pow(phrase.reach / phrase.share, kReachWeight));
  return std::sqrt(std::sqrt((best + 0.002F) * rarest) * share) * (names_nothing ? kLastResort : 1);
}

/// Up to 1: how sure it is that a phrase is more than the story of one text or a few.
float evidence_for(const Phrase& phrase) {
  const float proper = phrase.is_proper ? std::clamp(std::pow(phrase.reach / kLeastProperReach, 2.0F), 0.1F, 1.0F) : 1;
  if (phrase.holders > 1) return proper * (phrase.holders == 2 ? 0.85F : 1);
  const std::size_t details = std::max<std::size_t>(phrase.terms.size(), 2) - 2 +
                              (phrase.words > phrase.terms.size() ? 1 : 0) + (phrase.can_pair ? 0 : 1);
  return proper * 0.6F * std::pow(kDetail, static_cast<float>(details));
}

std::vector<std::string> choose_keywords(std::size_t group, const Contrast& contrast, const PhraseCounts& counts) {
  std::vector<float> scores;
  for (const Phrase& phrase : counts.phrases) {
    const bool is_short = phrase.words <= 2 && phrase.terms.size() == phrase.words;
    const float lift = phrase.words == 2 ? 1.7F * phrase.wholeness() : std::sqrt(phrase.wholeness());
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

/// The group that gathers what fits nowhere else, or the number of groups. Any phrase would be untrue of it.
std::size_t find_remainder(const Contrast& contrast, std::span<const std::unique_ptr<PhraseCounts>> counts) {
  std::vector<float> marks(counts.size());
  for (std::size_t group = 0; group < counts.size(); ++group) {
    for (const Phrase& phrase : counts[group]->phrases) {
      const float mark = contrast.salience(group, phrase.key);
      marks[group] = std::max(marks[group], phrase.is_weak ? mark / 4 : mark);
    }
  }
  if (marks.empty()) return 0;
  const std::size_t least = std::ranges::min_element(marks) - marks.begin();
  const float bar = std::min(kMostRemainderMark, quantile(marks, 0.5) / 4);
  return marks[least] > 0 && marks[least] < bar ? least : marks.size();
}

/// The phrases that other names have made useless.
class Reserved {
 public:
  Reserved(const NameOptions& options, const Languages& languages) {
    // A name is too short to show its language.
    for (const Language& language : languages.all()) {
      if (!is_pair(options.parent)) parents_.push_back(content_terms(split_words(options.parent, language)));
      for (const std::string& name : options.reserved) {
        // "Nothing to report" leaves "reports" free.
        const std::vector<Word> words = split_words(name, language);
        if (!words.empty() && !words[0].is(word::kNegation)) names_.insert(content_terms(words));
      }
    }
  }

  bool has(const Phrase& phrase) const {
    return names_.contains(phrase.terms) || std::ranges::any_of(parents_, [&](const auto& parent) {
             return std::ranges::includes(parent, phrase.terms);
           });
  }

 private:
  std::set<std::vector<Term>> names_;
  std::vector<std::vector<Term>> parents_;
};

using Finalists = std::vector<std::vector<Finalist>>;

std::vector<Finalist> choose_finalists(std::size_t group, const Contrast& contrast, const PhraseCounts& counts,
                                       std::size_t phrases, const Reserved& reserved) {
  std::vector<Finalist> finalists;
  for (const bool single : {true, false}) {
    std::vector<float> fits;
    for (const Phrase& phrase : counts.phrases) {
      const bool is_of_kind = (phrase.words == 1) == single;
      fits.push_back(is_of_kind ? word_fit(phrase, group, contrast, counts) * phrase.wholeness() *
                                      std::sqrt(evidence_for(phrase))
                                : 0);
    }
    for (const std::uint32_t index : best_first(fits, single ? kSingleWordFinalists : phrases)) {
      const Phrase& phrase = counts.phrases[index];
      if (fits[index] > 0 && !reserved.has(phrase))
        finalists.push_back(
            {&phrase, word_fit(phrase, group, contrast, counts), contrast.ownership(group, phrase.key)});
    }
  }
  return finalists;
}

/// `cosines` are of the finalist's meaning to each group's.
float merit_of(const Finalist& finalist, std::size_t group, std::span<float> cosines, const NameOptions& options) {
  const Phrase& phrase = *finalist.phrase;
  const float own = std::exchange(cosines[group], 0);
  const float rival = std::ranges::max(cosines);
  const float meaning = std::max(own - kRivalWeight * rival - std::max(rival - own, 0.0F), 0.01F);
  const float single_word = (options.is_broad && phrase.words == 1 ? 1 : kSingleWord) *
                            std::lerp(kSharedWord, 1.0F, finalist.ownership) *
                            std::min(1.0F, finalist.ownership / kLeastOwnership);
  const float length = phrase.terms.size() == 1 ? single_word
                       : phrase.words == 5      ? 0.75F
                       : phrase.words == 4      ? 0.9F
                                                : 1;
  return std::pow(meaning, kMeaningPower) * std::pow(finalist.word_fit, kFitPower) * phrase.wholeness() * length *
         evidence_for(phrase);
}

/// Gives the finalists their meanings and merits, and keeps each group's best, in order.
void weigh_meaning(Finalists& finalists, const Centres& centres, const Encoder& encoder, const NameOptions& options,
                   const Monitor& monitor) {
  std::vector<std::string_view> spellings;
  std::vector<std::size_t> first_rows;
  for (const std::vector<Finalist>& own : finalists) {
    first_rows.push_back(spellings.size());
    for (const Finalist& finalist : own) spellings.push_back(finalist.phrase->text);
  }
  const Matrix meanings = encode_units(encoder, spellings, monitor);
  // Phrases differ from whole texts in ways of their own.
  std::vector<float> mean = centres.mean;
  scale(mean, 1 - kPhraseMeanShare);
  if (!spellings.empty() && finalists.size() > 1) add_scaled(mean, mean_row(meanings), kPhraseMeanShare);
  parallel_for(finalists.size(), [&](std::size_t group) {
    std::vector<float> cosines(finalists.size());
    std::size_t row = first_rows[group];
    for (Finalist& finalist : finalists[group]) {
      const std::span<const float> meaning = meanings.row(row++);
      finalist.meaning.assign(meaning.begin(), meaning.end());
      std::vector<float> centred = finalist.meaning;
      add_scaled(centred, mean, -1);
      normalize(centred);
      dot_each(centres.directions, centred, cosines);
      finalist.merit = merit_of(finalist, group, cosines, options);
    }
    std::ranges::stable_sort(finalists[group], std::greater(), &Finalist::merit);
    finalists[group].resize(std::min(finalists[group].size(), options.is_brief ? kBriefEntrants : kEntrants));
  });
}

/// The share of a group that holds a name's words, or that the best of those words sets apart.
float cover_of(const Naming& naming, std::size_t group, const Contrast& contrast) {
  float reach = 0;
  float marked = 0;
  for (const Finalist* part : {naming.first, naming.second}) {
    if (part == nullptr) continue;
    reach += part->phrase->reach;
    float best = 0;
    for (const Term term : part->phrase->terms) best = std::max(best, contrast.salience(group, term));
    marked += best;
  }
  return std::max(reach, marked);
}

}  // namespace

std::string as_title(std::string_view phrase) {
  std::string line = printable(phrase);
  const std::string_view first_word = std::string_view(line).substr(0, line.find(' '));
  if (line.empty() || count_characters(first_word, is_upper) > 0) return line;
  std::size_t at = 0;
  std::string title;
  append_character(title, u_totitle(static_cast<UChar32>(next_character(line, at))));
  return title + line.substr(at);
}

bool is_pair(std::string_view name) {
  return name.find(kEnglishAnd) != std::string_view::npos || name.find(kAnd) != std::string_view::npos;
}

std::vector<Label> name_groups(const Texts& texts, std::span<const std::vector<Member>> groups,
                               const Encoders& encoders, const VectorFile& vectors, const NameOptions& options,
                               const Monitor& monitor) {
  Task task(monitor, "Naming themes", 2.0 * static_cast<double>(groups.size()));
  const Grammar background = background_grammar(texts, groups);
  std::vector<std::unique_ptr<PhraseCounts>> counts(groups.size());
  parallel_for(groups.size(), [&](std::size_t group) {
    counts[group] = std::make_unique<PhraseCounts>(
        texts, groups[group], options.is_brief ? kBriefSampleBytes : kSampleBytes, background, monitor);
    task.advance();
  });
  const Contrast contrast(counts, groups);
  const Reserved reserved(options, texts.languages());
  std::set<std::string> taken_names;
  for (const std::string& name : options.reserved) taken_names.insert(fold(name));
  std::vector<Label> labels(groups.size());
  Finalists finalists(groups.size());
  parallel_for(groups.size(), [&](std::size_t group) {
    const std::size_t phrases = options.is_brief
                                    ? kFewestFinalists
                                    : std::clamp(kPhraseFinalists / groups.size(), kFewestFinalists, kMostFinalists);
    labels[group].keywords = choose_keywords(group, contrast, *counts[group]);
    finalists[group] = choose_finalists(group, contrast, *counts[group], phrases, reserved);
  });
  const std::size_t remainder = taken_names.contains(fold(kRemainderName))
                                    ? groups.size()
                                    : find_catch_all(groups, vectors).value_or(find_remainder(contrast, counts));
  const Centres centres(groups, vectors);
  weigh_meaning(finalists, centres, *encoders.quick, options, monitor);
  if (encoders.has_student()) weigh_meaning(finalists, centres, *encoders.precise, options, monitor);

  const std::vector<Naming> namings = hold_contest(finalists, groups, centres, vectors, monitor);
  for (std::size_t group = 0; group < groups.size(); ++group) {
    // The only group in a rare language has no more in common than that.
    const std::string& language = counts[group]->foreign_language;
    const bool is_by_language =
        !language.empty() && std::ranges::count(counts, language, &PhraseCounts::foreign_language) == 1;
    const Naming naming = group == remainder || is_by_language ? Naming() : namings[group];
    // Texts of nothing but stop words or emoji stand for themselves.
    const std::string_view commonest = texts[std::ranges::max(groups[group], {}, &Member::weight).text];
    std::string name =
        naming.first != nullptr ? as_title(naming.first->phrase->text) : shorten(as_title(commonest), kExcerptWidth);
    if (group == remainder) name = kRemainderName;
    if (is_by_language) name = "Texts in " + language;
    const bool is_english = texts.languages().of(commonest).code() == "en";
    if (naming.second != nullptr) name += (is_english ? kEnglishAnd : kAnd) + printable(naming.second->phrase->text);
    Label& label = labels[group];
    label.cover = cover_of(naming, group, contrast);
    if (naming.first != nullptr && is_english && !options.is_brief && label.cover < kLeastCover)
      name = fmt::format("{}{})", kMixedOpening, printable(naming.alone->phrase->text));
    label.name = name;
    for (int twin = 2; !taken_names.insert(fold(label.name)).second; ++twin)
      label.name = fmt::format("{} ({})", name, twin);
    label.short_name = naming.second != nullptr ? as_title(naming.alone->phrase->text) : label.name;
  }
  return labels;
}

}  // namespace conspect
