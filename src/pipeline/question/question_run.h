#pragma once

#include <memory>

#include "pipeline/models/embedding.h"
#include "pipeline/models/servers.h"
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

}  // namespace conspect
