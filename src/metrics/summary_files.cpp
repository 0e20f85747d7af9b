#include "metrics/summary_files.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/task.h"
#include "conspect/error.h"
#include "input/encoding.h"
#include "input/source.h"
#include "text/unicode.h"

namespace conspect {

namespace {

using Json = nlohmann::json;

SummaryLines lines_of(std::string_view text) {
  SummaryLines lines;
  for (const std::string_view line : split(text, '\n')) lines.emplace_back(line);
  return lines;
}

std::string group_of(const Json& object, const std::string& key, const std::string& place) {
  const auto group = object.find(object.contains(key) ? key : "group");
  if (group == object.end() || group->is_null()) return "";
  if (group->is_structured()) throw InputError(fmt::format("{}: its group must be a text or a number", place));
  return group->is_string() ? std::string(trim(group->get_ref<const std::string&>())) : group->dump();
}

FiledSummary read_object(const Json& object, const std::string& group_key, const std::string& place) {
  const auto content = object.find(object.contains("sentences") ? "sentences" : "summary");
  if (content == object.end() || !(content->is_string() || content->is_array())) {
    throw InputError(
        fmt::format(R"({} has no summary; give objects such as {{"group": "a", "summary": "..."}})", place));
  }
  FiledSummary summary{group_of(object, group_key, place)};
  if (content->is_string()) {
    summary.sentences = lines_of(content->get_ref<const std::string&>());
    return summary;
  }
  for (const Json& sentence : *content) {
    const Json& text = sentence.contains("text") ? sentence["text"] : sentence;
    if (!text.is_string()) {
      throw InputError(fmt::format(R"({}: a sentence must be a text, or an object with a "text")", place));
    }
    summary.sentences.push_back(text.get<std::string>());
  }
  return summary;
}

std::vector<FiledSummary> read_json(std::string_view text, const std::string& group_key, const ReadContext& context) {
  std::vector<FiledSummary> summaries;
  const Json whole = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (whole.is_object()) return {read_object(whole, group_key, context.name)};
  if (whole.is_array()) {
    for (const Json& item : whole) {
      summaries.push_back(read_object(item, group_key, fmt::format("{}, item {}", context.name, summaries.size() + 1)));
    }
    return summaries;
  }
  std::size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    check_cancelled(context.monitor);
    const std::string place = fmt::format("{}, line {}", context.name, ++number);
    if (trim(line).empty()) continue;
    const Json object = Json::parse(line, nullptr, /*allow_exceptions=*/false);
    if (object.is_discarded()) throw InputError(fmt::format("{} is not JSON; check that the file is whole", place));
    summaries.push_back(read_object(object, group_key, place));
  }
  return summaries;
}

/// A text may well begin with a bracket, so without a telling name only valid JSON counts.
bool is_json(std::string_view text, const std::string& extension) {
  if (extension == ".json" || extension == ".jsonl" || extension == ".ndjson") return true;
  const std::string_view start = trim(text);
  return (start.starts_with('{') || start.starts_with('[')) &&
         (Json::accept(start) || (start.starts_with('{') && Json::accept(start.substr(0, start.find('\n')))));
}

}  // namespace

std::vector<FiledSummary> read_summaries(const std::filesystem::path& file, const std::string& group_key,
                                         const Monitor& monitor) {
  const InputOptions options;
  const ReadContext context{file == "-" ? "standard input" : file.string(), options, monitor};
  const std::string extension = extension_of(file);
  std::error_code missing;
  if (std::filesystem::is_directory(file, missing) || extension == ".csv" || extension == ".tsv" ||
      extension == ".xlsx" || extension == ".docx" || extension == ".pdf") {
    throw InputError(fmt::format("{}: summaries are read from JSON, JSON Lines or plain text files", context.name));
  }
  const std::string text = decode(read_bytes(file, monitor), context).text;
  std::vector<FiledSummary> summaries;
  if (is_json(text, extension)) {
    summaries = read_json(text, group_key, context);
  } else if (!trim(text).empty()) {
    summaries.push_back({.sentences = lines_of(text)});
  }
  if (summaries.empty()) throw InputError(fmt::format("{} holds no summary; check that it was written", context.name));
  return summaries;
}

}  // namespace conspect
