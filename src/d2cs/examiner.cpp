#include "d2cs/examiner.h"

#include <algorithm>

#include "d2cs/drafts.h"
#include "metrics/cluster_measures.h"
#include "metrics/silhouette.h"

namespace conspect {

namespace {

constexpr std::size_t kSilhouetteTexts = 20'000;

std::vector<std::uint32_t> clusters_of_records(const Clustering& clustering, const Texts& texts, const Priors& priors) {
  std::vector<std::uint32_t> clusters(texts.corpus().size(), kNoCluster);
  for (std::size_t record = 0; record < clusters.size(); ++record) {
    const auto text = texts.text_of(record);
    if (text && *text < texts.ordinary()) clusters[record] = clustering.cluster_of[*text];
  }
  for (std::size_t index = 0; index < priors.textless.size(); ++index)
    clusters[priors.textless[index]] = clustering.cluster_of[texts.ordinary() + index];
  return clusters;
}

double sampled_silhouette(const VectorFile& vectors, const Clustering& clustering) {
  std::vector<std::uint32_t> texts;
  std::vector<std::uint32_t> labels;
  for (std::uint32_t text = 0; text < vectors.rows() && texts.size() < kSilhouetteTexts; ++text) {
    if (clustering.cluster_of[text] == kNoCluster) continue;
    texts.push_back(text);
    labels.push_back(clustering.cluster_of[text]);
  }
  return silhouette(vectors.read(texts), Partition::from_labels(labels));
}

}  // namespace

std::vector<std::vector<Member>> members_of(const Clustering& clustering, const Texts& texts) {
  std::vector<std::vector<Member>> groups(clustering.clusters);
  for (std::size_t text = 0; text < texts.ordinary(); ++text) {
    if (clustering.cluster_of[text] != kNoCluster) groups[clustering.cluster_of[text]].push_back(texts.member(text));
  }
  return groups;
}

Feedback Examiner::operator()(const Clustering& clustering, const Clustering& second_run) {
  const Texts& texts = material.texts;
  D2csRound round{.cluster_of = clusters_of_records(clustering, texts, priors), .clusters = clustering.clusters};
  round.silhouette = sampled_silhouette(vectors, clustering);
  const Balance balance = size_balance(round.cluster_of);
  round.balance = balance.evenness;
  round.largest_share = balance.largest_share;
  round.amji = average_max_jaccard(round.cluster_of, clusters_of_records(second_run, texts, priors));

  const std::vector<std::vector<Member>> groups = members_of(clustering, texts);
  std::vector<Summary> summaries = select_sentences(material, summarizer, groups);
  if (chat != nullptr) {
    // For the prose of each theme and of the whole.
    most_clusters = std::max(groups.size(), most_clusters);
    chat->reserve(most_clusters + 1);
    std::vector<std::vector<std::string_view>> samples;
    samples.reserve(groups.size());
    for (const std::vector<Member>& group : groups) samples.push_back(sample_of(group, shown));
    summaries = draft_and_refine(*chat, options.d2cs.refine_model, std::move(summaries), samples, material);
    std::vector<Work> works;
    for (std::size_t group = 0; group < groups.size(); ++group)
      works.push_back({paragraph_of(summaries[group]), samples[group]});
    round.ratings = mean_ratings(rate(*chat, works, options.d2cs.judge_model));
  }
  const std::size_t unasked = chat != nullptr ? chat->unasked() : 0;
  Verdicts verdicts = try_texts(judge, texts, groups, summaries, options.seed);
  for (const std::optional<Verdict>& verdict : verdicts_of_records(texts, verdicts)) {
    if (verdict) round.success.count(*verdict);
  }
  return {std::move(round), std::move(verdicts), chat != nullptr && chat->unasked() > unasked};
}

}  // namespace conspect
