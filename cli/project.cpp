#include "project.h"

#include <fmt/format.h>

#include <utility>

#include "base/corpus.h"
#include "base/files.h"
#include "conspect/error.h"
#include "conspect/run.h"
#include "output.h"
#include "overview.h"
#include "overwriting.h"
#include "pipeline/jobs/verify.h"
#include "report/files.h"
#include "report/json.h"
#include "report/masked_study.h"
#include "report/matches.h"
#include "report/shares.h"
#include "report/writing.h"
#include "text/csv_cells.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect::cli {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kOutputWidth = 120;
constexpr std::size_t kThemesListed = 8;

std::string report_line(const fs::path& folder) {
  return "Report: " + printable((folder / "report.html").string());
}

std::string render_news(const Analysis& analysis) {
  const Shares shares(analysis);
  std::string page;
  for (const Theme& theme : analysis.themes) {
    if (theme.is_new)
      page += fmt::format("  New theme {}: {} ({})\n", theme.id, printable(theme.name),
                          counted(shares.of(theme).mention.raw, shares.noun()));
  }
  const Summary summary = analysis.news.value_or(News()).summary;
  if (summary.empty()) return page + "  No new subject stands out. The report has the shares, which may have moved.\n";
  return (page.empty() ? "  No new theme.\n" : page) + "\nWhat it says that earlier batches did not:\n" +
         list_sentences(summary, *analysis.corpus);
}

std::string render_matches(const Analysis& analysis, Matches matches, std::size_t limit) {
  const Corpus& corpus = *analysis.corpus;
  const std::size_t base = count_records(analysis).base();
  const auto name = [&](std::optional<std::uint32_t> theme) {
    return theme ? fmt::format("{} {}", analysis.themes[*theme].id, printable(analysis.themes[*theme].name))
                 : "unplaced";
  };
  const auto words = [&](const Source& source) { return shorten(printable(corpus.text(source)), 2 * kOutputWidth); };
  std::string page =
      fmt::format("{} of {} match ({})\n\nIn short:\n", with_commas(matches.hits.size()), counted(base, "text"),
                  percentage(static_cast<double>(matches.hits.size()), static_cast<double>(base)));
  for (const Sentence& sentence : matches.summary)
    page += fmt::format("  \"{}\"  [{}]\n", words(sentence.sources[0]), printable(cite_quote(sentence, corpus)));
  page += "\nBy theme:\n";
  for (const auto& [theme, hits] : std::span(matches.spread).first(std::min(matches.spread.size(), kThemesListed)))
    page += fmt::format("{:>7}  {}\n", with_commas(hits), name(theme));
  if (matches.spread.size() > kThemesListed)
    page += fmt::format("{:7}  and {} more\n", "", matches.spread.size() - kThemesListed);
  matches.hits.resize(std::min(matches.hits.size(), limit));
  if (!matches.hits.empty()) page += "\nThe closest:\n";
  for (const Hit& hit : matches.hits) {
    page += fmt::format("  \"{}\"  [record {}, {}]\n", words(hit.passage),
                        printable(corpus.ids[hit.passage.field.record]), name(hit.theme));
  }
  return page;
}

void print_lines(std::string_view bytes) {
  if (result_width() == 0) return print("{}", bytes);
  for (const std::string_view line : split(bytes.substr(0, bytes.find_last_not_of('\n') + 1), '\n'))
    print("{}\n", printable(line));
}

}  // namespace

void add_batch(const Arguments& arguments, Console& console) {
  const fs::path& folder = arguments.project.folder;
  protect_input_from_reports(arguments.input, folder);
  const auto [study, added, repeated] =
      add(folder, arguments.input, arguments.project.append, arguments.options, console.monitor());
  console.clear();
  if (arguments.format != Format::kText)
    return print("{}", arguments.format == Format::kJson ? to_json(study) : to_json_lines(study));
  if (added == 0) return print("Added nothing: the project has all {} already\n", counted(repeated, "record"));
  print("Added {}{}\n", counted(added, "record"),
        repeated == 0 ? "" : fmt::format("; the project had the other {} already", with_commas(repeated)));
  const Study shown = masked(study);
  for (const Analysis& analysis : shown.questions)
    print("\n{}{}", study.questions.size() > 1 ? printable(analysis.question.name) + "\n" : "", render_news(analysis));
  print("\n{} in all. {}\n", counted(study.corpus->size(), "record"), report_line(folder));
}

