#include "d2cs/condense.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "llm/prompt_data.h"
#include "summary/coverage.h"
#include "summary/prose/screen.h"
#include "text/display.h"

namespace conspect {

namespace {

// With the reply, this fits a context of 4,096 tokens. A longer text is first cut down by `coverage`.
constexpr std::size_t kMostShownBytes = 10'000;
constexpr std::size_t kMostShownWords = 1200;

/// Sentences of the text, in its own order.
std::string choose_sentences(const Material& material, std::uint32_t text, std::size_t words) {
  const Member alone{text, 1, material.texts.member(text).record};
  const CoverageSummarizer coverage;
  const Pool pool(material, {&alone, 1}, coverage.most_sentences());
  std::vector<Statement> chosen = coverage.choose(pool, words).quotes;
  if (chosen.empty() && !pool.sentences.empty()) chosen.push_back(pool.sentences[0]);
  std::ranges::sort(chosen, {}, &Statement::position);
  std::string joined;
  for (const Statement& statement : chosen) joined += fmt::format("{}\n\n", pool.text(statement));
  return joined;
}

std::vector<std::string> ask_to_condense(Chat& chat, const Material& material, std::span<const std::uint32_t> texts,
                                         std::size_t words) {
  const std::size_t wanted = std::min<std::size_t>(words, 200);
  std::vector<Prompt> prompts(texts.size());
  parallel_for(texts.size(), [&](std::size_t index) {
    std::string shown(material.texts[texts[index]]);
    if (shown.size() > kMostShownBytes) shown = choose_sentences(material, texts[index], kMostShownWords);
    prompts[index] = {
        .instructions = fmt::format(
            "Condense the text into one paragraph of at most ten sentences and {} words, in the text's own language. "
            "Keep its subject, its terms and its main points. Add nothing, and do not speak of \"the text\".",
            wanted),
        .data = labelled_datum("Text", shown, kMostShownBytes),
        .max_tokens = 3 * wanted + 50};
  });
  const std::vector<Reply> replies = chat.ask(prompts, "Condensing long texts");
  std::vector<Claim> claims;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const std::string_view reply = replies[index].text;
    claims.push_back({count_words(reply) > words ? "" : trim(reply), {material.texts[texts[index]]}});
  }
  const std::vector<bool> is_close =
      keep_to_sources(claims, material.texts.languages(), material.encoders, material.monitor);
  std::vector<std::string> short_forms;
  for (std::size_t index = 0; index < texts.size(); ++index)
    short_forms.emplace_back(is_close[index] ? claims[index].text : "");
  if (const std::size_t lost = std::ranges::count(short_forms, ""); lost > 0) {
    note(material.monitor, fmt::format("The language model did not condense {}; sentences were chosen instead",
                                       counted(lost, "long text")));
  }
  return short_forms;
}

}  // namespace

std::vector<std::uint32_t> find_long_texts(const Texts& texts, std::size_t words) {
  std::vector<std::uint32_t> found;
  for (std::uint32_t text = 0; text < texts.ordinary(); ++text) {
    if (texts[text].size() > words && count_words(texts[text]) > words) found.push_back(text);
  }
  return found;
}

Condensed::Condensed(const Material& material, std::size_t words, Chat* chat) {
  const std::vector<std::uint32_t> long_texts = find_long_texts(material.texts, words);
  if (chat != nullptr && !long_texts.empty()) short_forms_ = ask_to_condense(*chat, material, long_texts, words);
  short_forms_.resize(long_texts.size());
  const auto ordinary = material.texts.all().first(material.texts.ordinary());
  texts_.assign(ordinary.begin(), ordinary.end());
  Task task(material.monitor, "Condensing long texts", static_cast<double>(long_texts.size()));
  parallel_for(long_texts.size(), [&](std::size_t index) {
    if (short_forms_[index].empty()) short_forms_[index] = choose_sentences(material, long_texts[index], words);
    texts_[long_texts[index]] = short_forms_[index];
    task.advance();
  });
}

}  // namespace conspect
