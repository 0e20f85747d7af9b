#include "themes/subthemes.h"

#include <algorithm>

#include "base/indices.h"
#include "base/task.h"
#include "base/vector_math.h"
#include "metrics/silhouette.h"
#include "themes/levels.h"

namespace conspect {

namespace {

constexpr std::size_t kFewestToDivide = 60;
constexpr std::size_t kBigShare = 25;  // one in so many
constexpr std::size_t kAlwaysBig = 400;
constexpr std::size_t kDivisionSampleTexts = 800;
constexpr std::size_t kBlockTexts = 1024;

std::vector<std::uint32_t> texts_of(std::span<const Member> members, std::size_t most) {
  std::vector<std::uint32_t> texts(std::min(members.size(), most));
  std::ranges::transform(members.first(texts.size()), texts.begin(), &Member::text);
  return texts;
}

}  // namespace

bool is_big_theme(std::size_t members, std::size_t texts) {
  return members >= kAlwaysBig || (members >= kFewestToDivide && members * kBigShare >= texts);
}

std::vector<Subtheme> find_subthemes(std::span<const Member> members, const VectorFile& vectors,
                                     const Controls& controls, std::uint64_t seed, const Monitor& monitor,
                                     std::size_t count) {
  const std::vector<std::uint32_t> texts = texts_of(members, kDivisionSampleTexts);
  Matrix sample = vectors.read(texts);
  const std::vector<float> mean = mean_row(sample);
  sample = controls.remove_from(std::move(sample), texts);
  const std::vector<float> controlled_mean = mean_row(sample);
  for (std::size_t row = 0; row < sample.rows(); ++row) add_scaled(sample.row(row), controlled_mean, -1);
  normalize_rows(sample);
  const Division division =
      count > 0 ? choose_level(sample, {count, seed}, monitor) : choose_sublevel(sample, seed, monitor);
  Matrix directions = group_sums(sample, division.partition);
  normalize_rows(directions);

  std::vector<Subtheme> parts;
  for (std::size_t part = 0; part < directions.rows(); ++part) {
    const std::span<const float> direction = directions.row(part);
    parts.push_back({{direction.begin(), direction.end()}, -dot(direction, mean), division.stability[part]});
  }
  std::vector<float> scores(parts.size());
  for (std::size_t first = 0; first < members.size(); first += kBlockTexts) {
    check_cancelled(monitor);
    const Matrix block = vectors.read(texts_of(members.subspan(first), kBlockTexts));
    for (std::size_t row = 0; row < block.rows(); ++row) {
      dot_each(directions, block.row(row), scores);
      for (std::size_t part = 0; part < parts.size(); ++part) scores[part] += parts[part].bias;
      parts[best_index(scores)].members.push_back(members[first + row]);
    }
  }
  std::erase_if(parts, [](const Subtheme& part) { return part.members.empty(); });
  if (parts.size() < 2) parts.clear();
  return parts;
}

}  // namespace conspect
