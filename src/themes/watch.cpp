#include "themes/watch.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/indices.h"
#include "base/vector_math.h"
#include "text/leaning.h"
#include "text/lists.h"

namespace conspect {

namespace {

constexpr std::string_view kCuesLabel = "cues:";
// The words of a user's example are as often its setting as its point.
constexpr float kExampleCue = 0.4F;
// A cue weighs less once more than this share of a sample of texts holds it.
constexpr float kRareShare = 0.004F;
constexpr std::size_t kSampleTexts = 3000;
constexpr std::size_t kSampleBytes = 600'000;
constexpr float kMostCues = 1.5F;
constexpr std::size_t kNegationReach = 3;

// The parts of a score, on the scale of cosines.
constexpr float kScreenCue = 0.2F;
constexpr float kCue = 0.12F;
constexpr float kLoneCue = 0.42F;
constexpr float kHarmlessWeight = 0.5F;
constexpr float kHedge = 0.12F;
constexpr float kScrap = 0.04F;
constexpr std::size_t kFullWords = 5;

struct Wording {
  Concern concern;
  std::vector<std::string> phrases;
};

std::vector<Wording> default_wordings(std::span<const List> lists) {
  std::vector<Wording> wordings;
  for (const List& list : lists) {
    const auto label = std::ranges::find_if(list.lines, [](auto line) { return line.starts_with(kCuesLabel); });
    Wording& wording = wordings.emplace_back(Wording{{.name = std::string(list.title)}});
    for (const std::string_view example : List{"", {list.lines.begin(), label}}.entries('|'))
      wording.phrases.emplace_back(example);
    List cues{"", {label, list.lines.end()}};
    cues.lines.at(0).remove_prefix(kCuesLabel.size());
    for (const std::string_view cue : cues.entries(',')) wording.concern.cues.emplace_back(cue);
    wording.concern.cue_weights.assign(wording.concern.cues.size(), 1);
  }
  return wordings;
}

Wording word_code(const Code& code, const Languages& languages) {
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
  for (std::size_t bytes = 0; sample.size() < std::min(texts.ordinary(), kSampleTexts) && bytes < kSampleBytes;) {
    const std::string_view whole = texts[sample.size()];
    const std::string_view text = whole.substr(0, character_start(whole, std::min(whole.size(), kSampleBytes / 100)));
    sample.push_back(split_words(text, texts.languages().of(text)));
    bytes += text.size();
  }
  return sample;
}

void discount_common_cues(Concern& concern, const Texts& texts, std::span<const std::vector<Word>> sample) {
  // A handful of reports must not make their own words common.
  constexpr float kFewTexts = 5;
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
  const float rare = kFewTexts + kRareShare * static_cast<float>(sample.size());
  for (std::size_t cue = 0; cue < uses.size(); ++cue) concern.cue_weights[cue] *= rare / std::max(uses[cue], rare);
}

float best_cosine(const Matrix& rows, std::span<const float> vector) {
  std::vector<float> cosines(rows.rows());
  dot_each(rows, vector, cosines);
  return cosines.empty() ? 0 : std::ranges::max(cosines);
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

/// Whether it only asks or supposes.
bool is_supposed(std::string_view text, std::span<const Word> words) {
  return text.ends_with('?') || text.ends_with("？") ||
         std::ranges::any_of(words.first(std::min<std::size_t>(words.size(), 4)), [&](const Word& word) {
           const std::string folded = fold(word.span.in(text));
           return std::ranges::count(std::initializer_list<std::string_view>{"if", "unless", "imagine", "suppose",
                                                                             "might", "falls", "si", "אם", "如果"},
                                     folded) > 0;
         });
}

}  // namespace

WatchModel fit_watch(const std::optional<std::vector<Code>>& list, const Texts& texts, const Encoder& encoder,
                     const Monitor& monitor) {
  const std::vector<List> stock = read_lists("src/themes/lists/watch.txt");
  std::vector<Wording> wordings;
  if (list) {
    for (const Code& code : *list) wordings.push_back(word_code(code, texts.languages()));
  } else {
    wordings = default_wordings(std::span(stock).first(stock.size() - 1));
  }
  WatchModel model;
  if (wordings.empty()) return model;
  // What is harmless beside abuse may be just what a user watches for.
  if (encoder.knows_meanings() && !list) model.harmless = encode_units(encoder, stock.back().entries('|'), monitor);
  const std::vector<std::vector<Word>> sample = sample_words(texts);
  for (auto& [concern, phrases] : wordings) {
    check_cancelled(monitor);
    discount_common_cues(concern, texts, sample);
    if (encoder.knows_meanings()) {
      concern.examples = encode_units(encoder, std::vector<std::string_view>(phrases.begin(), phrases.end()), monitor);
      concern.direction = mean_row(concern.examples);
      if (!list) add_scaled(concern.direction, mean_row(model.harmless), -kHarmlessWeight);
      normalize(concern.direction);
    }
    model.concerns.push_back(std::move(concern));
  }
  return model;
}

Watcher::Watcher(const WatchModel& model, const Languages& languages, const Encoders& encoders)
    : model_(model), languages_(languages), encoders_(encoders), finders_(languages.all().size()) {
  std::map<std::string_view, std::vector<Cue>> by_phrase;
  for (std::uint32_t index = 0; index < model.concerns.size(); ++index) {
    const Concern& concern = model.concerns[index];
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
      weights[cue.concern] = std::clamp(weights[cue.concern] + sign * cue.weight, -1.0F, kMostCues);
    index += match.words - 1;
  }
  return weights;
}

Suspicion Watcher::screen(std::string_view text, std::span<const Word> words, const Language& language,
                          std::span<const float> vector) const {
  std::vector<float> scores = weigh_cues(text, words, language);
  for (std::size_t index = 0; index < scores.size(); ++index) {
    const std::vector<float>& direction = model_.concerns[index].direction;
    scores[index] = kScreenCue * scores[index] + (direction.empty() ? 0 : dot(direction, vector));
  }
  return scores.empty() ? Suspicion() : Suspicion{best_index(scores), std::ranges::max(scores)};
}

Suspicion Watcher::examine(std::string_view text, const Language& language, std::span<const float> vector) const {
  const std::vector<Word> words = split_words(text, language);
  std::vector<float> scores = weigh_cues(text, words, language);
  const float harmless = model_.harmless.rows() > 0 ? encoders_.closeness(best_cosine(model_.harmless, vector)) : 0;
  for (std::size_t index = 0; index < scores.size(); ++index) {
    const Concern& concern = model_.concerns[index];
    if (concern.direction.empty()) {
      scores[index] *= kLoneCue;
      continue;
    }
    const float nearest = encoders_.closeness(best_cosine(concern.examples, vector));
    const float along = dot(concern.direction, vector);
    scores[index] = kCue * scores[index] + (nearest + std::min(along, nearest)) / 2 -
                    kHarmlessWeight * std::max(harmless - nearest, 0.0F);
  }
  const Leaning leaning = read_leaning(text, words, language);
  const int hedges = (is_supposed(text, words) ? 1 : 0) + (leaning.feeling > 0 ? 1 : 0);
  const auto missing = static_cast<float>(kFullWords - std::min(words.size(), kFullWords));
  return {best_index(scores), std::ranges::max(scores) - kHedge * static_cast<float>(hedges) - kScrap * missing};
}

}  // namespace conspect
