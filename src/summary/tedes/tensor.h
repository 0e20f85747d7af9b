#pragma once

#include "summary/tedes/topics.h"

namespace conspect::tedes {

/// The term x topic x document tensor of the paper's section 3.4, kept as its two factors: entry (i, j, k) is the
/// tf-idf of term i in document k if topic j has that term, and else 0.
struct Tensor {
  std::size_t terms = 0;
  /// By topic: the terms that it has, each with the value 1.
  std::vector<SparseRow> topics;
  /// By document: its terms' tf-idf weights.
  std::vector<SparseRow> documents;
  /// By document: how many equal slices it stands for.
  std::vector<double> copies;
};

/// Terms are numbered as the collection's stems. The paper does not define its tf-idf, so this is the lexical
/// encoder's: (1 + ln count) x ln(1 + documents / those that hold the term). Without the last 1, the words that
/// all documents share would weigh nothing, and one document would give a zero tensor.
Tensor build_tensor(const Collection& collection, std::span<const Topic> topics);

/// A score for each index of a tensor's three modes. None is negative.
struct Scores {
  std::vector<double> terms;
  std::vector<double> topics;
  /// Of one copy of each.
  std::vector<double> documents;
};

/// The unit vectors of the rank-(1,1,1) Tucker decomposition (equation 6), by alternating least squares from the
/// HOSVD. No entry of the tensor is negative, so the signs can be, and are, all positive. A step is linear in the
/// entries of the two factors. A zero tensor gives zeros.
Scores decompose(const Tensor& tensor, const Monitor& monitor);

/// The paper's baseline (section 4.1): the mean of the entries that each slice has.
Scores average_entries(const Tensor& tensor);

}  // namespace conspect::tedes
