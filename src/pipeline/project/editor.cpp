#include "pipeline/project/editor.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/labels.h"
#include "analysis/themes.h"
#include "base/corpus.h"
#include "base/indices.h"
#include "base/vector_math.h"
#include "conspect/error.h"
#include "text/display.h"
#include "themes/consensus.h"
#include "themes/subthemes.h"

namespace conspect {

namespace {

// From so many texts, a theme that the user made takes new ones that are as close as nearly all of its own.
constexpr std::size_t kFewestToLearn = 3;
constexpr std::size_t kMostToLearn = 2000;
constexpr float kLeastLearntFit = 0.45F;

void forget(std::uint32_t theme, std::span<Mention> mentions) {
  for (Mention& mention : mentions) {
    if (mention.theme == theme) mention = {mention.source, {}, {}, mention.tone};
  }
}

}  // namespace

Editor::Editor(OpenProject& open, std::size_t question)
    : before_(open.project.study.questions[question]), bench_(open, question), analysis_(bench_.analysis) {}

std::uint32_t Editor::index_of(const std::string& id) const {
  if (const auto index = find_id(analysis_.themes, id)) return *index;
  throw InputError(fmt::format("{} is no theme of the question {}", in_quotes(id), in_quotes(analysis_.question.name)));
}

std::span<Mention> Editor::mentions_of(std::uint32_t unit) {
  const auto record_of = [](const Mention& mention) { return mention.source.field.record; };
  return {std::ranges::lower_bound(analysis_.mentions, unit, {}, record_of),
          std::ranges::upper_bound(analysis_.mentions, unit, {}, record_of)};
}

std::string Editor::create(std::string name) {
  router_.reset();
  const std::uint32_t index = add_theme({.name = std::move(name), .is_given = true}, nullptr, analysis_, bench_.fitted);
  touched_.redrawn.insert(analysis_.themes[index].id);
  return analysis_.themes[index].id;
}

void Editor::place(std::uint32_t unit, std::optional<std::uint32_t> theme, Status otherwise) {
  Placement& placement = analysis_.placements[unit];
  const Placement former = placement;
  if (former.status == Status::placed) {
    touched_.changed.insert(analysis_.themes[former.theme].id);
    ++departures_[analysis_.themes[former.theme].id][theme ? analysis_.themes[*theme].id : ""];
  }
  if (placement.subtheme) touched_.changed.insert(analysis_.subthemes[*placement.subtheme].id);
  placement = {otherwise};
  if (theme) {
    const Router& router = router_ ? *router_ : router_.emplace(bench_.fitted, analysis_);
    // The user is sure of it.
    placement = {Status::placed, *theme, 1, router.subtheme_in(*theme, bench_.vector_of(unit))};
    touched_.grown.insert(analysis_.themes[*theme].id);
    if (placement.subtheme) touched_.grown.insert(analysis_.subthemes[*placement.subtheme].id);
  }
  for (Mention& mention : mentions_of(unit)) {
    const bool was_main = former.status == Status::placed ? mention.theme == former.theme : !mention.theme;
    if (was_main || mention.theme == theme)
      std::tie(mention.theme, mention.subtheme) = std::pair(theme, placement.subtheme);
  }
}

void Editor::move(std::uint32_t record, const std::string& to) {
  const auto theme = to.empty() || to == kDismissed ? std::nullopt : std::optional(index_of(to));
  const Placement& main = before_.placements[record];
  const auto [first, end] = bench_.units() ? bench_.units()->units_of(record) : std::pair(record, record + 1);
  if (first == end || main.status == Status::blank || main.status == Status::left_out) {
    throw InputError(fmt::format("record {} is set aside ({}), and cannot be moved",
                                 in_quotes(before_.corpus->ids[record]), name_of(main.status)));
  }
  if (bench_.fitted.text_hashes[record] != 0) bench_.fitted.corrected[bench_.fitted.text_hashes[record]] = record;
  for (std::uint32_t unit = first; unit < end; ++unit) {
    const Placement& own = analysis_.placements[unit];
    if (theme && (own.status != main.status || own.theme != main.theme)) continue;
    if (!theme) {
      for (Mention& mention : mentions_of(unit)) mention = {mention.source, {}, {}, mention.tone};
    }
    place(unit, theme, to.empty() ? Status::unplaced : Status::dismissed);
    if (theme) set_mention(record, to, true);
  }
}

void Editor::set_mention(std::uint32_t record, const std::string& theme, bool is_mentioned) {
  const std::uint32_t index = index_of(theme);
  if (const std::optional<Units>& units = bench_.units()) {
    auto [unit, end] = units->units_of(record);
    const auto is_there = [&](std::uint32_t each) {
      return analysis_.placements[each].status == Status::placed && analysis_.placements[each].theme == index;
    };
    bool has_it = false;
    for (; unit < end; ++unit) {
      has_it = has_it || is_there(unit);
      if (is_there(unit) && !is_mentioned) place(unit, std::nullopt, Status::unplaced);
    }
    if (has_it || !is_mentioned) return;
    throw InputError(fmt::format(
        "record {}: this project's themes are of sentences, and a 1 does not say which; change the main theme instead",
        in_quotes(before_.corpus->ids[record])));
  }
  const std::span<Mention> own = mentions_of(record);
  if (!is_mentioned) {
    forget(index, own);
  } else if (std::ranges::count(own, index, &Mention::theme) == 0) {
    // Nothing says which part is meant, so it is the whole text.
    const Placement& main = analysis_.placements[record];
    const Mention whole{locate(*analysis_.corpus, record, {0, UINT32_MAX}), index,
                        main.theme == index ? main.subtheme : std::nullopt};
    analysis_.mentions.insert(analysis_.mentions.begin() + (own.data() - analysis_.mentions.data()), whole);
  }
}

void Editor::merge(const std::string& into, const std::string& other) {
  const std::uint32_t kept = index_of(into);
  const std::uint32_t gone = index_of(other);
  for (Placement& placement : analysis_.placements) {
    if (placement.status == Status::placed && placement.theme == gone) placement.theme = kept;
  }
  for (Mention& mention : analysis_.mentions) {
    if (mention.theme == gone) mention.theme = kept;
  }
  reroute(bench_.fitted, other, into);
  if (bench_.fitted.side_themes.erase(other) > 0) bench_.fitted.side_themes.insert(into);
  analysis_.themes[gone].is_given = false;
  // What was measured of a part says nothing of the whole.
  analysis_.themes[kept].stability.reset();
  analysis_.themes[kept].is_weak = false;
  touched_.changed.insert(other);
  touched_.redrawn.insert(into);
}

std::vector<std::string> Editor::split(const std::string& id, std::size_t parts) {
  const std::uint32_t index = index_of(id);
  std::vector<Member> members = bench_.members(Level::theme)[index];
  std::erase_if(members, [&](const Member& member) { return member.text >= bench_.texts().ordinary(); });
  const bool is_enough = members.size() >= std::max<std::size_t>(parts, 2);
  std::vector<Subtheme> found =
      is_enough ? find_subthemes(members, bench_.vectors().vectors, {}, analysis_.method.seed, bench_.monitor, parts)
                : std::vector<Subtheme>();
  if (found.size() < std::max<std::size_t>(parts, 2))
    throw InputError(fmt::format("{} is the main theme of too few different texts to split{}", id,
                                 parts > 2 ? " into so many; ask for fewer" : ""));
  std::ranges::stable_sort(found, std::greater(), [](const Subtheme& part) { return part.members.size(); });

  Fork fork{fmt::format("#{}", bench_.fitted.forks.size()), {}, Matrix(0, found[0].direction.size() + 1)};
  std::vector<std::uint32_t> theme_of_text(bench_.texts().size(), index);
  const Theme whole = analysis_.themes[index];
  for (Subtheme& part : found) {
    const std::uint32_t own = fork.branches.empty() ? index : add_theme({}, &whole, analysis_, bench_.fitted);
    Theme& theme = analysis_.themes[own];
    if (!theme.is_given) theme = {.id = theme.id, .parent = theme.parent};
    std::tie(theme.stability, theme.is_weak) = std::pair(part.stability, part.stability < kLeastStability);
    for (const Member& member : part.members) theme_of_text[member.text] = own;
    part.direction.push_back(part.bias);
    fork.rules.add_row(part.direction);
    fork.branches.push_back(theme.id);
    touched_.redrawn.insert(theme.id);
  }
  for (Mention& mention : analysis_.mentions) {
    const std::uint32_t unit = mention.source.field.record;
    if (mention.theme != index) continue;
    const Placement& placement = analysis_.placements[unit];
    if (placement.status == Status::placed && placement.theme == index) {
      if (const auto text = bench_.texts().text_of(unit)) mention.theme = theme_of_text[*text];
      continue;
    }
    // A second theme goes by the mention's own words, which the user's own vectors do not cover.
    if (analysis_.method.model == "vectors") continue;
    const std::string_view words = analysis_.corpus->text(mention.source);
    const Matrix vector = encode_units(*bench_.material().encoders.quick, {&words, 1}, bench_.monitor);
    mention.theme = index_of(follow(fork, vector.row(0)));
  }
  for (std::uint32_t unit = 0; unit < analysis_.placements.size(); ++unit) {
    Placement& placement = analysis_.placements[unit];
    const auto text = bench_.texts().text_of(unit);
    if (text && placement.status == Status::placed && placement.theme == index) placement.theme = theme_of_text[*text];
  }
  const std::string nothing = bench_.fitted.theme_of_nothing;
  reroute(bench_.fitted, id, fork.key);
  bench_.fitted.theme_of_nothing = nothing;
  bench_.fitted.forks.push_back(fork);
  router_.reset();
  return {fork.branches.begin() + 1, fork.branches.end()};
}

void Editor::set_aside(const std::string& id) {
  const std::uint32_t index = index_of(id);
  for (Placement& placement : analysis_.placements) {
    if (placement.status == Status::placed && placement.theme == index) placement = {Status::dismissed};
  }
  forget(index, analysis_.mentions);
  reroute(bench_.fitted, id, std::string(kDismissed));
  analysis_.themes[index].is_given = false;
  touched_.changed.insert(id);
}

void Editor::learn_given_themes() {
  Fitted& fitted = bench_.fitted;
  const std::vector<std::vector<Member>> members = bench_.members(Level::theme);
  const Router router(fitted, analysis_);
  for (std::size_t index = 0; index < members.size() && fitted.model.themes() > 0; ++index) {
    const std::string& id = analysis_.themes[index].id;
    if (!router.rows_of(index).empty()) continue;
    std::vector<std::uint32_t> texts;
    for (const Member& member : members[index]) {
      if (member.text < bench_.texts().ordinary() && texts.size() < kMostToLearn) texts.push_back(member.text);
    }
    if (texts.size() < kFewestToLearn) continue;
    const Matrix centred = fitted.model.space.centre(bench_.vectors().vectors.read(texts));
    std::vector<float> centroid = mean_row(centred);
    normalize(centroid);
    std::vector<float> fits(texts.size());
    dot_each(centred, centroid, fits);
    fitted.model.add_niche(centroid, std::max(kLeastLearntFit, 0.8F * quantile(fits, 0.1)), 1);
    fitted.theme_of_row.push_back(id);
  }
}

void Editor::finish() {
  router_.reset();
  count_sizes(analysis_);
  // A theme that was emptied by hand has in effect been merged into the one that took most of it.
  for (const auto& [id, targets] : departures_) {
    const Theme& theme = analysis_.themes[index_of(id)];
    const std::string& heir = heaviest_key(targets);
    if (theme.size > 0 || theme.is_given || heir == id || bench_.fitted.side_themes.contains(id)) continue;
    if (heir.empty() || analysis_.themes[index_of(heir)].size == 0) {
      forget(index_of(id), analysis_.mentions);
      reroute(bench_.fitted, id, "");
    } else {
      merge(heir, id);
    }
  }
  learn_given_themes();
  refresh(bench_, touched_);
  bench_.close();
}

}  // namespace conspect
