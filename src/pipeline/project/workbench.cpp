#include "pipeline/project/workbench.h"

#include <algorithm>
#include <unordered_map>

#include "embed/ignoring_encoder.h"
#include "pipeline/question/grouping.h"
#include "pipeline/question/records.h"

namespace conspect {

namespace {

/// A record that an edit set aside keeps no mentions. Another edit may bring it back, and needs its clauses.
void restore_clauses(const Texts& texts, Analysis& analysis, const Monitor& monitor) {
  const std::vector<Placement>& placements = analysis.placements;
  const std::uint32_t first = std::ranges::find(placements, Status::dismissed, &Placement::status) - placements.begin();
  if (first == placements.size()) return;
  for (const Source& clause : find_clauses(texts, first, monitor)) {
    const std::uint32_t record = clause.field.record;
    if (record < placements.size() && placements[record].status == Status::dismissed)
      analysis.mentions.push_back({clause});
  }
  std::ranges::stable_sort(analysis.mentions, {}, [](const Mention& mention) { return mention.source.field.record; });
}

}  // namespace

Workbench::Workbench(OpenProject& open, std::size_t question, std::span<const std::optional<std::uint32_t>> vector_rows)
    : fitted(open.project.fitted[question]),
      settings(open.project.settings),
      monitor(open.monitor),
      home_(open.project.study.questions[question]),
      encoder_(open.project, question, open.file, open.options, open.caches(), open.monitor),
      texts_(encoder_.read(*home_.corpus, open.monitor)) {
  const auto placed = static_cast<std::uint32_t>(home_.placements.size());
  const std::vector<std::uint64_t> hashes = hash_records(*texts_);
  fitted.text_hashes.insert(fitted.text_hashes.end(), hashes.begin() + placed, hashes.end());
  if (home_.method.unit == Unit::sentence) {
    statuses_ = unplaced_records(*texts_);
    std::ranges::copy(home_.placements, statuses_.begin());
    analysis = home_;
    restore_clauses(*texts_, analysis, monitor);
    std::vector<Source> origins;
    for (const Mention& mention : analysis.mentions) origins.push_back(mention.source);
    std::ranges::copy(find_clauses(*texts_, placed, monitor), std::back_inserter(origins));
    const Units& units = units_.emplace(home_.corpus, std::move(origins));
    texts_ = encoder_.read(*units.corpus(), monitor);
    analysis = units.scatter(std::move(analysis));
    for (std::size_t unit = 0; unit < analysis.placements.size(); ++unit) {
      if (statuses_[units.origins()[unit].field.record].status == Status::dismissed)
        analysis.placements[unit] = {Status::dismissed};
    }
  } else {
    analysis = home_;
  }
  load_vectors(open, question, vector_rows);
  if (encoder_.needs_vectors())
    encoded_ = encode_to_file(*without_ignored_words(encoder_.encoders(), *texts_).quick,
                              texts_->all().first(texts_->ordinary()), monitor);
  const VectorFile& encoded = encoded_ ? *encoded_ : vectors_.vectors;
  material_.emplace(
      Material{*texts_, encoder_.encoders(), &encoded, &background_.emplace(*texts_, encoded, monitor), monitor});
}

void Workbench::load_vectors(OpenProject& open, std::size_t question,
                             std::span<const std::optional<std::uint32_t>> vector_rows) {
  const std::size_t width =
      encoder_.needs_vectors() ? fitted.model.space.mean.size() : encoder_.encoders().quick->dimensions();
  vectors_ = {hash_texts(*texts_), VectorFile(texts_->ordinary(), width)};
  // Another version may have cleaned a text otherwise, and the user's own vectors cannot be made again.
  for (std::uint32_t record = 0; record < home_.placements.size() && encoder_.needs_vectors() && !units_; ++record) {
    const auto text = texts_->text_of(record);
    if (text && *text < texts_->ordinary() && fitted.text_hashes[record] != 0)
      vectors_.hashes[*text] = fitted.text_hashes[record];
  }
  is_unstored_ = open.file.read_vectors(question, vectors_);
  is_unstored_.flip();
  std::vector<std::uint32_t> wanted;
  for (std::uint32_t text = 0; text < is_unstored_.size(); ++text) {
    if (is_unstored_[text]) wanted.push_back(text);
  }
  if (!encoder_.needs_vectors()) return encoder_.embed(*texts_, wanted, fitted, vectors_.vectors, monitor);
  std::unordered_map<std::uint32_t, std::uint32_t> rows;
  for (std::uint32_t row = 0; row < vector_rows.size(); ++row) {
    if (const auto record = vector_rows[row]) rows.emplace(*record, row);
  }
  const auto row_of = [&](std::uint32_t text) { return rows[analysis.question.in_whole(texts_->member(text).record)]; };
  encoder_.read_vectors(vector_rows.size(), wanted, row_of, vectors_.vectors);
}

void Workbench::close() {
  // Its verdicts are on the clusters and summaries of the run.
  analysis.d2cs.reset();
  home_ = units_ ? units_->gather(std::move(analysis), std::move(statuses_)) : std::move(analysis);
}

std::vector<float> Workbench::vector_of(std::uint32_t record) const {
  const auto text = texts_->text_of(record);
  if (!text || *text >= texts_->ordinary()) return {};
  const Matrix vector = vectors_.vectors.read(*text, *text + 1);
  return {vector.row(0).begin(), vector.row(0).end()};
}

std::vector<std::vector<Member>> Workbench::members(Level level) const {
  std::vector<std::vector<std::uint32_t>> records(level == Level::theme ? analysis.themes.size()
                                                                        : analysis.subthemes.size());
  for (std::uint32_t record = 0; record < analysis.placements.size(); ++record) {
    const Placement& placement = analysis.placements[record];
    const auto group = level == Level::theme ? placement.theme : placement.subtheme;
    if (placement.status == Status::placed && group) records[*group].push_back(record);
  }
  std::vector<std::vector<Member>> groups;
  groups.reserve(records.size());
  for (const std::vector<std::uint32_t>& own : records) groups.push_back(members_of(*texts_, own));
  return groups;
}

std::vector<Source> Workbench::hidden() const {
  std::vector<Source> sources;
  for (const Source& source : fitted.hidden) {
    if (const auto own = units_ ? units_->to_unit(source) : source) sources.push_back(*own);
    if (!units_) continue;
    for (auto [unit, end] = units_->units_of(source.field.record); unit < end; ++unit)
      sources.push_back(locate(*units_->corpus(), unit, {0, UINT32_MAX}));
  }
  return sources;
}

std::set<std::uint32_t> Workbench::hidden_texts() const {
  std::set<std::uint32_t> hidden_ones;
  for (const Source& source : hidden()) {
    if (const auto text = texts_->text_of(source.field.record)) hidden_ones.insert(*text);
  }
  return hidden_ones;
}

}  // namespace conspect
