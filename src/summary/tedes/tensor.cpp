#include "summary/tedes/tensor.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/task.h"

namespace conspect::tedes {

namespace {

constexpr int kMostSteps = 1000;
constexpr double kSettled = 1e-10;

using Vector = std::vector<double>;

/// A factor of the tensor, with a row for each topic or document. A row with n copies is scaled by the root of n,
/// which gives the same decomposition as n rows.
struct Factor {
  std::span<const SparseRow> rows;
  Vector scales;
  std::size_t terms;

  /// By term: the rows summed with these weights.
  Vector combine(const Vector& weights) const {
    Vector sums(terms);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (const SparseEntry& entry : rows[row]) sums[entry.column] += weights[row] * scales[row] * entry.value;
    }
    return sums;
  }

  /// By row: its product with a vector of terms.
  Vector project(const Vector& by_term) const {
    Vector products(rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (const SparseEntry& entry : rows[row]) products[row] += by_term[entry.column] * scales[row] * entry.value;
    }
    return products;
  }

  Vector squares_by_term() const {
    Vector sums(terms);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (const SparseEntry& entry : rows[row]) sums[entry.column] += std::pow(scales[row] * entry.value, 2);
    }
    return sums;
  }
};

Vector times(Vector values, const Vector& factors) {
  std::ranges::transform(values, factors, values.begin(), std::multiplies());
  return values;
}

/// Replaces `current` with the direction of `next`, and returns the largest change.
double step_to(Vector& current, const Vector& next) {
  const double length = std::sqrt(std::inner_product(next.begin(), next.end(), next.begin(), 0.0));
  double change = 0;
  for (std::size_t index = 0; index < next.size(); ++index) {
    const double value = length > 0 ? next[index] / length : 0;
    change = std::max(change, std::abs(value - current[index]));
    current[index] = value;
  }
  return change;
}

/// The leading singular vector of the tensor unfolded along the rows of `mode`. That unfolding's Gram matrix is
/// M D M', where the diagonal D holds each term's sum of squares in the other factor.
Vector leading_vector(const Factor& mode, const Factor& other, const Monitor& monitor) {
  const Vector diagonal = other.squares_by_term();
  Vector vector = mode.scales;
  for (int step = 0; step < kMostSteps; ++step) {
    check_cancelled(monitor);
    if (step_to(vector, mode.project(times(mode.combine(vector), diagonal))) < kSettled) break;
  }
  return vector;
}

/// By term: the sum of a factor's entries, and their number.
struct Totals {
  Vector sums;
  Vector counts;

  Totals(std::span<const SparseRow> rows, const Vector& copies, std::size_t terms) : sums(terms), counts(terms) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (const SparseEntry& entry : rows[row]) {
        sums[entry.column] += copies[row] * entry.value;
        counts[entry.column] += copies[row];
      }
    }
  }

  /// The mean entry of each slice that a row of the other factor makes with this one.
  Vector means(std::span<const SparseRow> rows) const {
    Vector result;
    for (const SparseRow& row : rows) {
      double sum = 0;
      double count = 0;
      for (const SparseEntry& entry : row) {
        sum += entry.value * sums[entry.column];
        count += counts[entry.column];
      }
      result.push_back(count > 0 ? sum / count : 0);
    }
    return result;
  }
};

void weigh_by_tf_idf(Tensor& tensor) {
  const Vector holders = Totals(tensor.documents, tensor.copies, tensor.terms).counts;
  const double documents = std::accumulate(tensor.copies.begin(), tensor.copies.end(), 0.0);
  for (SparseRow& document : tensor.documents) {
    for (SparseEntry& entry : document) {
      entry.value = static_cast<float>((1 + std::log(entry.value)) * std::log(1 + documents / holders[entry.column]));
    }
  }
}

}  // namespace

Tensor build_tensor(const Collection& collection, std::span<const Topic> topics) {
  Tensor tensor{.terms = collection.stems().size()};
  for (const Collection::Line& sentence : collection.sentences()) {
    tensor.documents.resize(std::max<std::size_t>(tensor.documents.size(), sentence.document + 1));
    tensor.copies.resize(tensor.documents.size());
    tensor.copies[sentence.document] = sentence.weight;
    SparseRow& counts = tensor.documents[sentence.document];
    counts.insert(counts.end(), sentence.counts.begin(), sentence.counts.end());
  }
  for (SparseRow& counts : tensor.documents) counts = summed_by_column(std::move(counts));
  std::vector<const Topic*> last_holder(tensor.terms);
  for (const Topic& topic : topics) {
    SparseRow& flags = tensor.topics.emplace_back();
    for (const std::uint32_t sentence : topic.sentences) {
      for (const SparseEntry& entry : collection.sentences()[sentence].counts) {
        if (std::exchange(last_holder[entry.column], &topic) != &topic) flags.push_back({entry.column, 1});
      }
    }
  }
  weigh_by_tf_idf(tensor);
  return tensor;
}

Scores decompose(const Tensor& tensor, const Monitor& monitor) {
  const Factor topics{tensor.topics, Vector(tensor.topics.size(), 1), tensor.terms};
  Factor documents{tensor.documents, tensor.copies, tensor.terms};
  for (double& scale : documents.scales) scale = std::sqrt(scale);

  // The terms are solved for first, so they need no start.
  Scores scores{Vector(tensor.terms), leading_vector(topics, documents, monitor),
                leading_vector(documents, topics, monitor)};
  for (int step = 0; step < kMostSteps; ++step) {
    check_cancelled(monitor);
    const Vector by_documents = documents.combine(scores.documents);
    double change = step_to(scores.terms, times(topics.combine(scores.topics), by_documents));
    change += step_to(scores.topics, topics.project(times(scores.terms, by_documents)));
    change += step_to(scores.documents, documents.project(times(topics.combine(scores.topics), scores.terms)));
    if (change < kSettled) break;
  }
  for (std::size_t document = 0; document < scores.documents.size(); ++document) {
    if (documents.scales[document] > 0) scores.documents[document] /= documents.scales[document];
  }
  return scores;
}

Scores average_entries(const Tensor& tensor) {
  const Totals in_topics(tensor.topics, Vector(tensor.topics.size(), 1), tensor.terms);
  const Totals in_documents(tensor.documents, tensor.copies, tensor.terms);
  Scores scores{Vector(tensor.terms), in_documents.means(tensor.topics), in_topics.means(tensor.documents)};
  for (std::size_t term = 0; term < tensor.terms; ++term) {
    if (in_topics.counts[term] > 0) scores.terms[term] = in_documents.sums[term] / in_documents.counts[term];
  }
  return scores;
}

}  // namespace conspect::tedes
