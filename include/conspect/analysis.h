#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "conspect/options.h"
#include "conspect/summary.h"

namespace conspect {

enum class Level { area, theme, subtheme };

struct Theme {
  /// Such as "t7"; an area's begins with "a", and a subtheme's with "s".
  std::string id;
  Level level = Level::theme;
  /// The id of the theme one level up, or empty.
  std::string parent;
  std::string name;
  std::vector<std::string> keywords;
  /// The records whose main theme it is. `tally` counts those that mention it.
  std::size_t size = 0;
  Summary summary;
  std::optional<Rankings> rankings;
  std::optional<Writing> writing;
  std::optional<Sampling> sampling;
  /// How well it recurs when some texts are left out, from 0 to 1. An area has the mean of its themes'.
  std::optional<float> stability;
  /// Whether another sample of texts might well not show it.
  bool is_weak = false;
  /// A quote for each side that it has.
  std::optional<Sentence> positive;
  std::optional<Sentence> negative;
  /// Whether the user named it, in a codebook or an edit. Only such a theme may have no text.
  bool is_given = false;
  /// A codebook's, or empty.
  std::string description;
  /// Whether the latest batch brought it.
  bool is_new = false;

  bool operator==(const Theme&) const = default;
};

/// What became of a record. All but the first two are reasons to set it aside.
enum class Status : std::uint8_t {
  placed,
  unplaced,
  blank,
  no_words,
  not_applicable,
  dont_know,
  /// By a condition on its cells.
  left_out,
  /// By an edit.
  dismissed,
};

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

enum class Tone : std::uint8_t { unclear, positive, negative };

/// A sentence, a clause or a list's item, with what it is about.
struct Mention {
  Source source;
  /// Indices into `Analysis::themes` and `Analysis::subthemes`, where it has such.
  std::optional<std::uint32_t> theme;
  std::optional<std::uint32_t> subtheme;
  Tone tone = Tone::unclear;

  bool operator==(const Mention&) const = default;
};

/// A passage that may report something rare but serious.
struct Alert {
  Source source;
  /// The name of an entry of the watch list.
  std::string concern;
  /// From 0 to 1.
  float closeness = 0;

  bool operator==(const Alert&) const = default;
};

/// A record's place on the map. Both coordinates run from 0 to 1.
struct Point {
  std::uint32_t record = 0;
  float x = 0;
  float y = 0;

  bool operator==(const Point&) const = default;
};

/// What the latest batch brought.
struct News {
  std::string batch;
  /// The records from this one on are the batch's.
  std::uint32_t first_record = 0;
  /// What it says that earlier batches did not. Empty if there is nothing of the kind.
  Summary summary;

  bool operator==(const News&) const = default;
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
  /// What the themes were found among; never `automatic`.
  Unit unit = Unit::text;
  /// The names in the watch list. Empty if nothing was looked for.
  std::vector<std::string> watched;

  bool operator==(const Method&) const = default;
};

struct Census;

/// The themes of one question. Its records are numbered as in its own corpus.
struct Analysis {
  /// The question's records, with the question's text columns: one, or several that are joined.
  std::shared_ptr<const Corpus> corpus;
  Question question;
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
  /// In the order of their records, and then as they stand in the text. A record that is set aside has none.
  std::vector<Mention> mentions;
  /// The closest first. They are never all that there is to find.
  std::vector<Alert> alerts;
  /// A fair sample of the distinct texts.
  std::vector<Point> map;
  /// If texts were added.
  std::optional<News> news;
  /// Of `summary`.
  std::optional<Writing> writing;
  std::optional<Sampling> sampling;
  /// If that method found the themes.
  std::optional<D2csResult> d2cs;
  /// If the records are a sample of a corpus that was counted elsewhere: those counts, which replace their own.
  std::shared_ptr<const Census> census;
};

/// Records that were read together.
struct Batch {
  std::string name;
  std::size_t records = 0;

  bool operator==(const Batch&) const = default;
};

/// The result of a run, with all that was added and edited since. Every output is rendered from it.
struct Study {
  /// All the records, with all the text columns.
  std::shared_ptr<const Corpus> corpus;
  /// One or more.
  std::vector<Analysis> questions;
  OutputOptions output;
  /// In the order of the records.
  std::vector<Batch> batches;
  /// What was done since the run, such as "rename t3", the oldest first.
  std::vector<std::string> history;
};

/// The records of an analysis, by what became of them.
struct Counts {
  std::size_t total = 0;
  std::size_t placed = 0;
  std::size_t unplaced = 0;
  std::size_t set_aside = 0;
  /// The reasons that occur, each with its records.
  std::vector<std::pair<Status, std::size_t>> reasons;

  /// The records that were not set aside.
  std::size_t base() const { return placed + unplaced; }
};

Counts count_records(const Analysis& analysis);
/// A record counts once for each question that it was put.
Counts count_records(const Study& study);

/// "t7" for the seventh of the level `theme`; among several questions, such as "q2-t7".
std::string theme_id(const Analysis& analysis, Level level, std::size_t number);

/// The themes, the areas and then the subthemes.
std::vector<const Theme*> all_levels(const Analysis& analysis);
/// The themes of an area, or the subthemes of a theme; the largest first.
std::vector<const Theme*> children_of(const Theme& parent, const Analysis& analysis);

/// The words that the outputs use.
std::string_view name_of(Status status);
std::string_view name_of(Level level);
std::string_view name_of(Tone tone);
std::string_view name_of(Unit unit);

}  // namespace conspect
