#include "report/workbook.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "analysis/groups.h"
#include "analysis/labels.h"
#include "analysis/panel.h"
#include "base/corpus.h"
#include "conspect/error.h"
#include "report/masked_study.h"
#include "report/shares.h"
#include "report/sheet.h"
#include "report/writing.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::size_t kQuoteWidth = 60;
constexpr std::size_t kMeaningWidth = 100;

struct Entry {
  std::string_view sheet;
  std::string_view column;
  std::string_view meaning;
};

constexpr std::array kGuide = std::to_array<Entry>({
    {"Themes", "", "A row for each theme, the most mentioned first. Areas gather themes, and subthemes divide one."},
    {"", "Theme id", "A short name that stays the same when texts are added or the theme is renamed."},
    {"", "Theme, Level, Part of",
     "Its name; whether it is an area, a theme or a subtheme; and the entry one level up."},
    {"", "Mentioned by", "The respondents who bring it up. Each counts once, and may count under several themes."},
    {"", "Base", "The respondents who answered the question. Those set aside are not in it."},
    {"", "Share", "Mentioned by, divided by Base. Shares may add up to more than 100%."},
    {"", "Weighted …", "The same three with each respondent counted by their weight, if there are weights."},
    {"", "Main theme of", "The respondents for whom it is what an answer is mostly about."},
    {"", "Positive, Negative, Both, Unclear",
     "Those who mention it, by their tone: praise or support, complaint or opposition, some of each, or neither. Tone "
     "is read by a program, which makes mistakes."},
    {"", "Remark",
     "\"weak\": another sample of such texts might not show it. \"divided\": both sides are strong. \"new\": it came "
     "with the latest batch. \"written name\": a language model wrote its name."},
    {"", "Quotes",
     "What respondents wrote, word for word, each with the id of its record. Any other text is marked as written or "
     "reconstructed."},
    {"", "Positive quote, Negative quote", "One for each side."},
    {"Respondents", "", "A row for each respondent, for your own filters and pivot tables."},
    {"", "Respondent",
     "The id of the record, or of the person where a column names one. The columns that you chose follow."},
    {"", "Text, Status", "For each question: what they wrote, and what became of it (see below)."},
    {"", "A column for each theme",
     "1 if they mention the theme, 0 if not, and blank if they are not in the base. Its sum is Mentioned by."},
    {"Answers", "",
     "A row for each answer, with its main theme. Correct the theme here, then run: conspect edit DIR --from FILE"},
    {"", "id, question, text", "The record, the question and the answer."},
    {"", "theme_id, theme", "The main theme; blank where the note says why."},
    {"", "fit", "How typical of the theme the answer is, from 0 to 1."},
    {"", "note", "The status of an answer that has no theme."},
    {"By …", "",
     "For each compared column, a table of the themes against its values: how many in each group mention the theme, "
     "and what share of the group's base that is."},
    {"Watch list", "", kAlertsNotice},
    {"", "May be about", "The entry of the watch list that the text is closest to."},
    {"", "What it says, Whole text", "The words that matched, and the answer that they stand in."},
    {"Statuses", "placed", "It has a main theme."},
    {"", "unplaced", "It fits no theme well enough. It is in the base."},
    {"", "set aside: blank", "The cell is empty. No answer that is set aside is in the base."},
    {"", "set aside: no words", "It has only punctuation, links or handles."},
    {"", "set aside: not applicable", "It says only \"n/a\", \"no comment\" or the like."},
    {"", "set aside: don't know", "It says only that."},
    {"", "set aside: left out by --where", "Its row does not meet a condition that was set. Its text is not shown."},
    {"", "set aside: removed by an edit", "It, or its theme, was set aside with conspect edit."},
});

std::size_t lines_of(std::string_view text, std::size_t width) {
  std::size_t lines = 0;
  for (const std::string_view line : split(text, '\n')) lines += 1 + display_width(line) * 11 / 10 / width;
  return lines;
}

double id_width(const Corpus& corpus) {
  std::size_t longest = 0;
  for (const std::string& id : corpus.ids) longest = std::max(longest, id.size());
  return static_cast<double>(std::clamp<std::size_t>(longest + 2, 14, 40));
}

