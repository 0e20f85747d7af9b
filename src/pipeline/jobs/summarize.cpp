#include <algorithm>
#include <map>

#include "base/corpus.h"
#include "base/parallel.h"
#include "conspect/run.h"
#include "embed/lexical_encoder.h"
#include "input/questions.h"
#include "pipeline/models/embedding.h"
#include "pipeline/models/servers.h"
#include "pipeline/question/grouping.h"
#include "pipeline/question/summarizers.h"
#include "pipeline/question/writing.h"
#include "summary/vec2summ/vec2summ.h"

namespace conspect {

namespace {

/// TeDeS needs vectors only to count similar texts, which is no reason to fetch a model. The screen is one.
Options without_needless_model(Options options) {
  if (options.summary.summarizer == SummarizerKind::tedes && options.embedding.model.empty() &&
      options.llm.url.empty() && options.embedding.url.empty()) {
    options.embedding.model = kLexicalModel;
  }
  return options;
}

std::vector<GroupSummary> summarize_question(const Corpus& corpus, const Options& options, Servers& servers,
                                             const Monitor& monitor) {
  const std::unique_ptr<Summarizer> summarizer = make_summarizer(options, monitor);
  const Texts texts(corpus, monitor);
  std::map<std::string_view, std::vector<std::uint32_t>> records_by_group;
  for (std::uint32_t record = 0; record < corpus.size(); ++record) {
    if (corpus.is_left_out(record)) continue;
    records_by_group[corpus.group_column ? trim(corpus.table.cell(record, *corpus.group_column)) : ""].push_back(
        record);
  }
  std::vector<GroupSummary> summaries;
  std::vector<std::vector<Member>> groups;
  for (const auto& [value, records] : records_by_group) {
    std::vector<Member> members = members_of(texts, records);
    GroupSummary& summary = summaries.emplace_back(GroupSummary{.group = std::string(value)});
    for (const Member& member : members) summary.records += member.weight;
    summary.set_aside = records.size() - summary.records;
    if (!members.empty()) groups.push_back(std::move(members));
  }
  if (groups.empty()) return summaries;

  const std::size_t words = words_or(options.summary.words, kWholeSummaryWords);
  const Encoders encoders = open_encoders(texts, without_needless_model(options), monitor, {servers.replies.cache()},
                                          count_inversions(options, groups.size()));
  const Material material{.texts = texts, .encoders = encoders, .monitor = monitor};
  std::vector<Digest> digests =
      options.summary.summarizer == SummarizerKind::vec2summ && !corpus.group_column
          ? std::vector{reconstruct_all(material, *summarizer, wants_themes(options.summary.vec2summ), options)}
          : summarizer->summarize(material, groups, words);
  auto digest = digests.begin();
  for (GroupSummary& summary : summaries) {
    if (summary.records == 0) continue;
    summary.summary = std::move(digest->summary);
    summary.sampling = std::move(digest->sampling);
    summary.rankings = std::move(digest++->rankings);
  }
  if (servers.chat) write_groups(*servers.chat, material, groups, words, summaries);
  return summaries;
}

void renumber(Summary& summary, const Question& question) {
  for (Sentence& sentence : summary) {
    for (Source& source : sentence.sources) source.field.record = question.in_whole(source.field.record);
    for (std::uint32_t& record : sentence.similar) record = question.in_whole(record);
  }
}

}  // namespace

std::vector<GroupSummary> summarize(const std::shared_ptr<const Corpus>& corpus, const Options& options,
                                    const Monitor& monitor) {
  const ThreadLimit limit(options.threads);
  if (!options.embedding.vectors.empty())
    note(monitor, "--vectors has none for sentences, so they are compared by their words");
  Servers servers(*corpus, options, {}, monitor);
  std::vector<GroupSummary> all;
  for (const Question& question : find_questions(*corpus)) {
    for (GroupSummary& summary : summarize_question(*corpus_of(question, corpus), options, servers, monitor)) {
      if (!question.id.empty()) summary.question = question.name;
      renumber(summary.summary, question);
      if (summary.writing) renumber(summary.writing->selection, question);
      all.push_back(std::move(summary));
    }
  }
  if (std::ranges::none_of(all, &GroupSummary::records)) refuse_textless(*corpus);
  return all;
}

}  // namespace conspect
