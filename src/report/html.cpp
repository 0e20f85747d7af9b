#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/corpus.h"
#include "base/embedded.h"
#include "report/masked_study.h"
#include "report/page.h"
#include "report/report.h"
#include "text/unicode.h"

namespace conspect {

namespace {

using Json = nlohmann::ordered_json;

// With the scripts, the page stays under 25 MB.
constexpr std::size_t kMostDataBytes = 22'000'000;
constexpr std::size_t kTightest = 7;

/// With no "<", nothing in it can end the script element that holds it.
std::string safe_in_script(const Json& json) {
  const std::string plain = json.dump();
  std::string safe;
  for (const std::string_view piece : split(plain, '<')) safe.append(safe.empty() ? "" : "\\u003c").append(piece);
  return safe;
}

Json describe_study(const Study& study, const OutputOptions& output) {
  const Corpus& corpus = *study.corpus;
  const auto name_of_column = [&](std::optional<std::size_t> column) {
    return column ? corpus.table.columns()[*column] : "";
  };
  Json batches = Json::array();
  for (const Batch& batch : study.batches) batches.push_back({{"name", batch.name}, {"records", batch.records}});
  return {{"name", corpus.name},
          {"version", CONSPECT_VERSION},
          {"conditions", corpus.conditions},
          {"weightColumn", name_of_column(corpus.weight_column)},
          {"respondentColumn", name_of_column(corpus.respondent_column)},
          {"batches", std::move(batches)},
          {"history", study.history},
          {"omitsTexts", output.omit_texts},
          {"notices",
           {{"masking", output.redact ? kMaskingNotice : ""},
            {"weak", kWeakNotice},
            {"alerts", kAlertsNotice},
            {"noTrend", kNoTrendNotice},
            {"noDifference", kNoDifferenceNotice}}}};
}

/// As much as fits.
std::string page_data(const Study& study, const OutputOptions& output) {
  std::vector<Findings> findings;
  findings.reserve(study.questions.size());
  for (const Analysis& analysis : study.questions) findings.emplace_back(study, analysis);
  const auto answers = static_cast<double>(std::max<std::size_t>(count_records(study).base(), 1));
  for (std::size_t tightness = 0;; ++tightness) {
    Json page = describe_study(study, output);
    page["tightness"] = tightness;
    for (std::size_t index = 0; index < findings.size(); ++index) {
      const Analysis& analysis = study.questions[index];
      const PageRoom room{static_cast<double>(count_records(analysis).base()) / answers, tightness, output.omit_texts};
      page["questions"].push_back(describe_question(analysis, findings[index], room));
    }
    std::string data = safe_in_script(page);
    if (data.size() <= kMostDataBytes || tightness == kTightest) return data;
  }
}

std::string_view web_file(std::string_view name, std::string_view extension) {
  return embedded_file(fmt::format("web/{}.{}", name, extension)).value();
}

/// The modules become one, so their imports go.
std::string join_modules(std::span<const std::string_view> names) {
  std::string script;
  for (const std::string_view name : names) {
    for (const std::string_view line : split(web_file(name, "js"), '\n')) {
      if (!line.starts_with("import ")) script.append(line).append("\n");
    }
  }
  return script;
}

std::string render_page(const Study& study, const OutputOptions& output) {
  std::string style = fmt::format("{}{}", web_file("report", "css"), web_file("charts", "css"));
  std::vector<std::string_view> modules{"dom",  "data",    "view", "counts", "texts", "quotes",  "themes",
                                        "time", "columns", "map",  "theme",  "about", "overview"};
  const auto add_if_used = [&](std::string_view name, auto part) {
    if (std::ranges::none_of(study.questions, [&](const Analysis& analysis) { return analysis.*part != nullptr; }))
      return;
    style += web_file(name, "css");
    modules.push_back(name);
  };
  add_if_used("vec2summ", &Analysis::sampling);
  add_if_used("stars", &Analysis::d2cs);
  modules.emplace_back("report");
  return fmt::format(fmt::runtime(web_file("report", "html")), fmt::arg("style", style),
                     fmt::arg("script", join_modules(modules)), fmt::arg("data", page_data(study, output)));
}

}  // namespace

std::string render_html(const Study& study) {
  return study.output.redact ? render_page(masked(study), study.output) : render_page(study, study.output);
}

}  // namespace conspect
