#include <algorithm>
#include <unordered_map>

#include "base/parallel.h"
#include "conspect/error.h"
#include "conspect/project.h"
#include "input/batch.h"
#include "input/questions.h"
#include "input/stream.h"
#include "pipeline/output_folder.h"
#include "pipeline/question_run.h"
#include "pipeline/router.h"
#include "pipeline/stored_encoder.h"
#include "pipeline/units.h"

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
  void assign(Analysis& analysis, std::size_t records, const Monitor& monitor) const {
    for (const Theme& theme : analysis_.themes) analysis.themes.push_back({.id = theme.id, .name = theme.name});
    const std::unique_ptr<Texts> texts =
        encoder_ ? encoder_->read(*analysis.corpus, monitor) : std::make_unique<Texts>(*analysis.corpus);
    std::vector<Placement> placements = unplaced_records(*texts);
    const std::vector<std::uint64_t> hashes = hash_records(*texts);
    const auto is_new = [&](std::uint32_t record) { return !known_.contains(hashes[record]); };
    if (encoder_ && analysis_.method.unit == Unit::sentence) {
      std::vector<Source> clauses = find_clauses(*texts, 0, monitor);
      std::erase_if(clauses, [&](const Source& clause) { return !is_new(clause.field.record); });
      const Units units(analysis.corpus, std::move(clauses));
      Analysis own{.themes = analysis.themes};
      own.placements = place(
          *encoder_->read(*units.corpus(), monitor), *encoder_, [](std::uint32_t) { return true; }, {}, 0, monitor);
      placements = units.gather(std::move(own), std::move(placements)).placements;
    } else if (encoder_) {
      placements = place(*texts, *encoder_, is_new, analysis.question, records, monitor);
    }
    for (std::uint32_t record = 0; record < placements.size(); ++record) {
      if (!is_new(record)) placements[record] = known_.at(hashes[record]);
      placements[record].subtheme.reset();
    }
    analysis.placements = std::move(placements);
  }

 private:
  std::vector<Placement> place(const Texts& texts, const StoredEncoder& encoder,
                               const std::function<bool(std::uint32_t)>& is_new, const Question& question,
                               std::size_t records, const Monitor& monitor) const {
    std::vector<std::uint32_t> wanted;
    for (std::uint32_t text = 0; text < texts.ordinary() && fitted_.model.themes() > 0; ++text) {
      if (is_new(texts.member(text).record)) wanted.push_back(text);
    }
    VectorFile vectors(texts.ordinary(), fitted_.model.space.mean.size());
    if (encoder.needs_vectors()) {
      encoder.read_vectors(
          records, wanted, [&](std::uint32_t text) { return question.in_whole(texts.member(text).record); }, vectors);
    } else {
      encoder.embed(texts, wanted, fitted_, vectors, monitor);
    }
    std::vector<Placement> by_text(texts.ordinary());
    by_text.resize(texts.size(), router_.place_nothing());
    parallel_for(wanted.size(), [&](std::size_t index) {
      Placement& placement = by_text[wanted[index]] =
          router_.place(vectors.read(wanted[index], wanted[index] + 1).row(0));
      placement.subtheme.reset();
    });
    std::vector<Placement> placements = unplaced_records(texts);
    for (std::size_t record = 0; record < placements.size(); ++record) {
      if (const auto text = texts.text_of(record)) placements[record] = by_text[*text];
    }
    return placements;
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

Study Assigner::assign(Corpus corpus, const Monitor& monitor) const {
  const ThreadLimit limit(state_->threads);
  const Study& known = state_->project.study;
  const Corpus& like = *known.corpus;
  if (corpus.text_columns.size() != like.text_columns.size() ||
      corpus.question_column.has_value() != like.question_column.has_value())
    throw InputError("the texts to assign need the project's text columns, and its question column if it has one");
  corpus.joins_texts = like.joins_texts;
  std::vector<Question> questions;
  for (const Analysis& analysis : known.questions) {
    const Question& theirs = analysis.question;
    Question& own = questions.emplace_back(Question{theirs.id, theirs.name, theirs.value});
    for (const std::size_t column : theirs.columns)
      own.columns.push_back(
          corpus.text_columns[std::ranges::find(like.text_columns, column) - like.text_columns.begin()]);
  }
  Study study{.corpus = std::make_shared<const Corpus>(std::move(corpus)), .output = known.output};
  for (const Question& question : find_questions(*study.corpus, std::move(questions))) {
    const std::size_t index = study.questions.size();
    Analysis& analysis = study.questions.emplace_back(Analysis{corpus_of(question, study.corpus), question});
    if (index < state_->questions.size()) {
      state_->questions[index]->assign(analysis, study.corpus->size(), monitor);
    } else {
      analysis.placements = unplaced_records(Texts(*analysis.corpus));
    }
  }
  return study;
}

void Assigner::assign(const InputOptions& input, const std::function<void(const Study&)>& take,
                      const Monitor& monitor) const {
  const Corpus& like = *state_->project.study.corpus;
  // The rows of a file of vectors are counted against all the records.
  if (input.paths.size() != 1 || input.paths[0] != "-" || state_->has_vectors)
    return take(assign(read_texts_like(like, input, monitor), monitor));
  read_stream(like, input, monitor, [&](Corpus corpus) { take(assign(std::move(corpus), without_progress(monitor))); });
}

}  // namespace conspect
