#include "judge/llm_judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "llm/prompt_data.h"

namespace conspect {

namespace {

constexpr const char* kInstructions =
    "You are given the summary of a group of texts, and one text. Score how well the summary describes what that text "
    "is about: 0 if they are unrelated, 50 if they share a broad subject only, 100 if the text makes the summary's "
    "main points. Use the whole scale.";
constexpr const char* kSchema =
    R"({"type": "object", "properties": {"score": {"type": "integer", "minimum": 0, "maximum": 100}},)"
    R"( "required": ["score"], "additionalProperties": false})";
constexpr std::size_t kReplyTokens = 32;
// Bounds the memory that prompts take.
constexpr std::size_t kCallsAtOnce = 20'000;

}  // namespace

LlmJudge::LlmJudge(Chat& chat, std::span<const std::string_view> texts, std::string model)
    : chat_(chat), texts_(texts), model_(std::move(model)) {}

std::vector<Score> LlmJudge::score(std::span<const Pairing> pairings) const {
  std::vector<Score> scores;
  while (scores.size() < pairings.size()) {
    std::vector<Prompt> prompts;
    for (const Pairing& pairing :
         pairings.subspan(scores.size(), std::min(kCallsAtOnce, pairings.size() - scores.size()))) {
      // The summary comes first, as servers reuse their work on a prompt's start.
      prompts.push_back({kInstructions,
                         labelled_datum("Summary", fmt::to_string(fmt::join(pairing.summary, " "))) +
                             labelled_datum("Text", texts_[pairing.text]),
                         kSchema, kReplyTokens, model_});
    }
    for (const Reply& reply : chat_.ask(prompts, "Judging")) {
      scores.push_back({std::optional<float>(reply.number_at("/score")), reply.was_asked});
    }
  }
  return scores;
}

}  // namespace conspect
