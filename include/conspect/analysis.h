#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "conspect/input.h"
#include "conspect/options.h"

namespace conspect {

// For the outputs alone: counts from Spark, and what the papers' methods record. Null unless that ran.
struct Census;
struct D2csResult;
struct Rankings;
struct Sampling;

/// A quote equals its one source. A reconstruction is nobody's words; its sources are the nearest texts.
enum class SentenceKind { quote, written, reconstructed };

struct Sentence {
  std::string text;
  SentenceKind kind = SentenceKind::quote;
  std::vector<Source> sources;
  std::vector<std::uint32_t> similar;  // a record for each distinct text that says much the same; its own first
  bool operator==(const Sentence&) const = default;
};

using Summary = std::vector<Sentence>;

/// What came of asking a language model for a summary.
struct Writing {
  std::string lost;                  // why there is no prose, or empty
  Summary selection;                 // the sentences that prose replaced
  std::string phrase_name;           // the name that a written one replaced
  std::vector<std::string> dropped;  // a reason for each sentence screened out
  bool operator==(const Writing&) const = default;
};

enum class Level { area, theme, subtheme };

struct Theme {
  std::string id;  // such as "a2", "t7" or "s4"
  Level level = Level::theme;
  std::string parent;  // an id, or empty
  std::string name;
  std::vector<std::string> keywords;
  std::size_t size = 0;  // records whose main theme it is; see `tally` for mentions
  Summary summary;
  std::shared_ptr<const Rankings> rankings;
  std::optional<Writing> writing;
  std::shared_ptr<const Sampling> sampling;
  std::optional<float> stability;  // how well it recurs when texts are left out, from 0 to 1
  bool is_weak = false;            // another sample might well not show it
  std::optional<Sentence> positive;
  std::optional<Sentence> negative;
  bool is_given = false;    // by a codebook or an edit, so it may have no text
  std::string description;  // a codebook's
  bool is_new = false;      // in the latest batch
};

/// From `blank` on, reasons to set a record aside: `left_out` by a condition, `dismissed` by an edit.
enum class Status : std::uint8_t { placed, unplaced, blank, no_words, not_applicable, dont_know, left_out, dismissed };

/// Here and below, themes and subthemes are indices into those of the `Analysis`.
struct Placement {
  Status status = Status::unplaced;
  std::uint32_t theme = 0;  // if placed
  float fit = 0;            // how typical of it, from 0 to 1
  std::optional<std::uint32_t> subtheme;
  bool operator==(const Placement&) const = default;
};

enum class Tone : std::uint8_t { unclear, positive, negative };

/// A sentence, a clause or a list's item.
struct Mention {
  Source source;
  std::optional<std::uint32_t> theme;
  std::optional<std::uint32_t> subtheme;
  Tone tone = Tone::unclear;
  bool operator==(const Mention&) const = default;
};

/// A passage that may report something rare but serious.
struct Alert {
  Source source;
  std::string concern;  // from the watch list
  float closeness = 0;  // from 0 to 1
  bool operator==(const Alert&) const = default;
};

/// On the map, from 0 to 1.
struct Point {
  std::uint32_t record = 0;
  float x = 0;
  float y = 0;
};

/// What the latest batch says that earlier ones did not.
struct News {
  std::string batch;
  std::uint32_t first_record = 0;
  Summary summary;
};

/// How a result was reached.
struct Method {
  std::string model;  // "vectors" for the user's own
  std::string model_revision;
  std::vector<std::string> languages;  // ISO 639, commonest first
  bool used_student = false;
  std::uint64_t seed = 0;
  std::string llm;
  std::vector<std::string> ignored;  // phrases that shaped no theme
  Unit unit = Unit::text;
  std::vector<std::string> watched;
};

/// The themes of one question. Records are numbered as in its own corpus.
struct Analysis {
  std::shared_ptr<const Corpus> corpus;
  Question question;
  Method method;
  Summary summary;
  std::vector<Theme> themes;          // largest first
  std::vector<Theme> areas;           // largest first; none if the themes are few
  std::vector<Theme> subthemes;       // by theme; a theme's divide all its records
  bool has_clear_themes = true;       // false if the texts are no more related than any would be
  std::vector<Placement> placements;  // by record
  std::vector<Mention> mentions;      // in reading order
  std::vector<Alert> alerts;          // closest first, and never all that there is to find
  std::vector<Point> map;             // a fair sample
  std::optional<News> news;
  std::optional<Writing> writing;
  std::shared_ptr<const Sampling> sampling;
  std::shared_ptr<const D2csResult> d2cs;
  std::shared_ptr<const Census> census;
};

struct Batch {
  std::string name;
  std::size_t records = 0;
};

/// A run's result, with all that was added and edited since. Every output is rendered from it.
struct Study {
  std::shared_ptr<const Corpus> corpus;
  std::vector<Analysis> questions;  // one or more
  OutputOptions output;
  std::vector<Batch> batches;        // in the order of the records
  std::vector<std::string> history;  // such as "rename t3", oldest first
};

struct GroupSummary {
  std::string group;     // empty if the records were not grouped
  std::string question;  // empty if there is only one
  std::size_t records = 0;
  std::size_t set_aside = 0;  // not among `records`
  Summary summary;
  std::shared_ptr<const Rankings> rankings;
  std::optional<Writing> writing;
  std::shared_ptr<const Sampling> sampling;
};

/// Of respondents, or without such a column, of records.
struct Count {
  std::size_t raw = 0;
  double weighted = 0;
  bool operator==(const Count&) const = default;
};

/// Who mentions a theme, for whom it is the main one, and on which side they are.
struct Reach {
  Count mention;
  Count main;
  std::size_t positive = 0;
  std::size_t negative = 0;
  std::size_t mixed = 0;
  std::size_t unclear = 0;
  bool is_divided() const;  // half take a side, and each side has several, and a quarter of them
  bool operator==(const Reach&) const = default;
};

struct Tally {
  Count base;                  // what shares are of: all who were not set aside
  Count none;                  // who mention no theme
  std::vector<Reach> reaches;  // in the order of `all_levels`
};

Tally tally(const Analysis& analysis);
/// The themes, the areas and then the subthemes.
std::vector<const Theme*> all_levels(const Analysis& analysis);

}  // namespace conspect
