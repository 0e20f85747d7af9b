#include "themes/centres.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/vector_math.h"

namespace conspect {

Matrix sample_vectors(std::span<const Member> members, const VectorFile& vectors, std::size_t most) {
  std::vector<std::uint32_t> texts;
  for (const Member& member : members.first(std::min(members.size(), most))) {
    if (member.text < vectors.rows()) texts.push_back(member.text);
  }
  return vectors.read(texts);
}

Centres::Centres(std::span<const std::vector<Member>> groups, const VectorFile& vectors)
    : mean(vectors.columns()), directions(groups.size(), vectors.columns()) {
  constexpr std::size_t kSample = 300;
  parallel_for(groups.size(), [&](std::size_t group) {
    std::ranges::copy(mean_row(sample_vectors(groups[group], vectors, kSample)), directions.row(group).begin());
  });
  // Less than the whole mean, so that a lone group keeps a direction.
  for (std::size_t group = 0; group < groups.size(); ++group)
    add_scaled(mean, directions.row(group), 1 / (static_cast<float>(groups.size()) + 1));
  for (std::size_t group = 0; group < groups.size(); ++group) add_scaled(directions.row(group), mean, -1);
  normalize_rows(directions);
}

std::optional<std::size_t> find_catch_all(std::span<const std::vector<Member>> groups, const VectorFile& vectors) {
  constexpr std::size_t kFewestGroups = 4;
  constexpr std::size_t kSample = 300;
  // Texts with this mean cosine have a subject, however close the others are.
  constexpr float kOwnSubjectCosine = 0.22F;
  if (groups.size() < kFewestGroups) return {};
  std::vector<float> total(vectors.columns());
  std::vector<float> cosines(groups.size(), 1);
  float texts = 0;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const Matrix sample = sample_vectors(groups[group], vectors, kSample);
    if (sample.rows() == 0) continue;
    const std::vector<float> mean = mean_row(sample);
    cosines[group] = dot(mean, mean);
    add_scaled(total, mean, static_cast<float>(groups[group].size()));
    texts += static_cast<float>(groups[group].size());
  }
  const auto loosest = std::ranges::min_element(cosines);
  if (*loosest >= kOwnSubjectCosine || *loosest * texts * texts >= dot(total, total)) return {};
  return loosest - cosines.begin();
}

}  // namespace conspect
