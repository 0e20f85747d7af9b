// conspect._core: the command's own code, for the package to call. _core.pyi says what each function does.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "base/parallel.h"
#include "call.h"
#include "commands.h"
#include "conspect/error.h"
#include "conspect/run.h"
#include "input/batch.h"
#include "input/formats/csv.h"
#include "input/questions.h"
#include "output.h"
#include "overwriting.h"
#include "pipeline/jobs/add.h"
#include "pipeline/jobs/census_report.h"
#include "pipeline/jobs/copies.h"
#include "program.h"
#include "report/files.h"
#include "report/report.h"
#include "text/csv_cells.h"

namespace conspect::python {

namespace nb = nanobind;
namespace fs = std::filesystem;

namespace {

using GivenColumns = std::vector<std::pair<nb::str, nb::list>>;
using Columns = std::vector<std::pair<std::string, std::vector<std::string>>>;

std::vector<std::string> to_words(const std::vector<nb::bytes>& given) {
  std::vector<std::string> words;
  words.reserve(given.size());
  for (const nb::bytes& word : given) words.emplace_back(word.c_str(), word.size());
  return words;
}

/// Half a surrogate pair becomes a question mark.
std::string to_utf8(nb::handle text) {
  const auto bytes = nb::steal<nb::bytes>(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "replace"));
  if (!bytes.is_valid()) throw nb::python_error();
  return {bytes.c_str(), bytes.size()};
}

Table make_table(const GivenColumns& columns) {
  Table table;
  for (const auto& [name, cells] : columns) {
    if (cells.size() != columns[0].second.size()) throw InputError("the columns differ in length");
    table.add_column(to_utf8(name));
  }
  std::vector<std::string> row(columns.size());
  for (std::size_t index = 0; !columns.empty() && index < columns[0].second.size(); ++index) {
    for (std::size_t column = 0; column < row.size(); ++column) row[column] = to_utf8(columns[column].second[index]);
    table.add_row(std::vector<std::string_view>(row.begin(), row.end()));
  }
  return table;
}

Columns parse_output(std::string_view csv) {
  CsvParser parser(csv.substr(csv.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0), {}, "the result");
  Columns columns;
  Row row;
  if (!parser.next(row)) return columns;
  for (const std::string& name : row.cells) columns.emplace_back().first = without_guard(name);
  while (parser.next(row)) {
    row.cells.resize(columns.size());
    for (std::size_t column = 0; column < columns.size(); ++column)
      columns[column].second.emplace_back(without_guard(row.cells[column]));
  }
  return columns;
}

std::string execute(const Call& call) {
  std::string printed;
  call.run([&](const cli::Arguments& arguments, cli::Console& console) {
    cli::Capture capture;
    cli::execute(arguments, console);
    printed = std::move(capture.text);
  });
  return printed;
}

std::string analyze(const Call& call) {
  std::string notice;
  call.run([&](const cli::Arguments& arguments, cli::Console& console) {
    cli::protect_input_from_reports(arguments.input, arguments.output);
    const Monitor monitor = console.monitor();
    notice =
        sharing_notice(run(read_corpus(arguments.input, monitor), arguments.options, arguments.output, monitor).output);
  });
  return notice;
}

nb::bytes render(const Call& call, const std::string& name) {
  std::string content;
  call.run([&](const cli::Arguments& arguments, cli::Console& /*console*/) {
    const ThreadLimit limit(arguments.options.threads);
    const Study study = load_study(arguments.project.folder);
    for (const ReportFile& report : report_files()) {
      if (report.name == name) report.write(study, [&](std::string_view bytes) { content += bytes; });
    }
  });
  return nb::bytes(content.data(), content.size());
}

std::vector<std::string> read_texts(const Call& call) {
  std::vector<std::string> texts;
  call.run([&](const cli::Arguments& arguments, cli::Console& console) {
    const Monitor silent{.cancelled = console.monitor().cancelled};
    const fs::path& project = arguments.project.folder;
    const Corpus whole = project.empty() ? *read_corpus(arguments.input, silent)
                                         : read_texts_like(*load_study(project).corpus, arguments.input, silent);
    const Corpus& corpus = only_question(whole, "--embeddings");
    for (std::size_t record = 0; record < corpus.size(); ++record) {
      std::string& text = texts.emplace_back();
      for (const std::size_t column : corpus.text_columns)
        text.append(text.empty() ? "" : "\n").append(corpus.table.cell(record, column));
    }
  });
  return texts;
}

std::unique_ptr<Assigner> open_assigner(const Call& call) {
  std::unique_ptr<Assigner> assigner;
  call.run([&](const cli::Arguments& arguments, cli::Console& console) {
    assigner = std::make_unique<Assigner>(arguments.project.folder, arguments.options, console.monitor());
  });
  return assigner;
}

/// The rows of one question, for an executor.
struct Placed {
  explicit Placed(const Analysis& analysis) : codings(analysis.placements.size()), alerts(codings.size()) {
    for (const Theme* theme : all_levels(analysis)) levels.push_back(theme->id);
    for (const Placement& placement : analysis.placements) {
      statuses.push_back(static_cast<int>(placement.status));
      themes.push_back(placement.status == Status::placed ? std::optional(placement.theme) : std::nullopt);
      fits.push_back(placement.fit);
      notes.push_back(note_of(placement));
    }
    for (const Coding& coding : code_records(analysis)) codings[coding.record].push_back(pack(coding));
    for (const Alert& alert : analysis.alerts) alerts[alert.source.field.record] = alert.closeness;
  }

