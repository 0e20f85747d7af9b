#include "themes/tone.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "base/vector_math.h"
#include "text/language.h"
#include "text/lists.h"
#include "themes/linear_probe.h"

namespace conspect {

namespace {

// What the word lists' finds count for, beside the probe.
constexpr float kMostFeeling = 2;
constexpr float kSideWeight = 2;
constexpr float kRequestWeight = 1.2F;
constexpr float kWordsWeight = 0.7F;
constexpr float kSeedWordsWeight = 0.6F;
// The lists have more ways to find fault than to praise.
constexpr float kGoodwill = 0.1F;
constexpr float kSeedRidge = 3;
constexpr float kCorpusRidge = 1;
// A corpus is a debate if this share of its clauses propose something.
constexpr float kDebateShare = 0.2F;
// How far a one-sided question moves the sample's marks, and then every score.
constexpr float kLeanOfMarks = 0.7F;
constexpr float kLeanOfScores = 0.3F;

// The least score of a marked clause, among opinions and among plain facts.
constexpr float kOpinionBar = 0.4F;
constexpr float kFactBar = 1.3F;
// A clause that scores this much needs no context.
constexpr float kPlain = 0.9F;
constexpr float kContextWeight = 0.7F;
// A title or a first sentence often gives the verdict.
constexpr float kOpeningWeight = 3;
// Beside warm praise, a faint complaint is more likely a remark.
constexpr float kWarmthWeight = 0.8F;

float score_words(const Leaning& leaning, bool is_debate) {
  if (leaning.side != 0) return kSideWeight * leaning.side;
  const float feeling = std::clamp(leaning.feeling, -kMostFeeling, kMostFeeling);
  return feeling - ((leaning.asks || leaning.proposal != 0) && !is_debate ? kRequestWeight : 0);
}

float ramp(float value, float low, float high) {
  return std::clamp((value - low) / (high - low), 0.0F, 1.0F);
}

/// The stock phrases, with 1 for praise, -1 for complaint and 0 for a fact.
Matrix read_seeds(const Encoder& encoder, std::vector<float>& marks, const Monitor& monitor) {
  if (!encoder.knows_meanings()) return {0, encoder.dimensions()};
  std::vector<std::string_view> phrases;
  for (const List& list : read_lists("src/themes/lists/tone.txt")) {
    std::ranges::copy(list.entries('|'), std::back_inserter(phrases));
    marks.resize(phrases.size(), list.title == "praise" ? 1.0F : list.title == "complaint" ? -1.0F : 0.0F);
  }
  return encode_units(encoder, phrases, monitor);
}

/// By the density of listed words, or for a language without lists, by the likeness to stock opinions.
float measure_subjectivity(const ToneSample& sample, const Matrix& seeds, std::vector<float> marks) {
  float feeling = 0;
  for (const Leaning& leaning : sample.leanings) feeling += std::abs(leaning.feeling);
  const float by_words = ramp(feeling / static_cast<float>(sample.words + 1), 0.03F, 0.06F);
  if (marks.empty()) return by_words;
  for (float& mark : marks) mark = std::abs(mark);
  return std::max(by_words, ramp(fit_probe(seeds, marks, kSeedRidge)(mean_row(sample.vectors)), 0.5F, 0.64F));
}

/// 1 if a question asks for praise, -1 if for complaints, and 0 if for both or neither.
int side_asked_for(std::string_view question) {
  std::string words = " " + bare_words(question) + " ";
  bool asks_praise = false;
  bool asks_complaint = false;
  for (const List& list : read_lists("src/themes/lists/questions.txt")) {
    for (const std::string_view entry : list.entries(',')) {
      const std::string sought = " " + bare_words(entry) + " ";
      for (std::size_t at = words.find(sought); at != std::string::npos; at = words.find(sought)) {
        words.replace(at, sought.size(), " | ");
        asks_praise = asks_praise || list.title == "praise";
        asks_complaint = asks_complaint || list.title == "complaint";
      }
    }
  }
  return (asks_praise ? 1 : 0) - (asks_complaint ? 1 : 0);
}

/// From -1 where every answer is meant as a complaint to 1 where every one is meant as praise.
float measure_lean(std::span<const float> marks, std::string_view question, float subjectivity) {
  constexpr float kPriorMarks = 20;
  float lead = 0;
  float plain = kPriorMarks;
  for (const float mark : marks) {
    if (std::abs(mark) < kPlain) continue;
    lead += std::copysign(1.0F, mark);
    ++plain;
  }
  const float balance = lead / plain;
  // Many answer "What could be better?" with praise, but if nearly all do, the question was misread.
  const auto asked = static_cast<float>(side_asked_for(question));
  if (asked != 0 && asked * balance > -0.7F) return asked;
  // People who only name things were told which side to take, so it needs less of a majority.
  const float needed = std::lerp(0.45F, 0.75F, ramp(plain / static_cast<float>(marks.size()), 0.25F, 0.45F));
  return std::copysign(ramp(std::abs(balance), needed, needed + 0.15F) * ramp(subjectivity, 0.7F, 1), balance);
}

}  // namespace

ToneModel fit_tone(const ToneSample& sample, const Encoder& encoder, const Monitor& monitor) {
  if (sample.leanings.empty()) return {};
  std::vector<float> marks;
  Matrix examples = read_seeds(encoder, marks, monitor);
  const auto proposals = std::ranges::count_if(sample.leanings, [](const Leaning& one) { return one.proposal != 0; });
  ToneModel model{
      .subjectivity = measure_subjectivity(sample, examples, marks),
      .is_debate = static_cast<float>(proposals) > kDebateShare * static_cast<float>(sample.leanings.size())};
  const LinearProbe stock = marks.empty() ? LinearProbe() : fit_probe(examples, marks, kSeedRidge);
  std::vector<float> found(sample.leanings.size());
  for (std::size_t row = 0; row < found.size(); ++row)
    found[row] = kSeedWordsWeight * score_words(sample.leanings[row], model.is_debate) + stock(sample.vectors.row(row));
  const float lean = model.is_debate ? 0 : measure_lean(found, sample.question, model.subjectivity);
  model.subjectivity = std::max(model.subjectivity, std::abs(lean));
  for (std::size_t row = 0; row < found.size(); ++row) {
    marks.push_back(std::clamp(found[row] + kLeanOfMarks * lean, -1.0F, 1.0F));
    examples.add_row(sample.vectors.row(row));
  }
  LinearProbe own = fit_probe(std::move(examples), marks, kCorpusRidge);
  model.weights = std::move(own.weights);
  model.bias = own.bias + kLeanOfScores * lean;
  return model;
}

float score_tone(const ToneModel& model, const Leaning& leaning, std::span<const float> vector) {
  // Vectors put a claim beside its opposite, so they have no say here.
  if (leaning.side != 0) return kSideWeight * leaning.side;
  // "We should cut food waste" names a bad thing, and is still for something.
  if (model.is_debate && (leaning.proposal != 0 || (leaning.asks && leaning.feeling > -1)))
    return leaning.proposal < 0 ? -kFactBar : kFactBar;
  const float meaning = (model.weights.empty() ? 0 : dot(model.weights, vector)) + model.bias;
  return kWordsWeight * score_words(leaning, model.is_debate) + meaning + kGoodwill;
}

std::vector<Tone> judge_tones(const ToneModel& model, std::span<const ClauseTone> clauses) {
  const auto weight_of = [&](const ClauseTone& clause) { return &clause == clauses.data() ? kOpeningWeight : 1; };
  const auto say_of = [&](const ClauseTone& clause) {
    return weight_of(clause) * std::clamp(clause.score, -kMostFeeling, kMostFeeling);
  };
  float say = 0;
  float weight = 0.5F;
  float warmth = 0;
  for (const ClauseTone& clause : clauses) {
    say += say_of(clause);
    weight += weight_of(clause);
    warmth = std::max(warmth, ramp(clause.score, 1, 2));
  }
  const float bar = std::lerp(kFactBar, kOpinionBar, model.subjectivity);
  std::vector<Tone> tones;
  for (const ClauseTone& clause : clauses) {
    const float rest = (say - say_of(clause)) / (weight - weight_of(clause));
    const float pull = model.subjectivity * (kContextWeight * rest + kWarmthWeight * warmth);
    const bool stands = std::abs(clause.score) >= kPlain || (clause.is_contrast && pull * clause.score <= 0);
    const float score = clause.score + (stands ? 0 : pull);
    const bool is_turned = score * clause.score < 0 && std::abs(clause.score) > kOpinionBar;
    tones.push_back(is_turned || std::abs(score) < bar ? Tone::unclear : score > 0 ? Tone::positive : Tone::negative);
  }
  return tones;
}

}  // namespace conspect
