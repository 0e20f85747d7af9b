#include "themes/watch.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/decompositions.h"
#include "base/indices.h"
#include "base/vector_math.h"
#include "text/leaning.h"
#include "text/lists.h"
#include "themes/doubts.h"

namespace conspect {

namespace {

constexpr std::string_view kCuesLabel = "cues:";
// The words of a user's example are as often its setting as its point.
constexpr float kExampleCue = 0.4F;
// A cue weighs less once more than this share of a sample of texts holds it.
constexpr float kRareShare = 0.004F;
constexpr std::size_t kWatchSampleTexts = 3000;
constexpr std::size_t kWatchSampleBytes = 600'000;
constexpr float kMostCues = 1.5F;
constexpr std::size_t kNegationReach = 3;

// The default concerns are all grave, so each direction borrows this share from the others'.
constexpr float kPooledShare = 0.5F;
// The lower it is, the less a direction keeps of the ways in which everyday clauses differ.
constexpr float kRidge = 3;
// A way counts as everyday only if some such number of clauses share it, or a small corpus would hide its own reports.
constexpr float kEverydayClauses = 10;

// The parts of a score, on the scale of cosines.
constexpr float kScreenCue = 0.15F;
constexpr float kStockCue = 0.1F;
constexpr float kUsersCue = 0.08F;
constexpr float kLoneCue = 0.38F;
constexpr float kNearShare = 0.4F;
constexpr float kHarmlessWeight = 0.35F;
constexpr float kBaseScore = 0.095F;
constexpr float kDenial = 0.1F;
constexpr float kDoubt = 0.12F;
constexpr float kPraise = 0.07F;
// Vectors put "friendly driver" beside "rude driver".
constexpr float kOppositePraise = 0.3F;
// For each word that a clause has fewer than a full report: a scrap is near to everything.
constexpr float kScrap = 0.015F;
constexpr std::size_t kFullWords = 11;

struct Wording {
  Concern concern;
  std::vector<std::string> phrases;
};

/// The default concerns, and last the harmless remarks.
std::vector<List> read_stock() {
  return read_lists("src/themes/lists/watch.txt");
}

std::vector<Wording> default_wordings(std::span<const List> stock) {
  std::vector<Wording> wordings;
  for (const List& list : stock.first(stock.size() - 1)) {
    const auto label = std::ranges::find_if(list.lines, [](auto line) { return line.starts_with(kCuesLabel); });
    Wording& wording = wordings.emplace_back(Wording{{.name = std::string(list.title)}});
    for (const std::string_view example : List{"", {list.lines.begin(), label}}.entries('|'))
      wording.phrases.emplace_back(example);
    List cues{"", {label, list.lines.end()}};
    cues.lines.at(0).remove_prefix(kCuesLabel.size());
    for (const std::string_view cue : cues.entries(',')) {
      const bool misleads = cue.starts_with('-');
      wording.concern.cues.emplace_back(cue.substr(misleads ? 1 : 0));
      wording.concern.cue_weights.push_back(misleads ? -1 : 1);
    }
  }
  return wordings;
}

const Wording* find_namesake(std::string_view name, std::span<const Wording> defaults) {
  const auto found = std::ranges::find(defaults, fold(name), [](const Wording& one) { return fold(one.concern.name); });
  return found == defaults.end() ? nullptr : &*found;
}

Wording word_code(const Code& code, std::span<const Wording> defaults, const Languages& languages) {
  if (const Wording* namesake = find_namesake(code.name, defaults)) {
    Wording wording = *namesake;
    wording.concern.name = code.name;
    std::ranges::copy(code.examples, std::back_inserter(wording.phrases));
    if (!code.description.empty()) wording.phrases.push_back(code.description);
    return wording;
  }
  Wording wording{{.name = code.name}, code.examples};
  wording.phrases.push_back(code.name);
  if (!code.description.empty()) wording.phrases.push_back(code.description);
  std::map<std::string, float> weights;
  for (std::size_t index = 0; index < wording.phrases.size(); ++index) {
    const std::string& phrase = wording.phrases[index];
    std::vector<Word> words = split_words(phrase, languages.of(phrase));
    std::erase_if(words, [](const Word& word) { return !word.is_content() || word.is(word::kWeak); });
    // Each word of a long name or description says less of it.
    const float weight = index < code.examples.size() ? kExampleCue : words.size() <= 2 ? 1 : 0.7F;
    for (const Word& word : words) weights[fold(word.span.in(phrase))] = weight;
  }
  for (const auto& [cue, weight] : weights) {
    wording.concern.cues.push_back(cue);
    wording.concern.cue_weights.push_back(weight);
  }
  return wording;
}

/// The words of the first texts.
std::vector<std::vector<Word>> sample_words(const Texts& texts) {
  std::vector<std::vector<Word>> sample;
  for (std::size_t bytes = 0;
       sample.size() < std::min(texts.ordinary(), kWatchSampleTexts) && bytes < kWatchSampleBytes;) {
    const std::string_view whole = texts[sample.size()];
    const std::string_view text = start_of(whole, kWatchSampleBytes / 100);
    sample.push_back(split_words(text, texts.languages().of(text)));
    bytes += text.size();
  }
  return sample;
}

void discount_common_cues(Concern& concern, const Texts& texts, std::span<const std::vector<Word>> sample) {
  // A handful of reports must not make their own words common.
  constexpr float kHandful = 5;
  PhraseFinder finder;
  for (std::uint32_t cue = 0; cue < concern.cues.size(); ++cue)
    finder.add(concern.cues[cue], texts.languages().all()[0], cue);
  std::vector<float> uses(concern.cues.size());
  for (std::size_t text = 0; text < sample.size(); ++text) {
    for (std::size_t index = 0; index < sample[text].size(); ++index) {
      const PhraseFinder::Match match = finder.at_start(std::span(sample[text]).subspan(index), texts[text]);
      if (match.words > 0) ++uses[match.value];
    }
  }
  const float rare = kHandful + kRareShare * static_cast<float>(sample.size());
  for (std::size_t cue = 0; cue < uses.size(); ++cue) concern.cue_weights[cue] *= rare / std::max(uses[cue], rare);
}

/// The cosine to the nearest of one or more rows, with a part of that to the next: one likeness may be chance.
float likeness(const Matrix& rows, std::span<const float> vector) {
  std::vector<float> cosines(rows.rows());
  dot_each(rows, vector, cosines);
  const std::vector<std::uint32_t> nearest = best_first(cosines, 2);
  return nearest.empty() ? 0 : std::lerp(cosines[nearest.front()], cosines[nearest.back()], 0.4F);
}

/// Sets each concern's direction against the corpus, as a linear discriminant: among complaints about bills, a word of
/// bills is no sign of fraud. The harmless remarks stand in for most of a tiny corpus.
void aim(WatchModel& model, const Matrix& sample, std::span<const Wording> defaults) {
  constexpr float kPriorClauses = 100;
  const float trust = static_cast<float>(sample.rows()) / (static_cast<float>(sample.rows()) + kPriorClauses);
  std::vector<float> usual = mean_row(model.harmless);
  scale(usual, 1 - trust);
  if (sample.rows() > 0) add_scaled(usual, mean_row(sample), trust);
  Matrix grave(0, usual.size());
  for (const Concern& concern : model.concerns) {
    if (find_namesake(concern.name, defaults) != nullptr) grave.add_row(mean_row(concern.examples));
  }
  Matrix gaps(0, usual.size());
  for (const Concern& concern : model.concerns) {
    std::vector<float> gap = mean_row(concern.examples);
    if (find_namesake(concern.name, defaults) != nullptr) {
      scale(gap, 1 - kPooledShare);
      add_scaled(gap, mean_row(grave), kPooledShare);
    }
    add_scaled(gap, usual, -1);
    gaps.add_row(gap);
  }
  Matrix everyday = model.harmless;
  for (std::size_t row = 0; row < sample.rows(); ++row) everyday.add_row(sample.row(row));
  for (std::size_t row = 0; row < everyday.rows(); ++row) add_scaled(everyday.row(row), usual, -1);
  const float ridge =
      kRidge + kEverydayClauses * static_cast<float>(usual.size()) / static_cast<float>(everyday.rows());
  const Matrix directions = transposed(solve_ridge(gram(everyday), transposed(gaps), ridge));
  for (std::size_t index = 0; index < model.concerns.size(); ++index) {
    Concern& concern = model.concerns[index];
    concern.direction.assign(directions.row(index).begin(), directions.row(index).end());
    normalize(concern.direction);
    concern.offset = dot(concern.direction, usual);
  }
}

float distance_along(const Concern& concern, std::span<const float> vector) {
  return concern.direction.empty() ? 0 : dot(concern.direction, vector) - concern.offset;
}

bool is_denied(std::span<const Word> words, std::size_t index, std::string_view text) {
  for (std::size_t before = index; before-- > index - std::min(index, kNegationReach);) {
    const std::string_view gap = Span{words[before].span.end, words[before + 1].span.begin}.in(text);
    if (gap.find_first_of(",;:.!?") != std::string_view::npos) return false;
    // "Without my consent" denies no harm.
    if (words[before].is(word::kNegation)) return !words[before].is(word::kJoiner) || words[before].span.size() <= 3;
  }
  return false;
}

}  // namespace

WatchModel fit_watch(const std::optional<std::vector<Code>>& list, const Texts& texts, const Matrix& sample,
                     const Encoder& encoder, const Monitor& monitor) {
  const std::vector<List> stock = read_stock();
  const std::vector<Wording> defaults = default_wordings(stock);
  std::vector<Wording> wordings;
  if (list) {
    for (const Code& code : *list) wordings.push_back(word_code(code, defaults, texts.languages()));
  } else {
    wordings = defaults;
  }
  WatchModel model;
  if (wordings.empty()) return model;
  const std::vector<std::vector<Word>> words = sample_words(texts);
  for (auto& [concern, phrases] : wordings) {
    check_cancelled(monitor);
    discount_common_cues(concern, texts, words);
    if (encoder.knows_meanings())
      concern.examples = encode_units(encoder, std::vector<std::string_view>(phrases.begin(), phrases.end()), monitor);
    model.concerns.push_back(std::move(concern));
  }
  if (!encoder.knows_meanings()) return model;
  model.harmless = encode_units(encoder, stock.back().entries('|'), monitor);
  aim(model, sample, defaults);
  return model;
}

Watcher::Watcher(const WatchModel& model, const Languages& languages, const Encoders& encoders)
    : model_(model), languages_(languages), encoders_(encoders), finders_(languages.all().size()) {
  const std::vector<Wording> defaults = default_wordings(read_stock());
  std::map<std::string_view, std::vector<Cue>> by_phrase;
  for (std::uint32_t index = 0; index < model.concerns.size(); ++index) {
    const Concern& concern = model.concerns[index];
    const bool is_stock = find_namesake(concern.name, defaults) != nullptr;
    const Language& language = languages.of(concern.name);
    const float feeling = read_leaning(concern.name, split_words(concern.name, language), language).feeling;
    kinds_.push_back({is_stock, !is_stock && feeling < 0});
    for (std::size_t cue = 0; cue < concern.cues.size(); ++cue)
      by_phrase[concern.cues[cue]].push_back({index, concern.cue_weights[cue]});
  }
  for (auto& [phrase, cues] : by_phrase) {
    for (std::size_t index = 0; index < finders_.size(); ++index)
      finders_[index].add(phrase, languages.all()[index], cues_.size());
    cues_.push_back(std::move(cues));
  }
}

std::vector<float> Watcher::weigh_cues(std::string_view text, std::span<const Word> words,
                                       const Language& language) const {
  const PhraseFinder& finder = finders_[&language - languages_.all().data()];
  std::vector<float> weights(model_.concerns.size());
  for (std::size_t index = 0; index < words.size(); ++index) {
    const PhraseFinder::Match match = finder.at_start(words.subspan(index), text);
    if (match.words == 0) continue;
    const float sign = is_denied(words, index, text) ? -1 : 1;
    for (const Cue& cue : cues_[match.value])
      weights[cue.concern] =
          std::clamp(weights[cue.concern] + std::min(sign * cue.weight, cue.weight), -1.0F, kMostCues);
    index += match.words - 1;
  }
  return weights;
}

Suspicion Watcher::screen(std::string_view text, std::span<const Word> words, const Language& language,
                          std::span<const float> vector) const {
  std::vector<float> scores = weigh_cues(text, words, language);
  for (std::size_t index = 0; index < scores.size(); ++index)
    scores[index] = kScreenCue * scores[index] + distance_along(model_.concerns[index], vector);
  return scores.empty() ? Suspicion() : Suspicion{best_index(scores), std::ranges::max(scores)};
}

Suspicion Watcher::examine(std::string_view text, std::string_view whole, const Language& language,
                           std::span<const float> vector) const {
  const std::vector<Word> words = split_words(text, language);
  const std::vector<float> cues = weigh_cues(text, words, language);
  const float harmless = encoders_.closeness(likeness(model_.harmless, vector));
  std::vector<float> scores;
  for (std::size_t index = 0; index < cues.size(); ++index) {
    const Concern& concern = model_.concerns[index];
    const float near = encoders_.closeness(likeness(concern.examples, vector));
    const float along = distance_along(concern, vector) / std::sqrt(1 - encoders_.unrelated_cosine);
    // The remarks are harmless only beside the stock concerns: a user may be watching for lost bags.
    const float base = kinds_[index].is_stock ? kBaseScore - kHarmlessWeight * harmless : 0;
    const float meaning = base + std::lerp(along, near, kNearShare);
    const float cue = kinds_[index].is_stock ? kStockCue : kUsersCue;
    scores.push_back(concern.direction.empty() ? kLoneCue * cues[index] : cue * cues[index] + meaning);
  }
  const std::uint32_t best = best_index(scores);
  const auto [is_stock, complains] = kinds_[best];
  // "If this goes on I will sue" may be just what a user is after.
  const float doubts = is_stock ? static_cast<float>(count_doubts(text, words, whole, language)) : 0;
  const float praise = complains ? kOppositePraise : kPraise;
  const float doubt = (cues[best] < 0 ? kDenial : 0) + kDoubt * doubts +
                      (read_leaning(text, words, language).feeling > 0 ? praise : 0) +
                      kScrap * static_cast<float>(kFullWords - std::min(words.size(), kFullWords));
  return {best, scores[best] - doubt};
}

}  // namespace conspect
