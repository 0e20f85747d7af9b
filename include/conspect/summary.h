#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "conspect/corpus.h"
#include "conspect/vec2summ.h"

namespace conspect {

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

/// A summary of the records that share a value.
struct GroupSummary {
  /// Empty if the records were not grouped.
  std::string group;
  /// Empty if there is only one.
  std::string question;
  /// The records that were summarized, and those that were set aside.
  std::size_t records = 0;
  std::size_t set_aside = 0;
  Summary summary;
  std::optional<Rankings> rankings;
  std::optional<Writing> writing;
  std::optional<Sampling> sampling;
};

/// The word that the outputs use.
std::string_view name_of(SentenceKind kind);

}  // namespace conspect
