#include <algorithm>
#include <unordered_map>

#include "analysis/themes.h"
#include "base/corpus.h"
#include "base/parallel.h"
#include "conspect/error.h"
#include "conspect/project.h"
#include "embed/ignoring_encoder.h"
#include "input/batch.h"
#include "input/questions.h"
#include "input/stream.h"
#include "pipeline/mentions/coding.h"
#include "pipeline/mentions/router.h"
#include "pipeline/models/servers.h"
#include "pipeline/models/stored_encoder.h"
#include "pipeline/project/output_folder.h"
#include "pipeline/question/records.h"
#include "pipeline/question/units.h"

namespace conspect {

namespace {

/// What it takes to place the texts of one question.
class QuestionAssigner {
 public:
  QuestionAssigner(const Project& project, std::size_t question, ProjectFile& file, const Options& options,
                   const Caches& caches, const Monitor& monitor)
      : fitted_(project.fitted[question]),
        analysis_(project.study.questions[question]),
        router_(fitted_, analysis_),
        known_(known_places(fitted_, analysis_)) {
    if (!fitted_.model.encoder.name.empty()) encoder_.emplace(project, question, file, options, caches, monitor);
  }

  /// Fills in the themes and placements of an analysis that has its corpus, which is a part of so many `records`.
  void assign(Analysis& analysis, std::size_t records, bool with_mentions, const Monitor& monitor) const {
    for (const auto level : {&Analysis::themes, &Analysis::areas, &Analysis::subthemes})
      analysis.*level = names_alone(analysis_.*level);
    analysis.method = analysis_.method;
    const std::unique_ptr<Texts> texts =
        encoder_ ? encoder_->read(*analysis.corpus, monitor) : std::make_unique<Texts>(*analysis.corpus);
    const std::vector<std::uint64_t> hashes = hash_records(*texts);
    const auto recall = [&](std::uint32_t record) {
      const auto known = known_.find(hashes[record]);
      return known == known_.end() ? std::nullopt : std::optional(known->second);
    };
    if (!encoder_) {
      analysis.placements = unplaced_records(*texts);
    } else if (analysis_.method.unit == Unit::sentence) {
      std::vector<Source> clauses = find_clauses(*texts, 0, monitor);
      std::erase_if(clauses, [&](const Source& clause) { return !with_mentions && recall(clause.field.record); });
      const Units units(analysis.corpus, std::move(clauses));
      analysis.corpus = units.corpus();
      const auto forget = [](std::uint32_t) { return std::optional<Placement>(); };
      place(*encoder_->read(*units.corpus(), monitor), *encoder_, forget, 0, with_mentions, monitor, analysis);
      analysis = units.gather(std::move(analysis), unplaced_records(*texts));
    } else {
      place(*texts, *encoder_, recall, records, with_mentions, monitor, analysis);
    }
    for (std::uint32_t record = 0; record < analysis.placements.size(); ++record)
      analysis.placements[record] = recall(record).value_or(analysis.placements[record]);
  }

 private:
  /// `recall` gives a record's place if the project has its text.
  void place(const Texts& texts, const StoredEncoder& encoder,
             const std::function<std::optional<Placement>(std::uint32_t)>& recall, std::size_t records,
             bool with_mentions, const Monitor& monitor, Analysis& analysis) const {
    std::vector<std::uint32_t> wanted;
    for (std::uint32_t text = 0; text < texts.ordinary() && fitted_.model.themes() > 0; ++text) {
      if (with_mentions || !recall(texts.member(text).record)) wanted.push_back(text);
    }
    VectorFile vectors(texts.ordinary(), fitted_.model.space.mean.size());
    if (encoder.needs_vectors()) {
      const auto row_of = [&](std::uint32_t text) { return analysis.question.in_whole(texts.member(text).record); };
      encoder.read_vectors(records, wanted, row_of, vectors);
    } else {
      encoder.embed(texts, wanted, fitted_, vectors, monitor);
    }
    std::vector<Placement> by_text(texts.ordinary());
    by_text.resize(texts.size(), router_.place_nothing());
    parallel_for(wanted.size(), [&](std::size_t index) {
      by_text[wanted[index]] = router_.place(vectors.read(wanted[index], wanted[index] + 1).row(0));
    });
    analysis.placements = unplaced_records(texts);
    for (std::uint32_t record = 0; record < analysis.placements.size(); ++record) {
      if (const auto text = texts.text_of(record))
        analysis.placements[record] = recall(record).value_or(by_text[*text]);
    }
    if (!with_mentions) return;
    const bool has_own_vectors = !encoder.needs_vectors() && !wanted.empty();
    const Material material{texts, encoder.encoders(), has_own_vectors ? &vectors : nullptr, nullptr, monitor};
    find_mentions(material, without_ignored_words(material.encoders, texts), fitted_, 0, analysis);
  }

