#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "analysis/labels.h"
#include "analysis/themes.h"
#include "base/corpus.h"
#include "base/parallel.h"
#include "conspect/error.h"
#include "conspect/project.h"
#include "input/column_names.h"
#include "pipeline/project/corrections.h"
#include "pipeline/project/editor.h"
#include "text/display.h"

namespace conspect {

namespace {

struct Found {
  std::size_t question;
  const Theme* theme;
};

std::string label(const Theme& theme) {
  return fmt::format("{} {}", theme.id, in_quotes(theme.name));
}

/// Carries out one edit, and says what it did.
class Change {
 public:
  Change(OpenProject& open, const Edit& edit) : open_(open), edit_(edit), questions_(open.project.study.questions) {
    std::vector<std::string> names;
    for (const Analysis& analysis : questions_) {
      if (!edit.question.empty() && analysis.question.id == edit.question) asked_ = names.size();
      names.push_back(analysis.question.name);
    }
    if (!asked_ && !edit.question.empty()) asked_ = find_name(names, edit.question, "--question", "question");
    if (questions_.size() == 1) asked_ = 0;
  }

  std::string rename() {
    const auto [question, theme] = find_themes(1, 1, /*any_level=*/true)[0];
    const std::string before = label(*theme);
    set_name(question, theme->id, edit_.name);
    check_names(question);
    return fmt::format("Renamed {} to {}", before, in_quotes(theme->name));
  }

  std::string merge() {
    const std::vector<Found> found = find_themes(2, SIZE_MAX);
    const std::string into = found[0].theme->id;
    std::vector<std::string> others;
    Editor editor(open_, found[0].question);
    for (const Found& other : std::span(found).subspan(1)) {
      others.push_back(label(*other.theme));
      editor.merge(into, other.theme->id);
    }
    editor.finish();
    if (!edit_.name.empty()) set_name(found[0].question, into, edit_.name);
    check_names(found[0].question);
    return fmt::format("Merged {} into {}", fmt::join(others, ", "), labels(found[0].question, {into}));
  }

  std::string split() {
    const auto [question, theme] = find_themes(1, 1)[0];
    const std::string before = label(*theme);
    Editor editor(open_, question);
    std::vector<std::string> ids = editor.split(theme->id, edit_.parts);
    ids.insert(ids.begin(), theme->id);
    editor.finish();
    return fmt::format("Split {} into {}", before, labels(question, ids));
  }

  std::string move(bool creates) {
    const std::vector<Found> found = creates ? std::vector<Found>() : find_themes(0, 1);
    const std::size_t question = found.empty() ? question_of_records() : found[0].question;
    const std::vector<std::uint32_t> records = find_records(question);
    if (records.empty() && !creates) throw InputError("name the records to move, by their ids");
    Editor editor(open_, question);
    const std::string to = creates ? editor.create(checked(edit_.name)) : found.empty() ? "" : found[0].theme->id;
    for (const std::uint32_t record : records) editor.move(record, to);
    editor.finish();
    check_names(question);
    if (creates) return fmt::format("Created {} with {}", labels(question, {to}), counted(records.size(), "record"));
    return fmt::format("Moved {} to {}", counted(records.size(), "record"),
                       to.empty() ? "no theme" : labels(question, {to}));
  }

  std::string set_aside() {
    const std::vector<Found> found = find_themes(1, SIZE_MAX);
    std::vector<std::string> names;
    Editor editor(open_, found[0].question);
    for (const Found& each : found) {
      names.push_back(label(*each.theme));
      editor.set_aside(each.theme->id);
    }
    editor.finish();
    return fmt::format("Set aside {}", fmt::join(names, ", "));
  }

  std::string hide() {
    std::set<std::size_t> changed;
    std::set<std::string> ids;
    for (const std::string& wanted : edit_.records) {
      const std::vector<std::pair<std::size_t, Source>> quotes = find_quotes(wanted);
      for (const auto& [question, source] : quotes) {
        open_.project.fitted[question].hidden.push_back(source);
        changed.insert(question);
        ids.insert(questions_[question].corpus->ids[source.field.record]);
      }
    }
    if (changed.empty()) throw InputError("name the quote to hide, by its record's id or by some of its words");
    for (const std::size_t question : changed) Editor(open_, question).finish();
    return fmt::format("Hid the quotes of record{} {}", ids.size() > 1 ? "s" : "", fmt::join(ids, ", "));
  }

