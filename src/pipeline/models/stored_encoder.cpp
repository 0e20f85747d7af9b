#include "pipeline/models/stored_encoder.h"

#include <fmt/core.h>

#include "base/parallel.h"
#include "conspect/error.h"
#include "embed/caching_encoder.h"
#include "embed/ignoring_encoder.h"
#include "embed/lexical_encoder.h"
#include "embed/npy.h"
#include "embed/server_encoder.h"
#include "pipeline/models/model_choice.h"
#include "text/display.h"

namespace conspect {

namespace {

// A student draws foreign texts towards the corpus, so in unusual words it takes this share of the usual fit.
constexpr float kTrustedFit = 0.7F;

std::shared_ptr<const Encoder> open_server(const Settings& settings, Options options, const Caches& caches,
                                           const Monitor& monitor) {
  if (options.embedding.url.empty())
    throw InputError(
        fmt::format("this project's vectors come from a server's model, {}; name that server with --embed-url",
                    in_quotes(settings.model)));
  if (options.embedding.model.empty()) options.embedding.model = settings.model;
  return std::make_shared<ServerEncoder>(options, caches.replies, Estimate(), monitor);
}

}  // namespace

StoredEncoder::StoredEncoder(const Project& project, std::size_t question, ProjectFile& file, const Options& options,
                             const Caches& caches, const Monitor& monitor)
    : cleaner_(std::make_shared<const Cleaner>(project.fitted[question].conventions)),
      ignored_(project.study.questions[question].method.ignored),
      needs_vectors_(project.fitted[question].model.encoder.name == "vectors"),
      vectors_(options.embedding.vectors) {
  const Settings& settings = project.settings;
  const ThemeModel& model = project.fitted[question].model;
  const std::string& named = options.embedding.model;
  const auto refuse = [&](std::string_view other) {
    throw InputError(fmt::format(
        "this project was made with {}, and vectors of {} cannot be mixed with its own. Use that model, or run afresh",
        needs_vectors_ ? "your own vectors" : "the model " + in_quotes(model.encoder.name), other));
  };
  if (!needs_vectors_ && !vectors_.empty()) refuse("--vectors");
  if (!settings.used_server && !options.embedding.url.empty()) refuse("a server");
  std::optional<TermTable> table = file.read_table(question);
  std::shared_ptr<const Encoder> precise;
  if (table && table->mean.empty()) {
    if (!named.empty() && named != kLexicalModel) refuse(in_quotes(named));
    precise = std::make_shared<LexicalEncoder>(std::move(*table), cleaner_->languages());
  } else if (settings.used_server) {
    precise = open_server(settings, options, caches, monitor);
  } else {
    if (named == kLexicalModel) refuse(in_quotes(named));
    const std::string& name = !named.empty() ? named : !settings.model.empty() ? settings.model : model.encoder.name;
    const std::shared_ptr<const TransformerEncoder> teacher =
        open_transformer(name, settings.thorough, monitor, caches.vectors);
    if (table) student_ = std::make_shared<Student>(teacher, std::move(*table));
    precise = teacher;
  }
  // A folder may have been renamed, but a server's model has only its name.
  const EncoderIdentity identity = precise->identity();
  const bool is_same = identity.revision == model.encoder.revision &&
                       (!settings.used_server || identity.name == model.encoder.name) &&
                       (model.space.mean.empty() || precise->dimensions() == model.space.mean.size());
  if (!needs_vectors_ && !is_same)
    refuse(identity.name == model.encoder.name ? "another version of it" : in_quotes(identity.name));
  encoders_ = with_cache({precise, student_});
}

std::unique_ptr<Texts> StoredEncoder::read(const Corpus& corpus, const Monitor& monitor) const {
  auto texts = std::make_unique<Texts>(corpus, monitor, cleaner_);
  for (const std::string& phrase : ignored_) texts->ignore(phrase);
  return texts;
}

void StoredEncoder::embed(const Texts& texts, std::span<const std::uint32_t> wanted, const Fitted& fitted,
                          VectorFile& vectors, const Monitor& monitor) const {
  const Encoders own = without_ignored_words(encoders(), texts);
  const auto encode = [&](const Encoder& encoder, std::span<const std::uint32_t> chosen, const char* stage) {
    std::vector<std::string_view> views;
    views.reserve(chosen.size());
    for (const std::uint32_t text : chosen) views.push_back(texts[text]);
    Task task(monitor, stage, total_bytes(views));
    for (std::size_t begin = 0, end = 0; begin < views.size(); begin = end) {
      end = block_end(views, begin);
      const Matrix block = encoder.encode(std::span(views).subspan(begin, end - begin), task);
      for (std::size_t row = 0; row < block.rows(); ++row)
        vectors.write(chosen[begin + row], block.view().row_range(row, row + 1));
    }
  };
  encode(*own.quick, wanted, "Embedding");
  if (!student_) return;
  std::vector<char> is_trusted(wanted.size());
  parallel_blocks(wanted.size(), 256, [&](std::size_t begin, std::size_t end) {
    check_cancelled(monitor);
    const Matrix block = vectors.read(wanted.subspan(begin, end - begin));
    for (std::size_t index = begin; index < end; ++index) {
      const Place found = place(fitted.model, block.row(index - begin));
      const bool fits_well = found.fit >= kTrustedFit * fitted.mentions.themes.typical_fit;
      const auto most = fits_well ? Student::Familiarity::kUnusual : Student::Familiarity::kUsual;
      is_trusted[index] = static_cast<char>(found.theme && student_->familiarity(texts[wanted[index]]) <= most);
    }
  });
  std::vector<std::uint32_t> doubtful;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    if (is_trusted[index] == 0) doubtful.push_back(wanted[index]);
  }
  encode(*own.precise, doubtful, "Checking doubtful texts");
}

void StoredEncoder::read_vectors(std::size_t rows, std::span<const std::uint32_t> wanted,
                                 const std::function<std::uint32_t(std::uint32_t)>& row_of, VectorFile& vectors) const {
  if (wanted.empty()) return;
  if (vectors_.empty())
    throw InputError("this project was made with your own vectors; give those of the new records with --vectors");
  const NpyMatrix given(vectors_);
  if (given.rows() != rows || given.columns() != vectors.columns()) {
    throw InputError(fmt::format(
        "--vectors {}: it has {} of {} numbers; give {} of {}, from the model that the project was made with",
        vectors_.string(), counted(given.rows(), "row"), given.columns(), with_commas(rows), vectors.columns()));
  }
  for (const std::uint32_t text : wanted) vectors.write(text, given.read(std::vector{row_of(text)}));
}

}  // namespace conspect