  std::vector<std::string> levels;
  std::vector<int> statuses;
  std::vector<std::optional<std::uint32_t>> themes;
  std::vector<float> fits;
  std::vector<std::string> notes;
  std::vector<std::vector<std::int64_t>> codings;
  std::vector<float> alerts;
};

struct OpenAssigner {
  explicit OpenAssigner(const Call& call) : assigner(open_assigner(call)) {}

  Columns assign(const Call& call) const {
    Columns columns;
    call.run([&](const cli::Arguments& arguments, cli::Console& console) {
      std::string csv;
      const auto take = [&](const Study& study) { write_documents(study, [&](auto bytes) { csv += bytes; }); };
      assigner->assign(arguments.input, take, console.monitor());
      columns = parse_output(csv);
    });
    return columns;
  }

  std::optional<Placed> place(const Call& call, bool with_mentions) const {
    std::optional<Placed> placed;
    call.run([&](const cli::Arguments& arguments, cli::Console& console) {
      const auto take = [&](const Study& study) { placed.emplace(study.questions.at(0)); };
      if (with_mentions) return take(assigner->code(arguments.input, console.monitor()));
      assigner->assign(arguments.input, take, console.monitor());
    });
    return placed;
  }

  std::unique_ptr<Assigner> assigner;
};

void copy(const Call& call, const fs::path& to, bool overwrite) {
  call.run([&](const cli::Arguments& arguments, cli::Console& console) {
    copy_project(arguments.project.folder, to, overwrite, console.monitor());
  });
}

std::vector<fs::path> export_for_assigning(const Call& call, const fs::path& to) {
  std::vector<fs::path> encoders;
  call.run([&](const cli::Arguments& arguments, cli::Console& console) {
    encoders = export_model(arguments.project.folder, to, arguments.options, console.monitor());
  });
  return encoders;
}

void add_from_corpus(const Call& call, bool are_misfits) {
  call.run([&](const cli::Arguments& arguments, cli::Console& console) {
    add(arguments.project.folder, arguments.input, are_misfits ? BatchKind::kMisfits : BatchKind::kCandidates,
        /*append=*/true, arguments.options, console.monitor());
  });
}

void report(const Call& call, const fs::path& project, const fs::path& folder,
            const std::map<int, std::size_t>& statuses, std::vector<std::array<std::size_t, 2>> answers,
            std::vector<std::array<std::size_t, 3>> codings, std::vector<std::string> themes) {
  call.run([&](const cli::Arguments& arguments, cli::Console& console) {
    CountedCorpus counted{{}, arguments.input, std::move(answers), std::move(codings), std::move(themes)};
    for (const auto& [status, records] : statuses) counted.statuses[static_cast<Status>(status)] = records;
    report_census(project, counted, folder, arguments.options, console.monitor());
  });
}

int run_program(const std::vector<nb::bytes>& given) {
  const std::vector<std::string> words = to_words(given);
  std::vector<const char*> pointers{"conspect"};
  for (const std::string& word : words) pointers.push_back(word.c_str());
  return cli::run_program(static_cast<int>(pointers.size()), pointers.data());
}

void define(nb::module_& module) {
  module.attr("version") = CONSPECT_VERSION;
  const nb::exception<Error> error(module, "Error");
  const nb::tuple bases = nb::make_tuple(error, nb::handle(PyExc_ValueError));
  const nb::exception<InputError> input_error(module, "InputError", bases);

  nb::class_<Table>(module, "Table").def("__init__", [](Table* table, const GivenColumns& columns) {
    new (table) Table(make_table(columns));
  });
  nb::class_<Call>(module, "Call")
      .def("__init__", [](Call* call, const std::vector<nb::bytes>& words, std::map<fs::path, Table> tables,
                          nb::callable write, std::size_t width) {
        new (call) Call{to_words(words), std::move(tables), std::move(write), width};
      });
  nb::class_<Placed>(module, "Placed")
      .def_ro("levels", &Placed::levels)
      .def_ro("statuses", &Placed::statuses)
      .def_ro("themes", &Placed::themes)
      .def_ro("fits", &Placed::fits)
      .def_ro("notes", &Placed::notes)
      .def_ro("codings", &Placed::codings)
      .def_ro("alerts", &Placed::alerts);
  nb::class_<OpenAssigner>(module, "Assigner")
      .def(nb::init<const Call&>())
      .def("assign", &OpenAssigner::assign)
      .def("place", &OpenAssigner::place);
  module.def("execute", execute).def("run_program", run_program).def("read_texts", read_texts).def("render", render);
  module.def("parse_output", [](const nb::bytes& csv) { return parse_output({csv.c_str(), csv.size()}); });
  module.def("analyze", analyze).def("copy_project", copy).def("export_model", export_for_assigning);
  module.def("add_from_corpus", add_from_corpus).def("report_census", report);
}

}  // namespace

}  // namespace conspect::python

NB_MODULE(_core, module) {
  conspect::python::define(module);
}
