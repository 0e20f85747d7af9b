#include "report/masked_study.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "base/corpus.h"
#include "base/parallel.h"
#include "input/questions.h"
#include "summary/tedes/rankings.h"
#include "summary/vec2summ/sampling.h"

namespace conspect {

namespace {

constexpr std::size_t kRowsAtOnce = 4096;

using Words = std::unordered_set<std::string>;

/// Moves an offset from the text as read to the masked one, or back. One inside a mask goes to its start or its end.
std::uint32_t move_offset(std::uint32_t offset, bool is_end, const std::vector<Mask>& masks, bool is_back) {
  Span read;
  Span shown;
  const Span& from = is_back ? shown : read;
  const Span& to = is_back ? read : shown;
  for (const auto& [span, label] : masks) {
    const std::uint32_t begin = shown.end + (span.begin - read.end);
    if (offset <= (is_back ? begin : span.begin)) break;
    shown = {begin, begin + static_cast<std::uint32_t>(label.size())};
    read = span;
    if (offset < from.end) return is_end ? to.end : to.begin;
  }
  return to.end + (offset - from.end);
}

Source move_source(const Source& source, const std::vector<Mask>& masks, bool is_back) {
  return {source.field, move_offset(source.start, false, masks, is_back),
          move_offset(source.end, true, masks, is_back)};
}

/// Adds to `hidden` the words that were masked in the texts.
Corpus mask_corpus(const Corpus& corpus, const Masker& masker, Words& hidden) {
  Corpus copy = corpus;
  copy.name = masker(corpus.name);
  for (std::string& question : copy.questions) question = masker(question);
  for (std::string& condition : copy.conditions) condition = masker(condition);
  copy.table = {};
  const std::size_t width = corpus.table.columns().size();
  for (const std::string& name : corpus.table.columns()) {
    const std::string safe = masker(name);
    copy.table.add_column(safe == name ? name : fmt::format("{} #{}", safe, copy.table.columns().size() + 1));
  }
  std::set<std::size_t> distinct(corpus.compare_columns.begin(), corpus.compare_columns.end());
  for (const auto column : {corpus.id_column, corpus.respondent_column, corpus.question_column}) {
    if (column) distinct.insert(*column);
  }
  for (const std::size_t column : corpus.text_columns) distinct.erase(column);
  std::vector<std::unordered_map<std::string_view, std::size_t>> first_rows(width);
  std::vector<std::vector<Mask>> masks(kRowsAtOnce * width);
  std::vector<std::string> changed(width);
  std::vector<std::string_view> cells(width);
  for (std::size_t row = 0; row < corpus.size(); ++row) {
    if (row % kRowsAtOnce == 0) {
      parallel_blocks(std::min(kRowsAtOnce, corpus.size() - row) * width, 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t at = begin; at < end; ++at)
          masks[at] = masker.find(corpus.table.cell(row + at / width, at % width));
      });
    }
    for (std::size_t column = 0; column < width; ++column) {
      const std::string_view cell = cells[column] = corpus.table.cell(row, column);
      const std::vector<Mask>& own = masks[row % kRowsAtOnce * width + column];
      if (own.empty()) continue;
      changed[column] = with_masks(cell, own);
      if (distinct.contains(column))
        changed[column] += fmt::format(" #{}", first_rows[column].emplace(trim(cell), row + 1).first->second);
      cells[column] = changed[column];
      if (std::ranges::count(corpus.text_columns, column) == 0) continue;
      for (const Mask& mask : own) {
        for (const Span run : find_runs(mask.span.in(cell))) hidden.insert(fold(run.in(mask.span.in(cell))));
      }
    }
    copy.table.add_row(cells);
    if (const std::string id = masker(corpus.ids[row]); id != corpus.ids[row])
      copy.ids[row] = fmt::format("{} #{}", id, row + 1);
  }
  return copy;
}

/// Leaves those of `hidden` that no masked text shows.
void drop_visible(const Corpus& masked, Words& hidden) {
  for (std::size_t row = 0; row < masked.size() && !hidden.empty(); ++row) {
    for (const std::size_t column : masked.text_columns) {
      const std::string_view text = masked.table.cell(row, column);
      for (const Span run : find_runs(text)) hidden.erase(fold(run.in(text)));
    }
  }
}

/// Masks the parts of one analysis.
class AnalysisMasker {
 public:
  AnalysisMasker(const Corpus& original, const Masker& masker, const Words& hidden)
      : original_(original), masker_(masker), hidden_(hidden) {}