  const Fitted& fitted_;
  const Analysis& analysis_;
  Router router_;
  std::unordered_map<std::uint64_t, Placement> known_;
  /// Nothing for a question that had no text.
  std::optional<StoredEncoder> encoder_;
};

}  // namespace

struct Assigner::State {
  State(ProjectFile file, const Options& options, const Monitor& monitor)
      : threads(options.threads),
        has_vectors(!options.embedding.vectors.empty()),
        project(file.read(monitor)),
        servers(*project.study.corpus, options, {}, monitor) {
    for (std::size_t question = 0; question < project.fitted.size(); ++question)
      questions.push_back(std::make_unique<QuestionAssigner>(project, question, file, options,
                                                             Caches{servers.replies.cache()}, monitor));
  }

  Study assign(Corpus corpus, bool with_mentions, const Monitor& monitor) const;

  std::size_t threads;
  bool has_vectors;
  Project project;
  Servers servers;
  std::vector<std::unique_ptr<QuestionAssigner>> questions;
};

Assigner::Assigner(const std::filesystem::path& folder, const Options& options, const Monitor& monitor) {
  const ThreadLimit limit(options.threads);
  state_ = std::make_unique<State>(ProjectFile(database_in(folder), ProjectFile::Access::kRead), options, monitor);
}

Assigner::~Assigner() = default;

Study Assigner::State::assign(Corpus corpus, bool with_mentions, const Monitor& monitor) const {
  const ThreadLimit limit(threads);
  const Study& known = project.study;
  const Corpus& like = *known.corpus;
  corpus.joins_texts = like.joins_texts;
  std::vector<Question> asked;
  for (const Analysis& analysis : known.questions) {
    const Question& theirs = analysis.question;
    Question& own = asked.emplace_back(Question{theirs.id, theirs.name, theirs.value});
    for (const std::size_t column : theirs.columns)
      own.columns.push_back(
          corpus.text_columns[std::ranges::find(like.text_columns, column) - like.text_columns.begin()]);
  }
  Study study{.corpus = std::make_shared<const Corpus>(std::move(corpus)), .output = known.output};
  for (const Question& question : find_questions(*study.corpus, std::move(asked))) {
    const std::size_t index = study.questions.size();
    Analysis& analysis = study.questions.emplace_back(Analysis{corpus_of(question, study.corpus), question});
    if (index < questions.size()) {
      questions[index]->assign(analysis, study.corpus->size(), with_mentions, monitor);
    } else {
      analysis.placements = unplaced_records(Texts(*analysis.corpus));
    }
  }
  return study;
}

Study Assigner::code(const InputOptions& input, const Monitor& monitor) const {
  const ThreadLimit limit(state_->threads);
  return state_->assign(read_texts_like(*state_->project.study.corpus, input, monitor), /*with_mentions=*/true,
                        monitor);
}

void Assigner::assign(const InputOptions& input, const std::function<void(const Study&)>& take,
                      const Monitor& monitor) const {
  const ThreadLimit limit(state_->threads);
  const Corpus& like = *state_->project.study.corpus;
  // The rows of a file of vectors are counted against all the records.
  if (input.paths.size() != 1 || input.paths[0] != "-" || state_->has_vectors)
    return take(state_->assign(read_texts_like(like, input, monitor), /*with_mentions=*/false, monitor));
  read_stream(like, input, monitor, [&](Corpus corpus) {
    take(state_->assign(std::move(corpus), /*with_mentions=*/false, without_progress(monitor)));
  });
}

}  // namespace conspect
