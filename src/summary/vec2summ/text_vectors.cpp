#include "summary/vec2summ/text_vectors.h"

#include <algorithm>

#include "base/vector_math.h"
#include "summary/vec2summ/noise.h"

namespace conspect::vec2summ {

namespace {

constexpr std::size_t kBlockRows = 512;

Matrix read_rows(const VectorFile& vectors, std::span<const Member> members) {
  std::vector<std::uint32_t> rows(members.size());
  std::ranges::transform(members, rows.begin(), &Member::text);
  return vectors.read(rows);
}

}  // namespace

MemberVectors::MemberVectors(const Texts& texts, const Encoder& encoder, const VectorFile* known, bool keeps_lengths,
                             const Monitor& monitor)
    : file_(texts.size(), encoder.dimensions()), lengths_(keeps_lengths ? texts.size() : 0) {
  Task task(monitor, "Embedding for Vec2Summ", total_bytes(texts.all()));
  for (std::size_t begin = 0, end = 0; begin < texts.size(); begin = end) {
    end = block_end(texts.all(), begin);
    std::vector<std::size_t> rows;
    std::vector<std::string> cleaned;
    for (std::size_t text = begin; text < end; ++text) {
      std::string clean = without_noise(texts[text]);
      if (known != nullptr && text < known->rows() && split_on_space(clean) == split_on_space(texts[text])) {
        file_.write(text, known->read(text, text + 1));
        task.advance(static_cast<double>(texts[text].size()));
      } else {
        rows.push_back(text);
        cleaned.push_back(std::move(clean));
      }
    }
    Matrix encoded = encoder.encode(std::vector<std::string_view>(cleaned.begin(), cleaned.end()), task);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      if (keeps_lengths) lengths_[rows[index]] = normalize(encoded.row(index));
      file_.write(rows[index], encoded.view().row_range(index, index + 1));
    }
  }
}

Matrix MemberVectors::directions(std::span<const Member> members) const {
  return read_rows(file_, members);
}

Moments MemberVectors::moments(std::span<const Member> members, const Monitor& monitor) const {
  return gather_moments(file_, lengths_, members, monitor);
}

Moments gather_moments(const VectorFile& vectors, std::span<const float> lengths, std::span<const Member> members,
                       const Monitor& monitor) {
  Moments moments(vectors.columns());
  for (std::size_t begin = 0; begin < members.size(); begin += kBlockRows) {
    check_cancelled(monitor);
    const std::span<const Member> block = members.subspan(begin, std::min(kBlockRows, members.size() - begin));
    Matrix rows = read_rows(vectors, block);
    std::vector<std::uint32_t> weights;
    for (const Member& member : block) {
      if (!lengths.empty()) scale(rows.row(weights.size()), lengths[member.text]);
      weights.push_back(member.weight);
    }
    moments.add(rows, weights);
  }
  return moments;
}

}  // namespace conspect::vec2summ
