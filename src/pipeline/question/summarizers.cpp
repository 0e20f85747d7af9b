#include "pipeline/question/summarizers.h"

#include "pipeline/models/embedding.h"
#include "pipeline/question/grouping.h"
#include "summary/coverage.h"
#include "summary/tedes/tedes.h"
#include "summary/vec2summ/vec2summ.h"

namespace conspect {

std::unique_ptr<Summarizer> make_summarizer(const Options& options, const Monitor& monitor) {
  const SummaryOptions& own = options.summary;
  if (own.summarizer == SummarizerKind::tedes) return std::make_unique<TedesSummarizer>(own.tedes);
  if (own.summarizer == SummarizerKind::vec2summ)
    return std::make_unique<Vec2SummSummarizer>(own, options.seed, monitor);
  return std::make_unique<CoverageSummarizer>();
}

Digest reconstruct_all(const Material& material, const Summarizer& vec2summ, bool with_themes, const Options& options) {
  const Texts& texts = material.texts;
  if (!with_themes) return vec2summ.summarize_whole(material, {}, {}, kWholeSummaryWords);
  VectorFile vectors = encode_to_file(*material.encoders.quick, texts.all().first(texts.ordinary()), material.monitor);
  const Grouping grouping = group_texts(texts, vectors, nullptr, {}, options, material.monitor);
  return vec2summ.summarize_whole({texts, material.encoders, &vectors, nullptr, material.monitor}, grouping.groups, {},
                                  kWholeSummaryWords);
}

}  // namespace conspect
