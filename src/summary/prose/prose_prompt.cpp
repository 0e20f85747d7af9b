#include "summary/prose/prose_prompt.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/indices.h"
#include "llm/prompt_data.h"
#include "summary/prose/quotations.h"
#include "text/display.h"
#include "text/sentences.h"

namespace conspect {

namespace {

constexpr std::size_t kWordsPerSentence = 18;
constexpr std::size_t kMostCitations = 6;
constexpr std::size_t kMostNameWords = 8;
constexpr std::size_t kMostNameBytes = 120;
// What hosted models allow in one reply.
constexpr std::size_t kMostTokens = 4000;

constexpr std::string_view kInstructions =
    "You summarize what a group of texts says. The numbered statements were {} them, and are all that you know.\n"
    "Write in {}, in at most {} and {} words in all. Put the most important point first, and join statements that "
    "agree. Report in the third person, in plain words and without quotation marks.\n"
    "Use only what the statements say. Keep their numbers, names and negations as they are, and do not guess how many "
    "people said a thing.\n"
    "For each sentence, give in \"sources\" the numbers of the statements that it rests on, and no others.";
constexpr std::string_view kNameInstruction =
    "\nIn \"name\", give the group's subject as a heading of two to five words, with capitals as in a sentence.";

constexpr std::string_view kSchema = R"({{"type": "object", "properties": {{{0}
  "sentences": {{"type": "array", "minItems": 1, "maxItems": {2}, "items": {{"type": "object", "properties": {{
    "sources": {{"type": "array", "minItems": 1, "maxItems": {3}, "items": {{"type": "integer"}}}},
    "text": {{"type": "string"}}}}, "required": ["sources", "text"], "additionalProperties": false}}}}}},
  "required": [{1}"sentences"], "additionalProperties": false}})";

/// Without marks such as "[2]" or "[1, 3]", nor the space before them.
std::string without_citation_marks(std::string text) {
  for (std::size_t open = 0; (open = text.find('[', open)) != std::string::npos;) {
    const std::size_t close = text.find_first_not_of("0123456789, ", open + 1);
    if (close == std::string::npos || close == open + 1 || text[close] != ']') {
      ++open;
      continue;
    }
    open -= open > 0 && text[open - 1] == ' ' ? 1 : 0;
    text.erase(open, close + 1 - open);
  }
  return text;
}

}  // namespace

bool is_reconstructed(const Summary& selection) {
  return std::ranges::find(selection, SentenceKind::reconstructed, &Sentence::kind) != selection.end();
}

Prompt prose_prompt(const Brief& brief, const Language& language) {
  std::vector<std::string_view> statements;
  for (const Sentence& sentence : brief.selection) statements.emplace_back(sentence.text);
  const std::size_t sentences = std::max<std::size_t>(1, std::min(brief.words / kWordsPerSentence, statements.size()));
  const bool has_name = language.code() != "und" && !language.name().empty();
  Prompt prompt{.instructions = fmt::format(
                    kInstructions, is_reconstructed(brief.selection) ? "rebuilt, roughly, from" : "taken from",
                    has_name ? language.name() : "their language", counted(sentences, "sentence"), brief.words),
                .data = numbered_data("Statements", statements),
                .schema = fmt::format(kSchema, brief.wants_name ? R"("name": {"type": "string"},)" : "",
                                      brief.wants_name ? R"("name", )" : "", sentences, kMostCitations),
                // Outside English a word may take four tokens, and the JSON around a sentence takes forty.
                .max_tokens = std::min(kMostTokens, 60 + 4 * brief.words + 40 * sentences)};
  if (brief.wants_name) prompt.instructions += kNameInstruction;
  prompt.instructions += brief.more_instructions;
  prompt.data += brief.more_data;
  return prompt;
}

std::vector<Draft> read_drafts(const Reply& reply, const Brief& brief, const Language& language) {
  std::vector<Draft> drafts;
  for (std::size_t item = 0; reply.values.contains(fmt::format("/sentences/{}/text", item)); ++item) {
    std::vector<std::uint32_t> cited;
    for (std::size_t place = 0;
         const auto number = reply.number_at(fmt::format("/sentences/{}/sources/{}", item, place)); ++place) {
      if (*number >= 1 && *number <= static_cast<double>(brief.selection.size())) {
        cited.push_back(static_cast<std::uint32_t>(*number) - 1);
      }
    }
    sort_unique(cited);
    const std::string text = without_citation_marks(printable(reply.at(fmt::format("/sentences/{}/text", item))));
    for (const Span span : split_sentences(text, language)) {
      const std::string_view sentence = unquoted(span.in(text));
      if (count_characters(sentence, is_letter) > 0) drafts.push_back({std::string(sentence), cited});
    }
  }
  return drafts;
}

std::string read_name(const Reply& reply) {
  const std::string line = without_citation_marks(printable(reply.at("/name")));
  std::string_view name = unquoted(line);
  if (name.ends_with('.')) name.remove_suffix(1);
  const bool is_heading =
      count_characters(name, is_letter) > 0 && name.size() <= kMostNameBytes && count_words(name) <= kMostNameWords;
  return is_heading ? std::string(name) : "";
}

}  // namespace conspect