void assign_texts(const Arguments& arguments, Console& console) {
  const bool has_file = !arguments.output.empty() && arguments.output != "-";
  if (has_file) {
    protect_input(arguments.input, arguments.output);
    protect_project(arguments.project.folder, arguments.output);
    protect_other_kinds(arguments.output, "theme_id");
  }
  const bool is_csv = arguments.format == Format::kText && arguments.output.extension() != ".jsonl";
  const Assigner assigner(arguments.project.folder, arguments.options, console.monitor());
  std::optional<PendingFile> file;
  std::size_t placed = 0;
  std::size_t total = 0;
  const auto take = [&](const Study& study) {
    console.clear();
    if (has_file && !file) file.emplace(arguments.output, study.corpus->readers);
    bool is_first = is_csv;
    const Sink sink = [&](std::string_view bytes) {
      // The header comes in one piece, and a byte order mark is for files alone.
      const bool is_header = std::exchange(is_first, false);
      if (is_header && total > 0) return;
      file ? file->append(bytes) : print_lines(is_header ? bytes.substr(kByteOrderMark.size()) : bytes);
    };
    is_csv ? write_documents(study, sink) : write_placements(study, sink);
    if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
    const Counts counts = count_records(study);
    placed += counts.placed;
    total += counts.total;
  };
  assigner.assign(arguments.input, take, console.monitor());
  if (!has_file) return;
  (file ? *file : file.emplace(arguments.output)).commit();
  print("Placed {} of {}: {}\n", with_commas(placed), counted(total, "text"), printable(arguments.output.string()));
}

void edit_project(const Arguments& arguments, Console& console) {
  const ProjectArguments& project = arguments.project;
  if (!project.codebook.empty()) {
    protect_project(project.folder, project.codebook);
    protect_other_kinds(project.codebook, "name,description,examples");
    const Study study = load_study(project.folder);
    PendingFile file(project.codebook, study.corpus->readers);
    file.append(export_codebook(study));
    file.commit();
    return print("The codebook is in {}\n", printable(project.codebook.string()));
  }
  if (project.lists_history) {
    const Study study = load_study(project.folder);
    for (std::size_t step = 0; step < study.history.size(); ++step)
      print("{:>3}  {}\n", step + 1, printable(mask(study.history[step], study.output)));
    return print("{}", study.history.empty() ? "No change since the run\n" : "");
  }
  const auto [study, description] = edit(project.folder, project.edit, arguments.options, console.monitor());
  console.clear();
  print("{}. {}\n", printable(mask(description, study.output)), report_line(project.folder));
}

void search_project(const Arguments& arguments, Console& console) {
  const ProjectArguments& project = arguments.project;
  const SearchResult found =
      search(project.folder, fmt::format("{}", fmt::join(project.query, " ")), arguments.options, console.monitor());
  console.clear();
  if (arguments.format != Format::kText) return print("{}\n", to_json(found, project.limit));
  const SearchResult result = masked(found);
  std::string page;
  for (std::size_t question = 0; question < result.matches.size(); ++question) {
    const Analysis& analysis = result.study.questions[question];
    if (result.matches[question].hits.empty()) continue;
    page += page.empty() ? "" : "\n";
    if (result.matches.size() > 1) page += printable(analysis.question.name) + ": ";
    page += render_matches(analysis, result.matches[question], project.limit);
  }
  print("{}", page.empty() ? "Found nothing relevant: no text means that, or has all those words\n" : page);
}

void verify_project(const Arguments& arguments, Console& console) {
  const Verification checked = verify(arguments.project.folder, console.monitor());
  if (!checked.mismatch.empty()) throw Error(checked.mismatch);
  console.clear();
  print("All is in order: {} equal their sources, and {} agree with the rows\n", counted(checked.quotes, "quote"),
        counted(checked.counts, "count"));
}

}  // namespace conspect::cli
