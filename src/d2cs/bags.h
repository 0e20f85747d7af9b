#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/vector_file.h"
#include "embed/encoder.h"
#include "text/detection.h"

namespace conspect {

/// Several texts' sentences in one list.
struct SentenceList {
  SentenceList(std::span<const std::string_view> texts, const Languages& languages, const Monitor& monitor);

  std::vector<std::string_view> all;
  /// Where each text's sentences start, and then where the last ones end.
  std::vector<std::size_t> starts{0};
};

/// Each text as a bag of unit vectors: those of its sentences that count towards the distance.
class Bags {
 public:
  /// `vectors` must outlive this; `starts` are as in `SentenceList`. Rows of zeros do not count.
  Bags(const VectorFile& vectors, std::vector<std::size_t> starts, const Monitor& monitor);
  /// A bag for each row.
  static Bags of_one(const VectorFile& vectors, const Monitor& monitor);

  std::size_t size() const { return starts_.size() - 1; }
  Matrix operator[](std::size_t text) const;
  /// The rows of `vectors()` that count for a text.
  std::vector<std::size_t> rows_of(std::size_t text) const;
  /// In all bags.
  std::size_t sentences() const;
  const VectorFile& vectors() const { return vectors_; }
  void leave_out(std::size_t row) { counts_[row] = 0; }

 private:
  const VectorFile& vectors_;
  std::vector<std::size_t> starts_;
  std::vector<char> counts_;
};

}  // namespace conspect