  /// Empty if the file changes nothing.
  std::string apply_file() {
    const std::vector<Corrections> all = read_corrections(edit_.file, open_.project.study, open_.monitor, [&] {
      return open_.file.undo() ? std::optional(open_.file.read(open_.monitor).study) : std::nullopt;
    });
    // Those steps were undone only to be looked at.
    open_.file.database().execute("ROLLBACK; BEGIN");
    std::size_t moved = 0;
    std::size_t marked = 0;
    std::size_t renamed = 0;
    std::vector<std::string> created;
    for (std::size_t question = 0; question < all.size(); ++question) {
      const Corrections& own = all[question];
      for (const auto& [id, name] : own.names) set_name(question, id, name);
      if (!own.moves.empty() || !own.marks.empty())
        std::ranges::copy(correct(question, own), std::back_inserter(created));
      check_names(question);
      moved += own.moves.size();
      marked += own.marks.size();
      renamed += own.names.size();
    }
    std::vector<std::string> parts;
    if (moved > 0) parts.push_back("moved " + counted(moved, "record"));
    if (marked > 0) parts.push_back("changed " + counted(marked, "mention"));
    if (renamed > 0) parts.push_back("renamed " + counted(renamed, "theme"));
    if (!created.empty()) parts.push_back(fmt::format("created {}", fmt::join(created, ", ")));
    return parts.empty() ? "" : fmt::format("{}{}", heading_of_step(edit_.file), fmt::join(parts, "; "));
  }

 private:
  /// Returns the labels of the themes that it creates.
  std::vector<std::string> correct(std::size_t question, const Corrections& own) {
    const Analysis& before = questions_[question];
    Editor editor(open_, question);
    std::map<std::string, std::string> ids;
    std::vector<std::string> created;
    std::set<std::uint32_t> moved;
    for (const Corrections::Move& move : own.moves) {
      if (move.is_new && !ids.contains(fold(move.to)))
        created.push_back(
            fmt::format("{} {}", ids[fold(move.to)] = editor.create(checked(move.to)), in_quotes(move.to)));
      editor.move(move.record, move.is_new ? ids[fold(move.to)] : move.to);
      moved.insert(move.record);
    }
    // A record that no longer mentions its main theme goes to another that it does.
    for (const Corrections::Mark& mark : own.marks) {
      const Placement& main = before.placements[mark.record];
      const bool was_main = main.status == Status::placed && before.themes[main.theme].id == mark.theme;
      if (!(mark.is_mentioned ? main.status == Status::unplaced : was_main) || !moved.insert(mark.record).second)
        continue;
      editor.move(mark.record, next_theme(before, own, mark.record));
    }
    for (const Corrections::Mark& mark : own.marks) editor.set_mention(mark.record, mark.theme, mark.is_mentioned);
    editor.finish();
    return created;
  }

  static std::string next_theme(const Analysis& analysis, const Corrections& own, std::uint32_t record) {
    std::set<std::string> dropped;
    for (const Corrections::Mark& mark : own.marks) {
      if (mark.record == record && mark.is_mentioned) return mark.theme;
      if (mark.record == record) dropped.insert(mark.theme);
    }
    auto mention = std::ranges::lower_bound(analysis.mentions, record, {},
                                            [](const Mention& each) { return each.source.field.record; });
    for (; mention != analysis.mentions.end() && mention->source.field.record == record; ++mention) {
      if (const auto theme = mention->theme; theme && !dropped.contains(analysis.themes[*theme].id))
        return analysis.themes[*theme].id;
    }
    return "";
  }

  static std::string checked(std::string_view name) {
    constexpr std::size_t kLongestName = 500;
    std::string line = printable(trim(name));
    if (line.empty() || line.size() > kLongestName)
      throw InputError(fmt::format("a theme needs a name of 1 to {} bytes", kLongestName));
    return line;
  }

