#include "pipeline/jobs/add.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/themes.h"
#include "base/corpus.h"
#include "base/indices.h"
#include "base/parallel.h"
#include "base/vector_math.h"
#include "conspect/error.h"
#include "embed/ignoring_encoder.h"
#include "input/batch.h"
#include "input/overlap.h"
#include "input/questions.h"
#include "pipeline/mentions/coding.h"
#include "pipeline/mentions/router.h"
#include "pipeline/project/refresh.h"
#include "pipeline/question/description.h"
#include "pipeline/question/mapping.h"
#include "pipeline/question/question_run.h"
#include "pipeline/question/records.h"
#include "pipeline/question/side_themes.h"
#include "pipeline/question/summarizers.h"
#include "report/workbook.h"
#include "text/display.h"
#include "themes/consensus.h"
#include "themes/niches.h"
#include "themes/novelty.h"

namespace conspect {

namespace {

// A new theme this close to an old one joins its area.
constexpr float kSameArea = 0.4F;
constexpr std::size_t kNewsWordsEach = 30;
constexpr std::size_t kMostNewsGroups = 8;

/// Takes one question's new records in.
class Intake {
 public:
  explicit Intake(Workbench& bench)
      : bench_(bench),
        analysis_(bench.analysis),
        fitted_(bench.fitted),
        texts_(bench.texts()),
        first_(static_cast<std::uint32_t>(analysis_.placements.size())),
        by_text_(texts_.size()) {
    for (std::uint32_t record = first_; record-- > 0;) {
      if (const auto text = texts_.text_of(record)) by_text_[*text] = analysis_.placements[record];
    }
    for (const auto& [hash, record] : fitted_.corrected) {
      const auto text = bench.units() ? std::nullopt : texts_.text_of(record);
      if (text) by_text_[*text] = analysis_.placements[record];
    }
    for (std::uint32_t text = 0; text < texts_.ordinary(); ++text) (by_text_[text] ? earlier_ : fresh_).push_back(text);
  }

  void run(BatchKind kind) {
    for (std::vector<Theme>* level : {&analysis_.themes, &analysis_.areas}) {
      for (Theme& theme : *level) theme.is_new = false;
    }
    const std::size_t rows = fitted_.model.themes();
    const VectorFile& vectors = bench_.vectors().vectors;
    const std::uint64_t seed = analysis_.method.seed;
    std::vector<std::uint32_t> far;
    if (kind == BatchKind::kLater)
      far = add_new_subjects(fitted_.model, vectors, earlier_, fresh_, seed, bench_.monitor);
    if (kind == BatchKind::kMisfits) add_missed_subjects(fitted_.model, vectors, fresh_, seed, bench_.monitor);
    for (std::size_t row = rows; row < fitted_.model.themes(); ++row) add_found_theme(row, rows);
    if (texts_.ordinary() < texts_.size() && !by_text_.back() && fitted_.theme_of_nothing.empty())
      fitted_.theme_of_nothing =
          analysis_.themes[add_theme({.name = kNothingName, .is_new = true}, nullptr, analysis_, fitted_)].id;
    take_records(/*seeks_subjects=*/kind == BatchKind::kLater);
    analysis_.map = map_texts(texts_, vectors, fitted_.model.space, seed, bench_.monitor);
    refresh(bench_, touched_);
    analysis_.news = {.summary = tell_news(far)};
  }

 private:
  void add_found_theme(std::size_t row, std::size_t old_rows) {
    const ThemeModel& model = fitted_.model;
    std::vector<float> cosines(old_rows);
    dot_each(model.centroids.view().row_range(0, old_rows), model.centroids.row(row), cosines);
    const auto nearest = std::ranges::max(cosines) >= kSameArea
                             ? find_id(analysis_.themes, fitted_.theme_of_row[best_index(cosines)])
                             : std::nullopt;
    const Theme made{
        .stability = model.stability[row], .is_weak = model.stability[row] < kLeastStability, .is_new = true};
    const std::uint32_t index = add_theme(made, nearest ? &analysis_.themes[*nearest] : nullptr, analysis_, fitted_);
    fitted_.theme_of_row.push_back(analysis_.themes[index].id);
    touched_.redrawn.insert(analysis_.themes[index].id);
    analysis_.has_clear_themes = true;
  }

