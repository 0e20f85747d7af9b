#include "embed/npy.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>

#include "conspect/error.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kLongestHeader = 4096;
constexpr std::size_t kMostColumns = 16'384;

/// What follows a key in the header, which is a Python dictionary.
std::string_view value_after(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', std::min(header.find(key), header.size()));
  return colon == std::string_view::npos ? "" : trim(header.substr(colon + 1));
}

std::uint64_t unsigned_from(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    value = (value << 8U) | static_cast<unsigned char>(bytes[big_endian ? index : bytes.size() - 1 - index]);
  }
  return value;
}

File open_input(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path))
    throw InputError(fmt::format("--vectors {}: no such file", path.string()));
  return {path, O_RDONLY};
}

}  // namespace

std::string npy_header(std::size_t rows, std::size_t columns) {
  constexpr std::size_t kLength = 118;  // so that the values start at a multiple of 64
  const std::string fields =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns);
  return fmt::format("{}\x01{}{}{}{:<{}}\n", kMagic, '\0', static_cast<char>(kLength), '\0', fields, kLength - 1);
}

NpyMatrix::NpyMatrix(const std::filesystem::path& path) : path_(path), file_(open_input(path)) {
  std::string start(std::min<std::uint64_t>(file_.size(), kLongestHeader), '\0');
  file_.read_at(0, std::as_writable_bytes(std::span(start)));
  if (!start.starts_with(kMagic) || start.size() < 12) refuse("it is not a NumPy array; save it with numpy.save");
  const std::size_t length_bytes = start[6] == 1 ? 2 : 4;
  const std::uint64_t length = unsigned_from(std::string_view(start).substr(8, length_bytes), false);
  values_offset_ = 8 + length_bytes + length;
  read_header(std::string_view(start).substr(8 + length_bytes, length));
  if (values_offset_ > file_.size() || (file_.size() - values_offset_) / (columns_ * value_bytes_) < rows_) {
    refuse("it is cut short; save it again");
  }
}

void NpyMatrix::read_header(std::string_view header) {
  const std::string_view type = value_after(header, "'descr'").substr(0, 5);
  const std::string_view kind = type.substr(std::min<std::size_t>(type.size(), 2));
  if (kind != "f2'" && kind != "f4'" && kind != "f8'" && kind != "i1'") {
    refuse("its values are not floats; convert them with .astype(\"float32\")");
  }
  big_endian_ = type[1] == '>';
  value_bytes_ = static_cast<std::size_t>(kind[1] - '0');
  column_major_ = value_after(header, "'fortran_order'").starts_with("True");
  std::string_view shape = value_after(header, "'shape'");
  shape = shape.substr(0, shape.find(')'));
  std::vector<std::size_t> sides;
  for (const std::string_view side : split(shape.substr(shape.empty() ? 0 : 1), ',')) {
    const std::string_view digits = trim(side);
    if (!digits.empty()) std::from_chars(digits.begin(), digits.end(), sides.emplace_back());
  }
  if (sides.size() != 2 || sides[1] == 0 || sides[1] > kMostColumns) {
    refuse(
        fmt::format("its shape is {}), and must be (records, 1 to {} dimensions)", shape, with_commas(kMostColumns)));
  }
  rows_ = sides[0];
  columns_ = sides[1];
}

double NpyMatrix::decode(const char* bytes) const {
  const std::uint64_t bits = unsigned_from({bytes, value_bytes_}, big_endian_);
  if (value_bytes_ == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (value_bytes_ == 8) return std::bit_cast<double>(bits);
  if (value_bytes_ == 1) return static_cast<std::int8_t>(bits);
  return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(bits)));
}

Matrix NpyMatrix::read(std::span<const std::uint32_t> rows) const {
  Matrix vectors(rows.size(), columns_);
  // A row that is scattered over the file is gathered from a map; else nothing need stay in memory.
  const std::optional<MappedFile> mapped = column_major_ ? std::make_optional<MappedFile>(path_) : std::nullopt;
  std::string bytes(columns_ * value_bytes_, '\0');
  std::vector<double> values(columns_);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (!mapped) file_.read_at(values_offset_ + rows[index] * bytes.size(), std::as_writable_bytes(std::span(bytes)));
    double squares = 0;
    for (std::size_t column = 0; column < columns_; ++column) {
      values[column] = decode(mapped ? &mapped->bytes()[values_offset_ + (column * rows_ + rows[index]) * value_bytes_]
                                     : &bytes[column * value_bytes_]);
      squares += values[column] * values[column];
    }
    if (!std::isfinite(squares)) refuse(fmt::format("the row of record {} holds NaN or infinity", rows[index] + 1));
    const double scale = squares > 0 ? 1 / std::sqrt(squares) : 0;
    std::ranges::transform(values, vectors.row(index).begin(),
                           [&](double value) { return static_cast<float>(value * scale); });
  }
  return vectors;
}

void NpyMatrix::refuse(std::string_view reason) const {
  throw InputError(fmt::format("--vectors {}: {}", path_.string(), reason));
}

}  // namespace conspect
