#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "conspect/papers.h"

namespace conspect {

struct EmbeddingOptions {
  std::string model;              // a name on the Hugging Face hub, a folder or "lexical"; by default, by language
  std::filesystem::path vectors;  // a .npy file with a row for each record, instead of a model
  bool thorough = false;          // every text goes through the transformer, in 32-bit floats
  std::string url;                // an OpenAI-compatible server that knows `model`
};

/// An OpenAI-compatible server, whose key comes from the environment. The limits also hold for one of embeddings.
struct LlmOptions {
  std::string url;  // such as "http://localhost:11434/v1"; if empty, no text is sent
  std::string model;
  std::size_t max_calls = 0;  // in a job, but for cached ones; 0 sets no limit
  std::size_t parallel = 4;
  double timeout_seconds = 300;  // for one attempt
  std::filesystem::path cache;   // for a job without a folder; by default in the user's cache
};

enum class SummarizerKind { coverage, tedes, vec2summ };

struct SummaryOptions {
  SummarizerKind summarizer = SummarizerKind::coverage;
  std::size_t words = 0;  // at most; 0 allows 60 for a theme and 120 for the whole
  TedesOptions tedes;
  Vec2SummOptions vec2summ;
};

enum class GroupingMethod { automatic, d2cs };

/// What themes are found among. By default sentences where each text ranges over the same subjects, as reviews do.
enum class Unit { automatic, text, sentence };

/// An entry of a codebook or a watch list.
struct Code {
  std::string name;
  std::string description;
  std::vector<std::string> examples;
  std::string question;  // if it is for only one
};

struct OutputOptions {
  bool xlsx = false;
  bool omit_texts = false;  // the report holds only the quotes
  bool redact = false;      // masks emails, phones, cards and `masked_names`, except in the database
  std::vector<std::string> masked_names;
};

/// The defaults suit any corpus.
struct Options {
  EmbeddingOptions embedding;
  SummaryOptions summary;
  LlmOptions llm;
  GroupingMethod method = GroupingMethod::automatic;
  D2csOptions d2cs;
  std::size_t themes = 0;           // 0 finds the number
  bool place_all = false;           // however poor the fit; later texts too
  std::vector<std::string> ignore;  // phrases that should shape no theme or name
  bool keep_brands = false;         // lets names shape themes, even if they go with no subject
  Unit unit = Unit::automatic;
  std::vector<Code> codebook;              // more themes are found among the rest
  std::optional<std::vector<Code>> watch;  // by default: abuse, danger, fraud and privacy
  OutputOptions output;
  bool overwrite = false;   // even a project with edits or added batches
  std::size_t threads = 0;  // 0 takes all; no result depends on it
  std::uint64_t seed = 0;
};

/// From a table with columns named as the members above, or a list of names. Errors name `option`.
std::vector<Code> read_codes(const std::filesystem::path& file, std::string_view option);

}  // namespace conspect
