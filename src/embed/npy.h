#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "base/files.h"
#include "base/matrix.h"

namespace conspect {

/// What comes before the values in a NumPy file of float32.
std::string npy_header(std::size_t rows, std::size_t columns);

/// A NumPy file that holds a matrix of float16, float32, float64 or int8, in either order of bytes or axes.
class NpyMatrix {
 public:
  /// Throws `InputError`.
  explicit NpyMatrix(const std::filesystem::path& path);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  /// Scaled to unit length. Throws `InputError` for a value that is not finite.
  Matrix read(std::span<const std::uint32_t> rows) const;

 private:
  void read_header(std::string_view header);
  double decode(const char* bytes) const;
  [[noreturn]] void refuse(std::string_view reason) const;

  std::filesystem::path path_;
  File file_;
  std::uint64_t values_offset_ = 0;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t value_bytes_ = 0;
  bool big_endian_ = false;
  bool column_major_ = false;
};

}  // namespace conspect