  void take_records(bool seeks_subjects) {
    const Material& material = bench_.material();
    const Encoders grouping = without_ignored_words(material.encoders, texts_);
    std::vector<std::string> side_themes;
    if (seeks_subjects && !bench_.units() && analysis_.method.model != "vectors")
      side_themes = open_side_themes(material, grouping, fresh_, {}, analysis_, fitted_);
    for (std::vector<Theme>* level : {&analysis_.themes, &analysis_.areas}) {
      for (Theme& theme : *level) theme.is_new = theme.is_new || theme.name.empty();
    }
    place_records();
    find_mentions(material, grouping, fitted_, first_, analysis_);
    describe_side_themes(material, side_themes, words_or(bench_.settings.words, kThemeSummaryWords), analysis_,
                         fitted_);
  }

  void place_records() {
    const Router router(fitted_, analysis_);
    parallel_blocks(fresh_.size(), 256, [&](std::size_t begin, std::size_t end) {
      check_cancelled(bench_.monitor);
      const Matrix block = bench_.vectors().vectors.read(std::span(fresh_).subspan(begin, end - begin));
      for (std::size_t index = begin; index < end; ++index)
        by_text_[fresh_[index]] = router.place(block.row(index - begin));
    });
    const std::vector<Placement> statuses = unplaced_records(texts_);
    for (std::uint32_t record = first_; record < statuses.size(); ++record) {
      const auto text = texts_.text_of(record);
      const Placement& placement =
          analysis_.placements.emplace_back(text ? by_text_[*text].value_or(router.place_nothing()) : statuses[record]);
      if (placement.status == Status::placed) touched_.grown.insert(analysis_.themes[placement.theme].id);
      if (placement.subtheme) touched_.grown.insert(analysis_.subthemes[*placement.subtheme].id);
    }
  }

  /// From the new themes, and then from the texts that are unlike any earlier one.
  Summary tell_news(const std::vector<std::uint32_t>& far) const {
    std::vector<std::vector<Member>> groups;
    std::vector<std::vector<Member>> members = bench_.members(Level::theme);
    for (std::size_t theme = 0; theme < members.size() && groups.size() < kMostNewsGroups; ++theme) {
      if (analysis_.themes[theme].is_new) groups.push_back(std::move(members[theme]));
    }
    std::vector<Member>& strays = groups.emplace_back();
    for (const std::uint32_t text : far) {
      const Placement& placement = analysis_.placements[texts_.member(text).record];
      const bool is_told = placement.status == Status::placed && analysis_.themes[placement.theme].is_new;
      if (!is_told && placement.status <= Status::unplaced) strays.push_back(texts_.member(text));
    }
    const std::size_t words = words_or(bench_.settings.words, kWholeSummaryWords);
    Summary news;
    std::size_t left = words;
    std::vector<Digest> digests =
        quote_groups(bench_, groups, std::min(words, std::max(kNewsWordsEach, words / groups.size())));
    for (const Theme& theme : analysis_.themes) {
      if (theme.is_new && theme.size == 0) digests.insert(digests.end() - 1, {.summary = theme.summary});
    }
    for (Digest& digest : digests) {
      for (Sentence& sentence :
           std::span(digest.summary).first(std::min(digest.summary.size(), groups.size() > 2 ? 1 : SIZE_MAX))) {
        if (count_words(sentence.text) > left) continue;
        left -= count_words(sentence.text);
        news.push_back(std::move(sentence));
      }
    }
    return news;
  }