void write_guide(WorkbookWriter& out, const Study& study) {
  out.add_sheet("Read me", {14, 32, kMeaningWidth}, 3);
  out.text("Themes in " + study.corpus->name, Style::kTitle).end_row(2);
  for (const Analysis& analysis : study.questions) {
    std::string account = describe_records(analysis) + " " + Shares(analysis).explain();
    if (!analysis.method.ignored.empty()) account += " " + describe_ignored(analysis.method);
    out.text("Question", Style::kBold).text(analysis.question.name, Style::kWrapped).text(account, Style::kWrapped);
    out.end_row(std::max(lines_of(account, kMeaningWidth), lines_of(analysis.question.name, 32)));
  }
  for (const std::string& condition : study.corpus->conditions)
    out.text("Condition", Style::kBold).text(condition).end_row();
  out.end_row();
  out.headings({{"Sheet"}, {"Column"}, {"What it means"}});
  for (const auto& [sheet, column, meaning] : kGuide)
    out.text(sheet, Style::kBold).text(column).text(meaning, Style::kWrapped).end_row(lines_of(meaning, kMeaningWidth));
}

std::string cited(std::span<const Sentence> sentences, const Corpus& corpus) {
  std::string all;
  for (const Sentence& sentence : sentences) {
    all += (all.empty() ? "" : "\n") +
           (sentence.kind == SentenceKind::quote
                ? fmt::format("“{}” ({})", printable(sentence.text), corpus.ids[sentence.sources[0].field.record])
                : fmt::format("[{}] {} ({})", name_of(sentence.kind), printable(sentence.text),
                              cited_records(sentence, corpus)));
  }
  return all;
}

/// Each entry is followed by its children.
void list_tree(const Shares& shares, const Theme* parent, std::vector<std::pair<const Theme*, const Theme*>>& tree) {
  for (const Theme* theme : shares.ranked(parent)) {
    tree.emplace_back(theme, parent);
    list_tree(shares, theme, tree);
  }
}

std::vector<const Theme*> ranked_themes(const Shares& shares) {
  std::vector<const Theme*> themes;
  for (const Theme* top : shares.ranked())
    std::ranges::copy(top->level == Level::area ? shares.ranked(top) : std::vector{top}, std::back_inserter(themes));
  return themes;
}

void write_theme(WorkbookWriter& out, const Theme& theme, const Theme* parent, const Shares& shares,
                 const Corpus& corpus) {
  const Reach& reach = shares.of(theme);
  out.text(theme.id).text(theme.name, theme.level == Level::subtheme ? Style::kPlain : Style::kBold);
  out.text(name_of(theme.level)).text(parent != nullptr ? parent->name : "", Style::kWrapped);
  out.count(reach.mention.raw)
      .count(shares.base().raw)
      .share(static_cast<double>(reach.mention.raw), static_cast<double>(shares.base().raw));
  if (shares.is_weighted()) {
    out.number(reach.mention.weighted, Style::kDecimal).number(shares.base().weighted, Style::kDecimal);
    out.share(reach.mention.weighted, shares.base().weighted);
  }
  out.count(reach.main.raw).count(reach.positive).count(reach.negative).count(reach.mixed).count(reach.unclear);
  out.text(fmt::format("{}", fmt::join(remarks_on(theme, reach), ", ")), Style::kWrapped);
  std::size_t lines = 1;
  for (const std::string& quotes :
       {cited(theme.summary, corpus), theme.positive ? cited({&*theme.positive, 1}, corpus) : "",
        theme.negative ? cited({&*theme.negative, 1}, corpus) : ""}) {
    out.text(quotes, Style::kWrapped);
    lines = std::max(lines, lines_of(quotes, kQuoteWidth));
  }
  out.end_row(lines);
}

void write_themes(WorkbookWriter& out, const Study& study) {
  std::vector<Heading> names{{"Theme id"}, {"Theme"}, {"Level"}, {"Part of"}};
  const auto add_numeric = [&](std::initializer_list<const char*> more) {
    for (const char* name : more) names.push_back({name, true});
  };
  add_numeric({"Mentioned by", "Base", "Share"});
  if (study.corpus->weight_column) add_numeric({"Weighted mentions", "Weighted base", "Weighted share"});
  add_numeric({"Main theme of", "Positive", "Negative", "Both", "Unclear"});
  names.push_back({"Remark"});
  std::vector<double> widths{9, 36, 10, 24};
  widths.resize(names.size(), 13);
  names.insert(names.end(), {{"Quotes"}, {"Positive quote"}, {"Negative quote"}});
  widths.push_back(kQuoteWidth);
  out.add_sheet(kThemesSheet, widths, names.size());
  out.freeze(1, 2);
  out.headings(names);
  for (const Analysis& analysis : study.questions) {
    if (study.questions.size() > 1) out.text(analysis.question.name, Style::kTitle).end_row(2);
    const Shares shares(analysis);
    std::vector<std::pair<const Theme*, const Theme*>> tree;
    list_tree(shares, nullptr, tree);
    for (const auto& [theme, parent] : tree) write_theme(out, *theme, parent, shares, *analysis.corpus);
  }
}

