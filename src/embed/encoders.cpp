#include "embed/encoders.h"

#include <algorithm>
#include <array>

#include "base/parallel.h"
#include "base/vector_math.h"

namespace conspect {

namespace {

float measure_unrelated_cosine(const Encoder& encoder) {
  static constexpr std::array<std::string_view, 8> kUnrelated{"The soup needs more salt.",
                                                              "Parliament passed the budget late on Friday.",
                                                              "My printer jams on every second page.",
                                                              "Penguins huddle to survive the winter.",
                                                              "She scored twice in the final.",
                                                              "How do I renew a passport?",
                                                              "Iron rusts faster near the sea.",
                                                              "The choir sang out of tune."};
  const Matrix vectors = encode_units(encoder, kUnrelated, {});
  float total = 0;
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    for (std::size_t other = 0; other < row; ++other) total += dot(vectors.row(row), vectors.row(other));
  }
  constexpr float kPairs = kUnrelated.size() * (kUnrelated.size() - 1.0F) / 2;
  return std::clamp(total / kPairs, 0.0F, 0.999F);
}

}  // namespace

Encoders::Encoders(std::shared_ptr<const Encoder> teacher, std::shared_ptr<const Encoder> student)
    : precise(std::move(teacher)),
      quick(student ? std::move(student) : precise),
      unrelated_cosine(precise->knows_meanings() ? measure_unrelated_cosine(*precise) : 0) {}

Matrix encode_units(const Encoder& encoder, std::span<const std::string_view> texts, const Monitor& monitor) {
  Task task(without_progress(monitor), "", 0);
  Matrix vectors = encoder.encode(texts, task);
  normalize_rows(vectors);
  return vectors;
}

VectorFile encode_to_file(const Encoder& encoder, std::span<const std::string_view> texts, const Monitor& monitor) {
  VectorFile file(texts.size(), encoder.dimensions());
  Task task(monitor, "Embedding", total_bytes(texts));
  for (std::size_t begin = 0, end = 0; begin < texts.size(); begin = end) {
    end = block_end(texts, begin);
    const Matrix block = encoder.encode(texts.subspan(begin, end - begin), task);
    parallel_blocks(block.rows(), 512, [&](std::size_t from, std::size_t to) {
      file.write(begin + from, block.view().row_range(from, to));
    });
  }
  return file;
}

}  // namespace conspect