  Workbench& bench_;
  Analysis& analysis_;
  Fitted& fitted_;
  const Texts& texts_;
  std::uint32_t first_;
  /// By text: its place, once it has one.
  std::vector<std::optional<Placement>> by_text_;
  /// The ordinary texts that the project had, and the others.
  std::vector<std::uint32_t> earlier_;
  std::vector<std::uint32_t> fresh_;
  Touched touched_;
};

/// Vectors, and perhaps an encoder's table, that wait for the step that they belong to.
struct Unsaved {
  std::size_t question;
  TextVectors vectors;
  std::vector<bool> wanted;
  std::optional<TermTable> table;
};

/// For a question that is new, or had no text to draw a theme from.
Unsaved analyse_afresh(OpenProject& open, std::size_t index, const Question& question) {
  Project& project = open.project;
  const Settings& settings = project.settings;
  if (project.study.questions[0].method.model == "vectors")
    throw InputError(
        fmt::format("the question {} has no themes yet, and a batch with --vectors cannot give it any; run afresh on "
                    "all the records",
                    in_quotes(question.name)));
  Options options = open.options;
  if (options.embedding.model.empty()) options.embedding.model = settings.model;
  options.embedding.thorough = settings.thorough;
  options.summary.words = settings.words;
  options.watch = settings.watch;
  options.place_all = settings.place_all;
  options.ignore = settings.ignore;
  options.keep_brands = settings.keep_brands;
  options.unit = settings.unit;
  options.seed = project.study.questions[0].method.seed;
  Outcome outcome = analyse_question(question, project.study.corpus, options, nullptr, open.caches(), open.monitor);
  for (Theme& theme : outcome.analysis.themes) theme.is_new = true;
  outcome.analysis.news = {.summary = outcome.analysis.summary};
  project.study.questions.resize(std::max(project.fitted.size(), index + 1));
  project.fitted.resize(project.study.questions.size());
  project.study.questions[index] = std::move(outcome.analysis);
  project.fitted[index] = std::move(outcome.fitted);
  return {index, std::move(outcome.vectors), {}, std::move(outcome.table)};
}

}  // namespace

Addition add(const std::filesystem::path& folder, const InputOptions& input, bool append, const Options& options,
             const Monitor& monitor) {
  return add(folder, input, BatchKind::kLater, append, options, monitor);
}

Addition add(const std::filesystem::path& folder, const InputOptions& input, BatchKind kind, bool append,
             const Options& options, const Monitor& monitor) {
  const ThreadLimit limit(options.threads);
  OpenProject open(folder, /*to_change=*/true, options, monitor);
  Study& study = open.project.study;
  const Corpus batch = read_batch_like(*study.corpus, input, monitor);
  const std::vector<std::uint32_t> records =
      append ? indices(batch.size()) : find_new_records(*study.corpus, batch, monitor);
  if (records.empty()) return {std::move(study), 0, batch.size()};
  std::vector<std::optional<std::uint32_t>> vector_rows(batch.size());
  for (std::size_t index = 0; index < records.size(); ++index)
    vector_rows[records[index]] = study.corpus->size() + index;
  study.corpus = std::make_shared<const Corpus>(append_records(*study.corpus, batch, records));
  study.batches.push_back({batch.name, records.size()});
  if (study.output.xlsx) check_fits_workbook(*study.corpus);

  std::vector<Question> questions;
  for (const Analysis& analysis : study.questions) questions.push_back(analysis.question);
  questions = find_questions(*study.corpus, std::move(questions));
  std::vector<Unsaved> unsaved;
  for (std::size_t index = 0; index < questions.size(); ++index) {
    const bool is_known = index < study.questions.size();
    const auto first = static_cast<std::uint32_t>(is_known ? study.questions[index].placements.size() : 0);
    if (!is_known || open.project.fitted[index].model.themes() == 0) {
      unsaved.push_back(analyse_afresh(open, index, questions[index]));
    } else {
      study.questions[index].corpus = corpus_of(questions[index], study.corpus);
      study.questions[index].question = questions[index];
      Workbench bench(open, index, vector_rows);
      Intake(bench).run(kind);
      bench.close();
      unsaved.push_back({index, bench.take_vectors(), bench.is_unstored()});
    }
    std::optional<News>& news = study.questions[index].news;
    news = {batch.name, first, news.value_or(News()).summary};
  }
  open.save(fmt::format("Added {} from {}", counted(records.size(), "record"), batch.name), [&] {
    for (const Unsaved& each : unsaved) {
      open.file.write_vectors(each.question, each.vectors, each.wanted, monitor);
      if (each.table) open.file.write_table(each.question, *each.table);
    }
  });
  return {std::move(study), records.size(), batch.size() - records.size()};
}

}  // namespace conspect