  void set_name(std::size_t question, const std::string& id, std::string_view name) {
    Analysis& analysis = questions_[question];
    for (std::vector<Theme>* level : {&analysis.themes, &analysis.areas, &analysis.subthemes}) {
      const auto index = find_id(*level, id);
      if (!index) continue;
      Theme& theme = (*level)[*index];
      // An area of one theme goes by that theme's name.
      for (Theme& area : analysis.areas) {
        if (area.id == theme.parent && area.name == theme.name) area.name = checked(name);
      }
      theme.name = checked(name);
      theme.is_given = true;
      if (theme.writing) theme.writing->phrase_name.clear();
    }
  }

  void check_names(std::size_t question) const {
    std::map<std::string, const Theme*> named;
    for (const Theme& theme : questions_[question].themes) {
      const auto [other, is_first] = named.emplace(fold(theme.name), &theme);
      if (!is_first)
        throw InputError(
            fmt::format("{} has that name already; choose another, or merge the two", label(*other->second)));
    }
  }

  std::string labels(std::size_t question, const std::vector<std::string>& ids) const {
    std::vector<std::string> all;
    for (const std::string& id : ids) {
      if (const auto index = find_id(questions_[question].themes, id))
        all.push_back(label(questions_[question].themes[*index]));
    }
    return fmt::format("{}", fmt::join(all, ", "));
  }

  Found find_theme(const std::string& wanted, bool any_level) const {
    std::vector<Found> found;
    std::vector<Found> others;
    for (std::size_t question = 0; question < questions_.size(); ++question) {
      for (const Theme* theme : all_levels(questions_[question])) {
        if (theme->id == fold(wanted)) {
          if (any_level || theme->level == Level::theme) return {question, theme};
          throw InputError(fmt::format("{} is {} {}; name a theme, whose id is such as t3", label(*theme),
                                       theme->level == Level::area ? "an" : "a", name_of(theme->level)));
        }
        if (fold(theme->name) == fold(trim(wanted)) && asked_.value_or(question) == question)
          (theme->level == Level::theme ? found : others).push_back({question, theme});
      }
    }
    if (found.empty() && any_level) found = std::move(others);
    if (found.size() == 1) return found[0];
    if (found.empty()) throw InputError(fmt::format("there is no theme {}; {}", in_quotes(wanted), list_themes()));
    throw InputError(
        fmt::format("several themes are called {}; give its id, such as {}", in_quotes(wanted), found[0].theme->id));
  }

  std::string list_themes() const {
    constexpr std::size_t kMostListed = 20;
    std::vector<std::string> all;
    for (const Analysis& analysis : questions_) {
      for (const Theme& theme : analysis.themes) all.push_back(label(theme));
    }
    if (all.empty() || all.size() > kMostListed) return "result.json lists the names and ids";
    return fmt::format("there are {}", fmt::join(all, ", "));
  }

  std::vector<Found> find_themes(std::size_t fewest, std::size_t most, bool any_level = false) const {
    std::vector<Found> found;
    for (const std::string& wanted : edit_.themes) {
      const Found next = find_theme(wanted, any_level);
      if (std::ranges::count(found, next.theme, &Found::theme) > 0)
        throw InputError(fmt::format("{} is named twice", label(*next.theme)));
      if (!found.empty() && next.question != found[0].question)
        throw InputError(
            fmt::format("{} and {} are of different questions", label(*found[0].theme), label(*next.theme)));
      found.push_back(next);
    }
    if (found.size() < fewest || found.size() > most)
      throw InputError(fewest > 1 ? "name two or more themes" : "name one theme");
    return found;
  }

  std::size_t question_of_records() const {
    if (asked_) return *asked_;
    std::vector<std::size_t> holders;
    for (std::size_t question = 0; question < questions_.size() && !edit_.records.empty(); ++question) {
      if (std::ranges::count(questions_[question].corpus->ids, edit_.records[0]) > 0) holders.push_back(question);
    }
    if (holders.size() == 1) return holders[0];
    throw InputError("the project has several questions; say which with --question, as in --question q1");
  }