  /// Its corpus is already the masked one.
  void apply(Analysis& analysis) {
    masked_ = analysis.corpus.get();
    analysis.question.name = masker_(analysis.question.name);
    analysis.question.value = masker_(analysis.question.value);
    apply_to_each(analysis.method.ignored, analysis.method.watched, analysis.summary, analysis.themes, analysis.areas,
                  analysis.subthemes, analysis.writing, analysis.sampling);
    for (Mention& mention : analysis.mentions) apply(mention.source);
    for (Alert& alert : analysis.alerts) apply_to_each(alert.source, alert.concern);
    if (analysis.news) {
      analysis.news->batch = masker_(analysis.news->batch);
      apply(analysis.news->summary);
    }
  }

 private:
  template <typename... Parts>
  void apply_to_each(Parts&... parts) {
    (apply(parts), ...);
  }

  template <typename Item>
  void apply(std::vector<Item>& items) {
    for (Item& item : items) apply(item);
  }

  template <typename Item>
  void apply(std::optional<Item>& item) {
    if (item) apply(*item);
  }

  template <typename Item>
  void apply(std::shared_ptr<const Item>& shared) {
    if (!shared) return;
    Item own = *shared;
    apply(own);
    shared = std::make_shared<Item>(std::move(own));
  }

  /// Wording that was made from the texts may hold a piece of an address or a name, which no pattern would find.
  void apply(std::string& wording) const {
    wording = masker_(wording);
    std::vector<Mask> pieces;
    for (const Span run : find_runs(wording)) {
      if (hidden_.contains(fold(run.in(wording)))) pieces.push_back({run, "[masked]"});
    }
    wording = with_masks(wording, pieces);
  }

  void apply(Source& source) {
    if (field_ != source.field) masks_ = masker_.find(original_.text(field_.emplace(source.field)));
    source = move_source(source, masks_, false);
  }

  void apply(Sentence& sentence) {
    apply(sentence.sources);
    if (sentence.kind != SentenceKind::quote) return apply(sentence.text);
    sentence.text = masker_(original_.text(as_read(sentence.sources[0], original_, masker_)));
  }

  void apply(Writing& writing) { apply_to_each(writing.lost, writing.selection, writing.phrase_name, writing.dropped); }

  void apply(Sampling& sampling) {
    for (Reconstruction& reconstruction : sampling.reconstructions) apply(reconstruction.text);
  }

  void apply(Rankings& rankings) {
    for (Ranking* ranking : {&rankings.topics, &rankings.terms}) {
      for (Ranking::Entry& entry : ranking->best) apply(entry.name);
    }
    for (Ranking::Entry& entry : rankings.documents.best) {
      if (masker_.find(entry.name).empty()) continue;
      const auto id = std::ranges::find(original_.ids, entry.name);
      entry.name = id == original_.ids.end() ? masker_(entry.name) : masked_->ids[id - original_.ids.begin()];
    }
  }

  void apply(Theme& theme) {
    apply_to_each(theme.name, theme.keywords, theme.description, theme.summary, theme.positive, theme.negative,
                  theme.writing, theme.sampling, theme.rankings);
  }

  const Corpus& original_;
  const Masker& masker_;
  const Words& hidden_;
  const Corpus* masked_ = nullptr;
  /// The cell last looked at, and its masks.
  std::optional<Field> field_;
  std::vector<Mask> masks_;
};

}  // namespace

Study masked(const Study& study) {
  Study copy = study;
  if (!study.output.redact) return copy;
  copy.output.redact = false;
  copy.output.masked_names.clear();
  const Masker masker(study.output);
  Words hidden;
  copy.corpus = std::make_shared<const Corpus>(mask_corpus(*study.corpus, masker, hidden));
  drop_visible(*copy.corpus, hidden);
  for (std::size_t index = 0; index < copy.questions.size(); ++index) {
    Analysis& analysis = copy.questions[index];
    analysis.corpus = corpus_of(analysis.question, copy.corpus);
    AnalysisMasker(*study.questions[index].corpus, masker, hidden).apply(analysis);
  }
  for (Batch& batch : copy.batches) batch.name = masker(batch.name);
  for (std::string& step : copy.history) step = masker(step);
  return copy;
}

Source as_read(const Source& source, const Corpus& original, const Masker& masker) {
  return move_source(source, masker.find(original.text(source.field)), true);
}

}  // namespace conspect
