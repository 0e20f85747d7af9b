#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/tally.h"
#include "analysis/themes.h"
#include "base/corpus.h"
#include "base/hash.h"
#include "base/indices.h"
#include "base/parallel.h"
#include "base/vector_math.h"
#include "pipeline/mentions/coding.h"
#include "summary/quotability.h"
#include "themes/tone.h"

namespace conspect {

namespace {

// Of each side, so many mentions are read, and so many of the most readable are embedded.
constexpr std::size_t kSampled = 150;
constexpr std::size_t kEmbedded = 50;
constexpr std::size_t kLongestQuote = 300;
// A side hardly exists if it has fewer respondents than this, or than one in so many of the theme's.
constexpr std::size_t kFewestRespondents = 2;
constexpr std::size_t kRarestSide = 25;
constexpr float kLeastTone = 0.5F;
constexpr float kSureTone = 1.8F;

/// A fair sample of the mentions of one side of a theme, whatever the order of the records.
class Sample {
 public:
  void offer(std::uint64_t lot, std::uint32_t mention) {
    if (lot > highest_) return;
    lots_.emplace_back(lot, mention);
    if (lots_.size() == 2 * kSampled) highest_ = drawn().back().first;
  }

  const std::vector<std::pair<std::uint64_t, std::uint32_t>>& drawn() {
    std::ranges::sort(lots_);
    lots_.resize(std::min(lots_.size(), kSampled));
    return lots_;
  }

