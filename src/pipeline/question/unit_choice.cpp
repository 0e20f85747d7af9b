#include "pipeline/question/unit_choice.h"

#include <algorithm>

#include "base/vector_math.h"
#include "conspect/error.h"
#include "pipeline/models/model_choice.h"
#include "text/sentences.h"
#include "text/stance.h"

namespace conspect {

namespace {

constexpr std::size_t kFewestTexts = 30;
constexpr std::size_t kTextsToJudge = 150;
constexpr std::size_t kBytesToJudge = 4000;
// Of each long text, so many sentences are compared.
constexpr std::size_t kLongSentences = 4;
constexpr double kLeastLongShare = 0.7;
constexpr double kLeastOpinionShare = 0.35;
// The mean cosine between a text's own sentences, once what all texts share is taken out.
constexpr double kMostUnity = 0.1;

/// `kLongSentences` from each of the first long texts; none unless most texts are long, and full of opinions.
std::vector<std::string_view> sample_opinions(const Texts& texts) {
  const std::size_t count = std::min(texts.ordinary(), kTextsToJudge);
  std::vector<std::string_view> sample;
  double opinions = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const std::string_view text = start_of(texts[index], kBytesToJudge);
    const Language& language = texts.languages().of(text);
    const std::vector<Span> sentences = split_sentences(text, language);
    for (std::size_t taken = 0; taken < kLongSentences && sentences.size() >= kLongSentences; ++taken) {
      const std::string_view sentence =
          sample.emplace_back(sentences[(2 * taken + 1) * sentences.size() / (2 * kLongSentences)].in(text));
      const Stance stance = read_stance(sentence, split_words(sentence, language), language);
      opinions += stance.praises || stance.complains ? 1 : 0;
    }
  }
  const auto size = static_cast<double>(sample.size());
  const bool suits =
      size >= kLeastLongShare * static_cast<double>(count * kLongSentences) && opinions >= kLeastOpinionShare * size;
  return suits ? sample : std::vector<std::string_view>();
}

double measure_unity(Matrix vectors) {
  const std::vector<float> mean = mean_row(vectors);
  for (std::size_t row = 0; row < vectors.rows(); ++row) add_scaled(vectors.row(row), mean, -1);
  normalize_rows(vectors);
  double total = 0;
  double pairs = 0;
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    for (std::size_t other = row - row % kLongSentences; other < row; ++other, ++pairs)
      total += dot(vectors.row(row), vectors.row(other));
  }
  return total / pairs;
}

}  // namespace

Unit choose_unit(const Texts& texts, const Options& options, const Caches& caches, const Monitor& monitor) {
  const EmbeddingOptions& embedding = options.embedding;
  const bool is_d2cs = options.method == GroupingMethod::d2cs;
  if (options.unit == Unit::sentence && is_d2cs)
    throw InputError("--unit sentence needs the default --method; D2CS compares whole texts");
  if (options.unit == Unit::sentence && !embedding.vectors.empty())
    throw InputError("--unit sentence needs a vector for each sentence; leave --vectors out");
  if (options.unit != Unit::automatic) return options.unit;
  if (is_d2cs || !uses_transformer(embedding) || texts.ordinary() < kFewestTexts) return Unit::text;
  const std::vector<std::string_view> sample = sample_opinions(texts);
  if (sample.empty()) return Unit::text;
  const auto encoder = open_precise_encoder(texts, options, monitor, caches);
  if (measure_unity(encode_units(*encoder, sample, monitor)) > kMostUnity) return Unit::text;
  note(monitor,
       "Each text ranges over several subjects, so themes are found among sentences (--unit text keeps texts whole)");
  return Unit::sentence;
}

}  // namespace conspect