  std::vector<std::uint32_t> find_records(std::size_t question) const {
    std::unordered_map<std::string_view, std::uint32_t> numbers;
    for (const std::string& id : questions_[question].corpus->ids) numbers.emplace(id, numbers.size());
    std::set<std::uint32_t> records;
    for (const std::string& id : edit_.records) {
      const auto found = numbers.find(id);
      if (found == numbers.end())
        throw InputError(fmt::format("there is no record {} under {}; documents.csv lists the ids", in_quotes(id),
                                     in_quotes(questions_[question].question.name)));
      records.insert(found->second);
    }
    return {records.begin(), records.end()};
  }

  /// Those of a record with this id, or else those that hold these words.
  std::vector<std::pair<std::size_t, Source>> find_quotes(const std::string& wanted) const {
    std::vector<std::pair<std::size_t, Source>> by_id;
    std::vector<std::pair<std::size_t, Source>> by_words;
    std::set<std::string> wordings;
    bool is_id = false;
    for (std::size_t question = 0; question < questions_.size(); ++question) {
      if (asked_.value_or(question) != question) continue;
      const Corpus& corpus = *questions_[question].corpus;
      const std::uint32_t record = std::ranges::find(corpus.ids, wanted) - corpus.ids.begin();
      is_id = is_id || record < corpus.size();
      // It may not be quoted yet.
      if (record < corpus.size() && open_.project.fitted[question].text_hashes[record] != 0)
        by_id.emplace_back(question, locate(corpus, record, {0, UINT32_MAX}));
      for (const Source& source : all_sources(questions_[question])) {
        if (corpus.ids[source.field.record] == wanted) by_id.emplace_back(question, source);
        if (fold(one_line(corpus.text(source))).find(fold(one_line(wanted))) == std::string::npos) continue;
        by_words.emplace_back(question, source);
        wordings.insert(corpus.ids[source.field.record]);
      }
    }
    if (!by_id.empty()) return by_id;
    if (is_id) throw InputError(fmt::format("record {} has no text to quote", in_quotes(wanted)));
    if (wordings.size() == 1) return by_words;
    throw InputError(wordings.empty()
                         ? fmt::format("no quote has the words {}, and no record that id", in_quotes(wanted))
                         : fmt::format("{} are quoted with the words {}; give more of the words, or the record's id",
                                       counted(wordings.size(), "record"), in_quotes(wanted)));
  }

  OpenProject& open_;
  const Edit& edit_;
  std::vector<Analysis>& questions_;
  /// The question that is meant, where that is known.
  std::optional<std::size_t> asked_;
};

std::string carry_out(OpenProject& open, const Edit& edit) {
  Change change(open, edit);
  switch (edit.kind) {
    case Edit::Kind::rename:
      return change.rename();
    case Edit::Kind::merge:
      return change.merge();
    case Edit::Kind::split:
      return change.split();
    case Edit::Kind::create:
    case Edit::Kind::move:
      return change.move(edit.kind == Edit::Kind::create);
    case Edit::Kind::hide:
      return change.hide();
    case Edit::Kind::set_aside:
      return change.set_aside();
    default:
      return change.apply_file();
  }
}

}  // namespace

Edited edit(const std::filesystem::path& folder, const Edit& change, const Options& options, const Monitor& monitor) {
  const ThreadLimit limit(options.threads);
  OpenProject open(folder, /*to_change=*/true, options, monitor);
  Study& study = open.project.study;
  if (change.kind == Edit::Kind::undo) {
    if (!open.file.undo()) throw InputError(fmt::format("{} has no edit or added batch to undo", folder.string()));
    std::string description = "Undid: " + study.history.back();
    open.project = open.file.read(monitor);
    open.publish();
    return {std::move(study), std::move(description)};
  }
  const std::string description = carry_out(open, change);
  if (description.empty()) return {std::move(study), fmt::format("{} changes nothing", change.file.string())};
  open.save(description);
  return {std::move(study), description};
}

}  // namespace conspect
