#include "store/values.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "analysis/sampling_json.h"
#include "base/corpus.h"
#include "base/files.h"
#include "conspect/error.h"
#include "d2cs/result.h"
#include "summary/tedes/rankings.h"

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& stored, const std::optional<Value>& value) { stored = value ? json(*value) : json(); }
  static void from_json(const json& stored, std::optional<Value>& value) {
    value = stored.is_null() ? std::nullopt : std::optional(stored.get<Value>());
  }
};

template <typename Value>
struct nlohmann::adl_serializer<std::shared_ptr<const Value>> {
  static void to_json(json& stored, const std::shared_ptr<const Value>& value) {
    stored = value ? json(*value) : json();
  }
  static void from_json(const json& stored, std::shared_ptr<const Value>& value) {
    value = stored.is_null() ? nullptr : std::make_shared<Value>(stored.get<Value>());
  }
};

namespace conspect {

using Json = nlohmann::json;

void to_json(Json& json, const Matrix& matrix) {
  const std::string_view bytes = bytes_of(matrix.values());
  json = {
      {"rows", matrix.rows()}, {"columns", matrix.columns()}, {"values", Json::binary({bytes.begin(), bytes.end()})}};
}

void from_json(const Json& json, Matrix& matrix) {
  const Json::binary_t& bytes = json.at("values").get_binary();
  const std::uint32_t rows = json.at("rows");
  const std::uint32_t columns = json.at("columns");
  if (bytes.size() % sizeof(float) != 0 || bytes.size() / sizeof(float) != std::size_t{rows} * columns)
    throw Error("a matrix has the wrong size");
  matrix = Matrix(rows, columns);
  if (!bytes.empty()) std::memcpy(matrix.values().data(), bytes.data(), bytes.size());
}

void to_json(Json& json, const Sampling& sampling) {
  json = Json::parse(sampling_to_json(sampling, /*with_projection=*/true));
}

void from_json(const Json& json, Sampling& sampling) {
  sampling = sampling_from_json(json.dump());
}

namespace {

template <typename... Values>
constexpr bool count_from_zero(Values... values) {
  int next = 0;
  return ((static_cast<int>(values) == next++) && ...);
}

}  // namespace

// Enumerations are stored as their numbers, so a new value goes at the end; and matrices as they lie in memory.
static_assert(count_from_zero(Level::area, Level::theme, Level::subtheme));
static_assert(count_from_zero(Tone::unclear, Tone::positive, Tone::negative));
static_assert(count_from_zero(Unit::automatic, Unit::text, Unit::sentence));
static_assert(count_from_zero(SentenceKind::quote, SentenceKind::written, SentenceKind::reconstructed));
static_assert(count_from_zero(SummarizerKind::coverage, SummarizerKind::tedes, SummarizerKind::vec2summ));
static_assert(count_from_zero(D2csStop::unchanged, D2csStop::not_improved, D2csStop::last_round,
                              D2csStop::nothing_judged));
static_assert(std::endian::native == std::endian::little);

// These names are the stored format: a member that is renamed must still be read under its old name. One that is
// missing gets its default, so members can be added.
#define STORED NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT
STORED(Field, record, column)
STORED(Source, field, start, end)
STORED(Sentence, text, kind, sources, similar)
STORED(Ranking::Entry, name, score)
STORED(Ranking, best, total)
STORED(Rankings, topics, terms, documents)
STORED(Writing, lost, selection, phrase_name, dropped)
STORED(Theme, id, level, parent, name, keywords, size, summary, rankings, writing, sampling, stability, is_weak,
       positive, negative, is_given, description, is_new)
STORED(Verdict, own, other, outsider)
STORED(SuccessRate, judged, passed, tied, incomplete, passed_as_published)
STORED(D2csRound, cluster_of, clusters, success, silhouette, balance, largest_share, amji, purity, ratings)
STORED(Polish, theme, rewritten, ratings)
STORED(D2csResult, judge, neighbours, condensed, sentences, filtered, prior_edges, rounds, kept_round, stop, polish,
       verdicts)
STORED(Alert, source, concern, closeness)
STORED(Point, record, x, y)
STORED(News, batch, first_record, summary)
STORED(Method, model, model_revision, languages, used_student, seed, llm, ignored, unit, watched)
STORED(Question, id, name, value, columns)
STORED(Analysis, question, method, summary, has_clear_themes, alerts, map, news, writing, sampling, d2cs)
STORED(Code, name, description, examples, question)
STORED(OutputOptions, xlsx, omit_texts, redact, masked_names)
STORED(Batch, name, records)
STORED(Settings, model, thorough, used_server, summarizer, words, watch, place_all, ignore, keep_brands, unit)
STORED(Corpus, name, questions, text_columns, joins_texts, question_column, weight_column, respondent_column, id_column,
       date_column, compare_columns, score_columns, group_column, control_columns, conditions)
STORED(LanguageUse, code, share, stop_words)
STORED(Conventions, languages, signatures)
STORED(EncoderIdentity, name, revision)
STORED(Space, mean, projection)
STORED(ThemeModel, encoder, space, weights, biases, centroids, thresholds, cores, core_thresholds, strays, stability)
STORED(SecondThemeModel, typical_fit, mean, centroids, catch_all_rows)
STORED(ToneModel, weights, bias, subjectivity, is_debate)
STORED(Concern, name, examples, direction, offset, cues, cue_weights)
STORED(WatchModel, concerns, harmless)
STORED(MentionModel, themes, tone, watch)
STORED(Fork, key, branches, rules)
STORED(Fitted, conventions, model, theme_of_row, forks, theme_of_nothing, subtheme_rules, mentions, corrected, hidden,
       last_number, last_area, last_subtheme, side_themes)
STORED(TermTable, terms, idf, vectors, mean, spread)
#undef STORED

namespace {

/// These words are the stored format, whatever the reports call them.
constexpr auto kStatuses =
    std::to_array<std::pair<Status, std::string_view>>({{Status::placed, "placed"},
                                                        {Status::unplaced, "unplaced"},
                                                        {Status::blank, "blank"},
                                                        {Status::no_words, "no words"},
                                                        {Status::not_applicable, "not applicable"},
                                                        {Status::dont_know, "don't know"},
                                                        {Status::left_out, "left out by --where"},
                                                        {Status::dismissed, "removed by an edit"}});

std::string to_cbor(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

}  // namespace

std::string roles_to_json(const Corpus& corpus) {
  Json json = corpus;
  json["columns"] = corpus.table.columns();
  return json.dump();
}

void read_roles(std::string_view json, Corpus& corpus) {
  const Json stored = Json::parse(json);
  stored.get_to(corpus);
  for (const Json& name : stored.at("columns")) corpus.table.add_column(name);
}

std::string settings_to_json(const Project& project) {
  Json json = project.settings;
  json["output"] = project.study.output;
  json["batches"] = project.study.batches;
  json["version"] = CONSPECT_VERSION;
  // A folder's path need not be UTF-8.
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void read_settings(std::string_view json, Project& project) {
  const Json stored = Json::parse(json);
  stored.get_to(project.settings);
  stored.at("output").get_to(project.study.output);
  stored.at("batches").get_to(project.study.batches);
}

std::string analysis_to_json(const Analysis& analysis) {
  return Json(analysis).dump();
}

void read_analysis(std::string_view json, Analysis& analysis) {
  Json::parse(json).get_to(analysis);
}

std::string_view status_to_text(Status status) {
  for (const auto& [own, text] : kStatuses) {
    if (own == status) return text;
  }
  throw Error("a status has no stored form");
}

Status read_status(std::string_view text) {
  for (const auto& [status, own] : kStatuses) {
    if (own == text) return status;
  }
  throw Error("a record has an unknown status");
}

std::string theme_to_json(const Theme& theme) {
  return Json(theme).dump();
}

Theme read_theme(std::string_view json) {
  return Json::parse(json);
}

CborParts fitted_to_cbor(const Fitted& fitted) {
  const Json json = fitted;
  CborParts parts;
  for (const auto& member : json.items()) parts.emplace(member.key(), to_cbor(member.value()));
  return parts;
}

Fitted read_fitted(const CborParts& parts) {
  if (!parts.contains("model")) throw Error("a question's model is missing");
  Json json;
  for (const auto& [name, bytes] : parts) json[name] = Json::from_cbor(bytes);
  return json;
}

std::string table_to_cbor(const TermTable& table) {
  return to_cbor(table);
}

TermTable read_term_table(std::string_view cbor) {
  TermTable table = Json::from_cbor(cbor);
  const bool is_student = !table.mean.empty();
  const auto is_no_token = [](std::uint64_t term) { return term >> 24U != 0; };
  if (table.idf.size() != table.terms.size() || table.vectors.rows() != table.terms.size() ||
      (is_student && (table.mean.size() != table.vectors.columns() || std::ranges::any_of(table.terms, is_no_token)))) {
    throw Error("an encoder's table does not fit together");
  }
  return table;
}

}  // namespace conspect
