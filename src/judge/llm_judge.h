#pragma once

#include <string>

#include "judge/judge.h"
#include "llm/chat.h"

namespace conspect {

/// Asks a language model for a score from 0 to 100, in one call for each pairing.
class LlmJudge final : public Judge {
 public:
  /// `texts` are what it is shown of each text. They and `chat` must outlive this. An empty `model` is the chat's own.
  LlmJudge(Chat& chat, std::span<const std::string_view> texts, std::string model);

  std::vector<Score> score(std::span<const Pairing> pairings) const override;

 private:
  Chat& chat_;
  std::span<const std::string_view> texts_;
  std::string model_;
};

}  // namespace conspect
