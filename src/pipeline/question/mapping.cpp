#include "pipeline/question/mapping.h"

#include <algorithm>

#include "base/task.h"
#include "graph/layout.h"

namespace conspect {

namespace {

constexpr std::size_t kMostPoints = 20'000;
constexpr std::size_t kNeighbours = 12;
constexpr std::size_t kRowsAtOnce = 2048;

Matrix read_reduced(const VectorFile& vectors, std::size_t rows, const Space& space, const Monitor& monitor) {
  const bool is_fitted = space.projection.rows() > 0;
  Matrix reduced(0, is_fitted ? space.projection.rows() : vectors.columns());
  for (std::size_t begin = 0; begin < rows; begin += kRowsAtOnce) {
    check_cancelled(monitor);
    Matrix block = vectors.read(begin, std::min(rows, begin + kRowsAtOnce));
    if (is_fitted) block = space.reduce(space.centre(std::move(block)));
    for (std::size_t row = 0; row < block.rows(); ++row) reduced.add_row(block.row(row));
  }
  return reduced;
}

}  // namespace

std::vector<Point> map_texts(const Texts& texts, const VectorFile& vectors, const Space& space, std::uint64_t seed,
                             const Monitor& monitor) {
  const std::size_t count = std::min(texts.ordinary(), kMostPoints);
  if (count == 0) return {};
  // Its first columns are the principal components.
  const Matrix reduced = read_reduced(vectors, count, space, monitor);
  const Matrix places = lay_out(nearest_neighbours(reduced, kNeighbours, monitor), reduced, seed, monitor);
  std::vector<Point> points;
  points.reserve(count);
  for (std::size_t text = 0; text < count; ++text)
    points.push_back({texts.member(text).record, places.row(text)[0], places.row(text)[1]});
  return points;
}

}  // namespace conspect