 private:
  std::vector<std::pair<std::uint64_t, std::uint32_t>> lots_;
  std::uint64_t highest_ = UINT64_MAX;
};

/// For and against.
using Samples = std::array<Sample, 2>;

bool is_hidden(const Source& source, std::span<const Source> hidden) {
  return std::ranges::any_of(hidden, [&](const Source& other) {
    return other.field == source.field && other.start < source.end && source.start < other.end;
  });
}

/// In the order of `all_levels`.
std::vector<Samples> sample_mentions(const Analysis& analysis, std::span<const Source> hidden) {
  std::vector<Samples> samples(all_levels(analysis).size());
  const std::vector<std::optional<std::uint32_t>> area_of = areas_of_themes(analysis);
  for (std::uint32_t index = 0; index < analysis.mentions.size(); ++index) {
    const auto& [source, theme, subtheme, tone] = analysis.mentions[index];
    if (!theme || tone == Tone::unclear || source.end - source.start > kLongestQuote || is_hidden(source, hidden))
      continue;
    const std::uint64_t lot = hash_pair(analysis.corpus->keys[source.field.record], source.start);
    const std::size_t side = tone == Tone::positive ? 0 : 1;
    const auto offer = [&](std::size_t place) { samples[place][side].offer(lot, index); };
    offer(*theme);
    if (const auto area = area_of[*theme]) offer(*area);
    if (subtheme) offer(index_of(analysis.subthemes[*subtheme], analysis));
  }
  return samples;
}

struct SideQuote {
  Source source;
  std::string_view text;
  Leaning leaning;
  float readability = 0;
};

SideQuote read_candidate(const Source& source, const Texts& texts) {
  const std::string_view text = texts.corpus().text(source);
  const std::string_view cell = trim(texts.corpus().text(source.field));
  const Language& language = texts.languages().of(cell);
  Statement statement{.position = text.data() == cell.data() ? 0U : 1U,
                      .is_whole_text = text.size() == cell.size(),
                      .is_last = cell.ends_with(text),
                      .language = &language,
                      .words = split_words(text, language)};
  statement.stance = read_stance(text, statement.words, language);
  const auto words = static_cast<float>(statement.words.size());
  const Leaning leaning = read_leaning(text, statement.words, language);
  // "It should not be legalized" says all in a few words.
  const bool takes_side = leaning.side != 0;
  const float length = std::min({takes_side ? 1 : words / 7, 1.0F, 22 / std::max(words, 1.0F)});
  // A negation is what the word lists most often misread.
  const float plainness = statement.stance.negates && !takes_side ? 0.7F : 1;
  const bool trails_off = !statement.words.empty() && statement.words.back().is(word::kJoiner) &&
                          !statement.words.back().is(word::kParticle);
  return {source, text, leaning,
          std::sqrt(quotability(statement, text)) * length * plainness * (trails_off ? 0.3F : 1)};
}

std::vector<SideQuote> most_readable(Sample& sample, const Texts& texts, const Analysis& analysis) {
  std::vector<SideQuote> candidates;
  for (const auto& [lot, mention] : sample.drawn())
    candidates.push_back(read_candidate(analysis.mentions[mention].source, texts));
  std::ranges::stable_sort(candidates, std::greater(), &SideQuote::readability);
  candidates.resize(std::min(candidates.size(), kEmbedded));
  return candidates;
}

/// What sets a theme's mentions apart from the corpus's.
std::vector<float> find_centre(const std::array<Matrix, 2>& vectors, std::span<const float> mean) {
  std::vector<float> centre(vectors[0].columns());
  for (const Matrix& side : vectors) {
    for (std::size_t row = 0; row < side.rows(); ++row) {
      add_scaled(centre, side.row(row));
      if (mean.size() == centre.size()) add_scaled(centre, mean, -0.5F);
    }
  }
  normalize(centre);
  return centre;
}

std::optional<Sentence> choose_quote(std::span<const SideQuote> candidates, const Matrix& vectors,
                                     std::span<const float> centre, const ToneModel& model, float sign) {
  std::vector<float> scores;
  for (std::size_t row = 0; row < candidates.size(); ++row) {
    const SideQuote& candidate = candidates[row];
    const float tone = sign * score_tone(model, candidate.leaning, vectors.row(row));
    const float typicality = std::max(dot(centre, vectors.row(row)), 0.05F);
    const float sureness = tone < kLeastTone ? 0 : std::min(tone / kSureTone, 1.0F);
    scores.push_back(typicality * typicality * sureness * candidate.readability);
  }
  if (scores.empty() || std::ranges::max(scores) <= 0) return {};
  const SideQuote& best = candidates[best_index(scores)];
  return Sentence{.text = std::string(best.text), .sources = {best.source}, .similar = {best.source.field.record}};
}

Theme& theme_at(std::size_t place, Analysis& analysis) {
  if (place < analysis.themes.size()) return analysis.themes[place];
  place -= analysis.themes.size();
  return place < analysis.areas.size() ? analysis.areas[place] : analysis.subthemes[place - analysis.areas.size()];
}

}  // namespace

void quote_sides(const Material& material, const Fitted& fitted, std::span<const std::uint32_t> themes,
                 Analysis& analysis) {
  const Tally counts = tally(analysis);
  std::vector<Samples> samples = sample_mentions(analysis, fitted.hidden);
  const std::vector<float>& stand_in = fitted.mentions.themes.mean;
  const std::vector<float>& mean = stand_in.empty() ? fitted.model.space.mean : stand_in;
  parallel_for(themes.size(), [&](std::size_t index) {
    check_cancelled(material.monitor);
    const Reach& reach = counts.reaches[themes[index]];
    std::array<std::vector<SideQuote>, 2> candidates;
    std::array<Matrix, 2> vectors;
    for (const std::size_t side : {0, 1}) {
      const std::size_t respondents = (side == 0 ? reach.positive : reach.negative) + reach.mixed;
      if (respondents >= kFewestRespondents && respondents * kRarestSide >= reach.mention.raw)
        candidates[side] = most_readable(samples[themes[index]][side], material.texts, analysis);
      std::vector<std::string_view> clauses;
      for (const SideQuote& candidate : candidates[side]) clauses.push_back(candidate.text);
      vectors[side] = encode_units(*material.encoders.quick, clauses, material.monitor);
    }
    const std::vector<float> centre = find_centre(vectors, mean);
    Theme& theme = theme_at(themes[index], analysis);
    theme.positive = choose_quote(candidates[0], vectors[0], centre, fitted.mentions.tone, 1);
    theme.negative = choose_quote(candidates[1], vectors[1], centre, fitted.mentions.tone, -1);
  });
}

}  // namespace conspect