std::string text_of(const Analysis& analysis, std::uint32_t record) {
  std::string text;
  if (analysis.placements[record].status == Status::left_out) return text;
  for (const std::size_t column : analysis.corpus->text_columns) {
    const std::string_view cell = analysis.corpus->table.cell(record, column);
    text.append(text.empty() || cell.empty() ? "" : "\n").append(cell);
  }
  return text;
}

/// One question's part of the respondents' rows.
class QuestionColumns {
 public:
  explicit QuestionColumns(const Analysis& analysis)
      : analysis_(analysis), themes_(ranked_themes(Shares(analysis))), codings_(code_records(analysis)) {}

  void add_headings(std::vector<Heading>& names, std::vector<double>& widths) const {
    const std::string suffix = analysis_.question.id.empty() ? "" : ": " + analysis_.question.name;
    names.insert(names.end(), {{"Text" + suffix}, {"Status" + suffix}});
    widths.insert(widths.end(), {kQuoteWidth, 24});
    for (const Theme* theme : themes_) names.push_back({fmt::format("{}: {}", theme->id, theme->name), true});
    widths.resize(names.size(), 17);
  }

  void write(WorkbookWriter& out, std::span<const std::uint32_t> records) const {
    std::string text;
    const Placement* best = nullptr;
    std::vector<bool> is_mentioned(analysis_.themes.size());
    for (const std::uint32_t record : records) {
      text += (text.empty() ? "" : "\n") + text_of(analysis_, record);
      if (best == nullptr || analysis_.placements[record].status < best->status) best = &analysis_.placements[record];
      for (const Coding& coding : codings_of(record, codings_)) {
        if (coding.theme < is_mentioned.size()) is_mentioned[coding.theme] = true;
      }
    }
    out.text(text).text(best == nullptr ? "" : best->status == Status::placed ? "placed" : note_of(*best));
    const bool is_in_base = best != nullptr && best->status <= Status::unplaced;
    for (const Theme* theme : themes_)
      is_in_base ? out.count(is_mentioned[index_of(*theme, analysis_)] ? 1 : 0) : out.text("");
  }

 private:
  const Analysis& analysis_;
  std::vector<const Theme*> themes_;
  std::vector<Coding> codings_;
};

void write_respondent(WorkbookWriter& out, const Corpus& corpus, std::uint32_t record) {
  out.text(respondent_name(corpus, record));
  if (corpus.weight_column) out.number(corpus.weight(record), Style::kDecimal);
  if (corpus.date_column) out.text(corpus.table.cell(record, *corpus.date_column));
  for (const std::size_t column : corpus.compare_columns) out.text(corpus.table.cell(record, column));
}

void write_respondents(WorkbookWriter& out, const Study& study) {
  const Corpus& corpus = *study.corpus;
  std::vector<Heading> names{{"Respondent"}};
  for (const auto column : {corpus.weight_column, corpus.date_column}) {
    if (column) names.push_back({corpus.heading(*column), column == corpus.weight_column});
  }
  for (const std::size_t column : corpus.compare_columns) names.push_back({corpus.heading(column)});
  std::vector<double> widths(names.size(), 14);
  widths[0] = id_width(corpus);
  const std::vector<QuestionColumns> questions(study.questions.begin(), study.questions.end());
  for (const QuestionColumns& question : questions) question.add_headings(names, widths);
  out.add_sheet(kRespondentsSheet, widths, names.size());
  out.freeze(1, 1);
  out.headings(names);
  std::map<std::size_t, std::vector<std::pair<std::size_t, std::uint32_t>>> answers;  // by respondent: question, record
  for_each_answer(study, [&](const Analysis& analysis, std::uint32_t record) {
    const bool has_text = !text_of(analysis, record).empty();
    if (corpus.respondent_column ? has_text : !analysis.corpus->is_left_out(record))
      answers[corpus.respondent(analysis.question.in_whole(record))].emplace_back(&analysis - study.questions.data(),
                                                                                  record);
  });
  for (const auto& [first, own] : answers) {
    write_respondent(out, corpus, first);
    for (std::size_t index = 0; index < questions.size(); ++index) {
      std::vector<std::uint32_t> records;
      for (const auto& [question, record] : own) {
        if (question == index) records.push_back(record);
      }
      questions[index].write(out, records);
    }
    out.end_row();
  }
  out.add_filter(names.size());
}

