#pragma once

#include <memory>

#include "d2cs/loop.h"
#include "llm/chat.h"
#include "summary/summarizer.h"

namespace conspect {

/// The ordinary texts of each cluster.
std::vector<std::vector<Member>> members_of(const Clustering& clustering, const Texts& texts);

/// Summarizes, judges and measures the clusters of a round. The references outlive it.
struct Examiner {
  Feedback operator()(const Clustering& clustering, const Clustering& second_run);

  const Material& material;
  const Summarizer& summarizer;
  const Judge& judge;
  /// If there is one, it drafts, refines and rates the summaries.
  Chat* chat;
  /// What it is shown of each ordinary text.
  std::span<const std::string_view> shown;
  /// The ordinary texts', for the silhouette.
  const VectorFile& vectors;
  const Priors& priors;
  const Options& options;
  /// In any round so far.
  std::size_t most_clusters = 0;
};

}  // namespace conspect
