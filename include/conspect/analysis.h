#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "conspect/corpus.h"
#include "conspect/d2cs.h"
#include "conspect/vec2summ.h"

namespace conspect {

/// A range of bytes in a text as it was read, before any cleaning.
struct Source {
  Field field;
  std::uint32_t start = 0;
  std::uint32_t end = 0;

  bool operator==(const Source&) const = default;
};

enum class SentenceKind {
  /// Equal to the bytes of its one source.
  quote,
  written,
  /// Nobody's words. Its sources are the nearest texts, each whole; `similar` may be empty.
  reconstructed,
};

/// One sentence of a summary.
struct Sentence {
  std::string text;
  SentenceKind kind = SentenceKind::quote;
  std::vector<Source> sources;
  /// A record for each distinct text that says much the same: its own, and then the closest first.
  std::vector<std::uint32_t> similar;

  bool operator==(const Sentence&) const = default;
};

using Summary = std::vector<Sentence>;

/// The head of a ranked list.
struct Ranking {
  struct Entry {
    std::string name;
    double score = 0;

    bool operator==(const Entry&) const = default;
  };

  /// The highest score first.
  std::vector<Entry> best;
  /// How many were ranked.
  std::size_t total = 0;

  bool operator==(const Ranking&) const = default;
};

/// What TeDeS ranks on its way to a summary. Documents are distinct texts, each named by a record's id.
struct Rankings {
  Ranking topics;
  Ranking terms;
  Ranking documents;

  bool operator==(const Rankings&) const = default;
};

/// What came of asking a language model to write a summary.
struct Writing {
  /// Why there is no prose, such as "the reply was cut off"; the summary is then the summarizer's own. Else empty.
  std::string lost;
  /// The summarizer's sentences, if prose took their place.
  Summary selection;
  /// The name made of the texts' own phrases, if a written one took its place.
  std::string phrase_name;
  /// For each sentence that the screen dropped, the reason.
  std::vector<std::string> dropped;

  bool operator==(const Writing&) const = default;
};

enum class Level { area, theme, subtheme };

struct Theme {
  /// Such as "t7"; an area's begins with "a", and a subtheme's with "s".
  std::string id;
  Level level = Level::theme;
  /// The id of the theme one level up, or empty.
  std::string parent;
  std::string name;
  std::vector<std::string> keywords;
  /// In records.
  std::size_t size = 0;
  Summary summary;
  std::optional<Rankings> rankings;
  std::optional<Writing> writing;
  std::optional<Sampling> sampling;
  /// How well it recurs when some texts are left out, from 0 to 1. An area has the mean of its themes'.
  std::optional<float> stability;
  /// Whether another sample of texts might well not show it.
  bool is_weak = false;

  bool operator==(const Theme&) const = default;
};

/// What became of a record. All but the first two are reasons to set it aside.
enum class Status : std::uint8_t { placed, unplaced, blank, no_words, not_applicable, dont_know };

struct Placement {
  Status status = Status::unplaced;
  /// If placed: an index into `Analysis::themes`.
  std::uint32_t theme = 0;
  /// If placed: how typical of the theme the text is, from 0 to 1.
  float fit = 0;
  /// If its theme has subthemes: an index into `Analysis::subthemes`.
  std::optional<std::uint32_t> subtheme;

  bool operator==(const Placement&) const = default;
};

/// How a result was reached.
struct Method {
  /// The encoder's name, or "vectors" for the user's own; and a fingerprint of its weights.
  std::string model;
  std::string model_revision;
  /// Codes of ISO 639, the commonest first.
  std::vector<std::string> languages;
  /// Whether a student of the model embedded some of the texts.
  bool used_student = false;
  std::uint64_t seed = 0;
  /// The language model that was asked for prose, or empty.
  std::string llm;
  /// The words and phrases that shaped no theme.
  std::vector<std::string> ignored;

  bool operator==(const Method&) const = default;
};

/// The result of a run. Every output is rendered from it.
struct Analysis {
  std::shared_ptr<const Corpus> corpus;
  Method method;
  Summary summary;
  /// Of the level `theme`, the largest first.
  std::vector<Theme> themes;
  /// The level above, the largest first: none if the themes are few, and else each theme is in one.
  std::vector<Theme> areas;
  /// The level below, in the order of their themes. Those of one theme divide all its records.
  std::vector<Theme> subthemes;
  /// False if the texts are no more related than any sentences would be.
  bool has_clear_themes = true;
  /// One for each record.
  std::vector<Placement> placements;
  /// Of `summary`.
  std::optional<Writing> writing;
  std::optional<Sampling> sampling;
  /// If that method found the themes.
  std::optional<D2csResult> d2cs;
};

/// The records of an analysis, by what became of them.
struct Counts {
  std::size_t total = 0;
  std::size_t placed = 0;
  std::size_t unplaced = 0;
  std::size_t set_aside = 0;
  /// The reasons that occur, each with its records.
  std::vector<std::pair<Status, std::size_t>> reasons;

  /// What shares are of: the records that were not set aside.
  std::size_t base() const { return placed + unplaced; }
};

Counts count_records(const Analysis& analysis);

/// The themes, the areas and then the subthemes.
std::vector<const Theme*> all_levels(const Analysis& analysis);
/// The themes of an area, or the subthemes of a theme; the largest first.
std::vector<const Theme*> children_of(const Theme& parent, const Analysis& analysis);

/// The words that the outputs use.
std::string_view name_of(Status status);
std::string_view name_of(Level level);
std::string_view name_of(SentenceKind kind);

/// A summary of the records that share a value.
struct GroupSummary {
  /// Empty if the records were not grouped.
  std::string group;
  /// The records that were summarized, and those that were set aside.
  std::size_t records = 0;
  std::size_t set_aside = 0;
  Summary summary;
  std::optional<Rankings> rankings;
  std::optional<Writing> writing;
  std::optional<Sampling> sampling;
};

}  // namespace conspect