void write_answers(WorkbookWriter& out, const Study& study) {
  out.add_sheet(kAnswersSheet, {id_width(*study.corpus), 10, 36, 7, 24, 24, 100}, 7);
  out.freeze(1, 1);
  out.headings({{"id"}, {"theme_id"}, {"theme"}, {"fit", true}, {"note"}, {"question"}, {"text"}});
  for_each_answer(study, [&](const Analysis& analysis, std::uint32_t record) {
    const Placement& placement = analysis.placements[record];
    out.text(analysis.corpus->ids[record]);
    if (placement.status == Status::placed) {
      out.text(analysis.themes[placement.theme].id)
          .text(analysis.themes[placement.theme].name)
          .number(placement.fit, Style::kDecimal);
    } else {
      out.text("").text("").text("");
    }
    out.text(note_of(placement)).text(analysis.question.name).text(text_of(analysis, record)).end_row();
  });
  out.add_filter(7);
}

void write_table(WorkbookWriter& out, const Analysis& analysis, const Groups& groups) {
  const Shares shares(analysis);
  const std::vector<Tally> tallies = tally_groups(analysis, groups.group_of, groups.labels.size());
  out.text(analysis.question.name, Style::kTitle).end_row(2);
  std::vector<Heading> names{{"Theme id"}, {"Theme"}};
  for (const std::string& label : groups.labels) {
    names.push_back({label + ": count", true});
    if (shares.is_weighted()) names.push_back({label + ": weighted count", true});
    names.push_back({label + (shares.is_weighted() ? ": weighted share" : ": share"), true});
  }
  out.headings(names);
  const auto write_row = [&](const Theme* theme) {
    out.text(theme != nullptr ? theme->id : "")
        .text(theme != nullptr ? theme->name : "Base", theme != nullptr ? Style::kPlain : Style::kBold);
    for (const Tally& group : tallies) {
      const Count& count = theme != nullptr ? group.reaches[index_of(*theme, analysis)].mention : group.base;
      out.count(count.raw);
      if (shares.is_weighted()) out.number(count.weighted, Style::kDecimal);
      out.share(count.weighted, group.base.weighted);
    }
    out.end_row();
  };
  write_row(nullptr);
  for (const Theme* theme : ranked_themes(shares)) write_row(theme);
  if (groups.blank + groups.rare > 0) {
    out.text(fmt::format("In no group: {} without a value, and {} with one that is rare or, in a score, no number.",
                         counted(groups.blank, "answer"), with_commas(groups.rare)))
        .end_row();
  }
  out.end_row();
}

void write_alerts(WorkbookWriter& out, const Study& study) {
  if (std::ranges::all_of(study.questions, [](const Analysis& analysis) { return analysis.alerts.empty(); })) return;
  out.add_sheet("Watch list", {id_width(*study.corpus), 20, kQuoteWidth, kMeaningWidth, 24}, 5);
  out.text(kAlertsNotice, Style::kBold).end_row(2);
  out.headings({{"id"}, {"May be about"}, {"What it says"}, {"Whole text"}, {"question"}});
  for (const Analysis& analysis : study.questions) {
    for (const Alert& alert : analysis.alerts) {
      const std::string_view text = analysis.corpus->text(alert.source);
      out.text(analysis.corpus->ids[alert.source.field.record]).text(alert.concern).text(text, Style::kWrapped);
      const std::string whole = text_of(analysis, alert.source.field.record);
      out.text(whole, Style::kWrapped).text(analysis.question.name);
      out.end_row(std::max(lines_of(text, kQuoteWidth), lines_of(whole, kMeaningWidth)));
    }
  }
}

}  // namespace

std::string_view respondent_name(const Corpus& corpus, std::uint32_t record) {
  const std::string_view person =
      corpus.respondent_column ? trim(corpus.table.cell(record, *corpus.respondent_column)) : "";
  return person.empty() ? corpus.ids[record] : person;
}

void check_fits_workbook(const Corpus& corpus) {
  const std::size_t answers = corpus.size() * (corpus.joins_texts ? 1 : corpus.text_columns.size());
  if (answers < kMostSheetRows) return;
  throw InputError(
      fmt::format("--xlsx: a sheet holds {} rows, and there are {}. Leave --xlsx out, and use documents.csv",
                  with_commas(kMostSheetRows), counted(answers, "answer")));
}

void write_workbook(const Study& study, const Sink& sink) {
  if (study.output.redact) return write_workbook(masked(study), sink);
  const Corpus& corpus = *study.corpus;
  WorkbookWriter out;
  write_guide(out, study);
  write_themes(out, study);
  write_respondents(out, study);
  write_answers(out, study);
  for (std::size_t compared = 0; compared < corpus.compare_columns.size(); ++compared) {
    out.add_sheet("By " + corpus.table.columns()[corpus.compare_columns[compared]], {9, 36, 16}, 160);
    out.freeze(0, 2);
    for (const Analysis& analysis : study.questions) write_table(out, analysis, group_answers(analysis, compared));
  }
  write_alerts(out, study);
  out.finish(sink);
}

}  // namespace conspect
