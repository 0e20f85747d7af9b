#include "judge/trial.h"

#include <algorithm>

#include "base/random.h"

namespace conspect {

namespace {

constexpr int kMostDraws = 64;

bool comes_from(const Sentence& sentence, std::uint32_t text, const Texts& texts) {
  const auto is_own = [&](const Source& source) { return texts.text_of(source.field.record) == text; };
  if (!sentence.sources.empty() && std::ranges::all_of(sentence.sources, is_own)) return true;
  // A model may copy a sentence and cite nothing, and two texts may share one.
  return texts[text].find(sentence.text) != std::string_view::npos;
}

/// Of two or more groups.
std::uint32_t draw_outsider(std::uint32_t group, std::span<const std::uint32_t> group_of,
                            std::span<const std::vector<Member>> groups, Random random) {
  for (int draw = 0; draw < kMostDraws; ++draw) {
    const auto text = static_cast<std::uint32_t>(random.below(group_of.size()));
    if (group_of[text] != group && group_of[text] != kNoCluster) return text;
  }
  const std::vector<Member>& others = groups[(group + 1 + random.below(groups.size() - 1)) % groups.size()];
  return others[random.below(others.size())].text;
}

}  // namespace

Verdicts try_texts(const Judge& judge, const Texts& texts, std::span<const std::vector<Member>> groups,
                   std::span<const Summary> summaries, std::uint64_t seed) {
  Verdicts verdicts(texts.ordinary());
  if (groups.size() < 2) return verdicts;
  std::vector<std::uint32_t> group_of(texts.ordinary(), kNoCluster);
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    for (const Member& member : groups[group]) group_of[member.text] = group;
  }
  std::vector<Question> questions;
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    for (const Member& member : groups[group]) {
      std::vector<std::string_view> shown;
      for (const Sentence& sentence : summaries[group]) {
        if (!comes_from(sentence, member.text, texts)) shown.push_back(sentence.text);
      }
      if (shown.empty()) continue;
      questions.push_back({member.text, shown});
      questions.push_back({draw_outsider(group, group_of, groups, Random(hash_pair(seed, member.text))), shown});
    }
  }
  const std::vector<std::optional<float>> scores = judge.score(questions);
  for (std::size_t own = 0; own < questions.size(); own += 2) {
    verdicts[questions[own].text] = {scores[own], scores[own + 1], texts.member(questions[own + 1].text).record};
  }
  return verdicts;
}

Verdicts verdicts_of_records(const Texts& texts, const Verdicts& verdicts) {
  Verdicts by_record(texts.corpus().size());
  for (std::size_t record = 0; record < by_record.size(); ++record) {
    if (const auto text = texts.text_of(record); text && *text < verdicts.size()) by_record[record] = verdicts[*text];
  }
  return by_record;
}

}  // namespace conspect
