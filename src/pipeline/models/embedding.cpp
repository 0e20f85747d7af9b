#include "pipeline/models/embedding.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "conspect/error.h"
#include "embed/lexical_encoder.h"
#include "embed/npy.h"
#include "embed/server_encoder.h"
#include "embed/student.h"
#include "input/questions.h"
#include "pipeline/models/model_choice.h"
#include "summary/vec2summ/search_inverter.h"
#include "text/display.h"

namespace conspect {

namespace {

Estimate estimate_job(const Texts& texts, const Vec2SummOptions& options, std::size_t inversions) {
  // The texts; then their sentences, and small lists for each summary.
  constexpr std::size_t kSmallCalls = 30;
  const Estimate once = estimate_embedding(texts.all());
  Estimate estimate{3 * once.calls + kSmallCalls, 2 * once.tokens};
  if (options.inverter != InverterKind::search) return estimate;
  // The search sends its first guesses, and then its drafts in each step; about a quarter of them are known already.
  using vec2summ::SearchInverter;
  constexpr std::size_t kMostDraftTokens = 25;
  const std::size_t draft_tokens = std::min(kMostDraftTokens, once.tokens / texts.size());
  const std::vector<std::string_view> drafts(options.beam * SearchInverter::kCorrections * 3 / 4);
  estimate.calls += inversions * (1 + options.steps * (estimate_embedding(drafts).calls - 1));
  estimate.tokens += inversions * (SearchInverter::kFirstGuesses + options.steps * drafts.size()) * draft_tokens;
  return estimate;
}

}  // namespace

std::size_t count_inversions(const Options& options, std::size_t summaries) {
  return options.summary.summarizer == SummarizerKind::vec2summ ? summaries * options.summary.vec2summ.samples : 0;
}

std::shared_ptr<const Encoder> open_precise_encoder(const Texts& texts, const Options& options, const Monitor& monitor,
                                                    const Caches& caches, std::size_t inversions) {
  if (texts.size() == 0) refuse_textless(texts.corpus());
  if (!options.embedding.url.empty()) {
    return std::make_shared<ServerEncoder>(options, caches.replies,
                                           estimate_job(texts, options.summary.vec2summ, inversions), monitor);
  }
  const std::string model = options.embedding.vectors.empty()
                                ? choose_model(options.embedding, texts.languages(), monitor)
                                : std::string(kLexicalModel);
  if (model == kLexicalModel) return std::make_shared<LexicalEncoder>(texts.all(), texts.languages(), monitor);
  return open_transformer(model, options.embedding.thorough, monitor, caches.vectors);
}

Encoders open_encoders(const Texts& texts, const Options& options, const Monitor& monitor, const Caches& caches,
                       std::size_t inversions) {
  const std::shared_ptr<const Encoder> precise = open_precise_encoder(texts, options, monitor, caches, inversions);
  const auto teacher = std::dynamic_pointer_cast<const TransformerEncoder>(precise);
  if (!teacher || options.embedding.thorough || !needs_student(*teacher, texts.all())) return {precise, nullptr};
  note(monitor, "This is a lot of text: the model reads a sample, and a student of it the rest (--thorough reads all)");
  return {teacher, std::make_shared<Student>(teacher, texts.all(), monitor)};
}

VectorFile read_user_vectors(const std::filesystem::path& file, std::size_t rows, const Texts& texts,
                             const std::function<std::uint32_t(std::uint32_t)>& row_of, const Monitor& monitor) {
  const NpyMatrix given(file);
  if (given.rows() != rows) {
    throw InputError(fmt::format("--vectors {}: it has {} for {}; give one for each record, blank ones too, in order",
                                 file.string(), counted(given.rows(), "row"), counted(rows, "record")));
  }
  VectorFile vectors(texts.ordinary(), given.columns());
  Task task(monitor, "Reading vectors", static_cast<double>(texts.ordinary()));
  parallel_blocks(texts.ordinary(), 1024, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t> records;
    for (std::size_t text = begin; text < end; ++text) records.push_back(row_of(texts.member(text).record));
    vectors.write(begin, given.read(records));
    task.advance(static_cast<double>(end - begin));
  });
  return vectors;
}

}  // namespace conspect
