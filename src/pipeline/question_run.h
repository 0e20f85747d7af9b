#pragma once

#include <memory>

#include "pipeline/embedding.h"
#include "pipeline/servers.h"
#include "store/project.h"

namespace conspect {

/// All that a project keeps of one question.
struct Outcome {
  Analysis analysis;
  Fitted fitted;
  TextVectors vectors;
  /// What the encoder learnt from the texts, if anything.
  std::optional<TermTable> table;
};

/// Finds one question's themes and describes them. If it has no text, every record is set aside.
Outcome analyse_question(const Question& question, const std::shared_ptr<const Corpus>& whole, Options options,
                         Chat* chat, const Caches& caches, const Monitor& monitor);

/// By record: set aside, or else unplaced.
std::vector<Placement> unplaced_records(const Texts& texts);

/// By record, as `Fitted::text_hashes`.
std::vector<std::uint64_t> hash_records(const Texts& texts);
/// By ordinary text.
std::vector<std::uint64_t> hash_texts(const Texts& texts);

}  // namespace conspect
