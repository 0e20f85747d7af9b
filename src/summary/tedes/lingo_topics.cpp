#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "base/hash.h"
#include "base/indices.h"
#include "base/task.h"
#include "summary/tedes/repeats.h"
#include "summary/tedes/topics.h"

namespace conspect::tedes {

namespace {

// Carrot2's defaults.
constexpr std::size_t kMostWords = 7;
constexpr double kLongerPhraseShare = 0.65;
constexpr double kMatrixCells = 37'500;
constexpr double kVectorsPerRoot = 3;
constexpr double kPhraseBoost = 1.5;
constexpr double kOverlap = 0.7;
// Ours, for each step of the collection's growth.
constexpr double kCandidates = 2000;
constexpr double kFurtherVectors = 15;

/// A candidate for a topic's label.
struct Label {
  Topic topic;
  /// Its unit tf-isf vector over the stems, times how much its kind of label is preferred.
  SparseRow terms;
};

std::uint64_t hash_of(std::span<const Collection::Token> tokens) {
  std::uint64_t hash = 0;
  for (const Collection::Token& token : tokens) hash = hash_pair(hash, token.stem);
  return hash;
}

/// The commonest phrases, but for those that mostly occur inside one longer phrase.
std::vector<Repeat> complete_phrases(const Collection& collection, const Monitor& monitor) {
  std::vector<Repeat> repeats = find_repeats(collection, kMostWords, monitor);
  std::unordered_map<std::uint64_t, std::size_t> index_of;
  std::vector<double> weights;
  for (const Repeat& repeat : repeats) {
    index_of.emplace(hash_of(repeat.tokens), weights.size());
    weights.push_back(repeat.weight);
  }
  for (const Repeat& longer : repeats) {
    check_cancelled(monitor);
    for (std::size_t length = 1; length < longer.tokens.size(); ++length) {
      for (std::size_t first = 0; first + length <= longer.tokens.size(); ++first) {
        const auto part = index_of.find(hash_of(longer.tokens.subspan(first, length)));
        if (part != index_of.end() && longer.weight >= kLongerPhraseShare * repeats[part->second].weight) {
          weights[part->second] = 0;
        }
      }
    }
  }
  std::vector<Repeat> complete;
  for (const std::uint32_t index : best_first(weights, static_cast<std::size_t>(kCandidates * collection.growth()))) {
    if (weights[index] > 0) complete.push_back(std::move(repeats[index]));
  }
  return complete;
}

/// Labels of about a tenth of the sentences are the most welcome.
double size_factor(double share) {
  constexpr std::array kByTenth{1.0, 1.5, 1.3, 0.9, 0.7, 0.6, 0.3, 0.05};
  const auto tenth = static_cast<std::size_t>(share * 10);
  if (tenth + 1 >= kByTenth.size()) return kByTenth.back();
  return std::lerp(kByTenth[tenth], kByTenth[tenth + 1], share * 10 - static_cast<double>(tenth));
}

std::vector<Label> find_labels(const Collection& collection, const Monitor& monitor) {
  std::vector<std::vector<std::uint32_t>> holders(collection.stems().size());
  for (std::uint32_t sentence = 0; sentence < collection.sentences().size(); ++sentence) {
    for (const SparseEntry& entry : collection.sentences()[sentence].counts) holders[entry.column].push_back(sentence);
  }
  std::vector<Label> labels;
  for (const Repeat& phrase : complete_phrases(collection, monitor)) {
    check_cancelled(monitor);
    SparseRow terms;
    for (const Collection::Token& token : phrase.tokens) {
      if (!collection.stems()[token.stem].is_stop) terms.push_back({token.stem, 1});
    }
    terms = summed_by_column(std::move(terms));
    const SparseEntry rarest =
        std::ranges::min(terms, {}, [&](const SparseEntry& entry) { return holders[entry.column].size(); });
    Label label{{.label = std::string(phrase.text)}, collection.unit_tf_isf(terms)};
    for (const std::uint32_t sentence : holders[rarest.column]) {
      const SparseRow& held = collection.sentences()[sentence].counts;
      if (std::ranges::includes(held, terms, {}, &SparseEntry::column, &SparseEntry::column)) {
        label.topic.sentences.push_back(sentence);
      }
    }
    const double preference = (phrase.tokens.size() > 1 ? kPhraseBoost : 1) *
                              size_factor(collection.weight_of(label.topic.sentences) / collection.weight());
    for (SparseEntry& entry : label.terms) entry.value *= static_cast<float>(preference);
    labels.push_back(std::move(label));
  }
  return labels;
}

/// By stem: its column of the matrix, if it is among the heaviest of the labels' terms.
using Columns = std::unordered_map<std::uint32_t, std::uint32_t>;

Columns choose_columns(const Collection& collection, std::span<const Label> labels) {
  std::vector<double> occurrences(collection.stems().size());
  for (const Collection::Line& sentence : collection.sentences()) {
    for (const SparseEntry& entry : sentence.counts) occurrences[entry.column] += sentence.weight * entry.value;
  }
  std::vector<double> weights(occurrences.size());
  for (const Label& label : labels) {
    for (const auto& [stem, value] : label.terms) {
      if (!collection.is_everywhere(stem)) weights[stem] = occurrences[stem] * collection.isf(stem);
    }
  }
  const auto sentences = static_cast<double>(std::min(collection.sentences().size(), kUsualSentences));
  const auto most = static_cast<std::size_t>(kMatrixCells / sentences * collection.growth());
  Columns columns;
  for (const std::uint32_t stem : best_first(weights, most)) {
    if (weights[stem] > 0) columns.emplace(stem, columns.size());
  }
  return columns;
}

SparseRow in_columns(const SparseRow& terms, const Columns& columns, float factor) {
  SparseRow row;
  for (const SparseEntry& entry : terms) {
    if (const auto column = columns.find(entry.column); column != columns.end()) {
      row.push_back({column->second, factor * entry.value});
    }
  }
  return row;
}

/// The leading singular vectors of the term-sentence matrix, as rows.
Matrix latent_directions(const Collection& collection, const Columns& columns, const Monitor& monitor) {
  std::vector<SparseRow> rows;
  for (const Collection::Line& sentence : collection.sentences()) {
    SparseRow counts = sentence.counts;
    std::erase_if(counts, [&](const SparseEntry& entry) { return !columns.contains(entry.column); });
    rows.push_back(
        in_columns(collection.unit_tf_isf(std::move(counts)), columns, static_cast<float>(std::sqrt(sentence.weight))));
  }
  const double count =
      kVectorsPerRoot * std::sqrt(std::min(rows.size(), kUsualSentences)) + kFurtherVectors * (collection.growth() - 1);
  return truncated_svd(rows, columns.size(), static_cast<std::size_t>(count), monitor).directions;
}

/// Takes the best pair of a direction and a label again and again, each at most once.
std::vector<Topic> match(Matrix fits, std::span<const Label> labels, const Monitor& monitor) {
  for (float& fit : fits.values()) fit = std::abs(fit);  // a singular vector's sign means nothing
  std::vector<std::uint32_t> favourites(fits.rows());
  std::vector<float> best_fits(fits.rows());
  const auto look_again = [&](std::size_t direction) {
    favourites[direction] = best_index(fits.row(direction));
    best_fits[direction] = fits.row(direction)[favourites[direction]];
  };
  for (std::size_t direction = 0; direction < fits.rows(); ++direction) look_again(direction);
  std::vector<Topic> topics;
  while (std::ranges::max(best_fits) > 0) {
    check_cancelled(monitor);
    const std::uint32_t winner = best_index(best_fits);
    const std::uint32_t label = favourites[winner];
    topics.push_back(labels[label].topic);
    topics.back().score = best_fits[winner];
    std::ranges::fill(fits.row(winner), 0.0F);
    for (std::size_t direction = 0; direction < fits.rows(); ++direction) {
      fits.row(direction)[label] = 0;
      if (favourites[direction] == label) look_again(direction);
    }
  }
  return topics;
}

}  // namespace

std::vector<Topic> lingo_topics(const Collection& collection, const Monitor& monitor) {
  const std::vector<Label> labels = find_labels(collection, monitor);
  if (labels.empty()) return {};
  const Columns columns = choose_columns(collection, labels);
  if (columns.empty()) return {};
  const Matrix directions = latent_directions(collection, columns, monitor);
  std::vector<SparseRow> label_rows;
  label_rows.reserve(labels.size());
  for (const Label& label : labels) label_rows.push_back(in_columns(label.terms, columns, 1));
  const std::vector<Topic> clusters =
      match(transposed(sparse_product(label_rows, transposed(directions))), labels, monitor);

  std::vector<Topic> topics;
  const auto links = [](double share) { return share >= kOverlap; };
  for (const std::vector<std::uint32_t>& component : link_overlapping(collection, clusters, links, monitor)) {
    topics.push_back(unite(clusters, component));
  }
  std::ranges::stable_sort(topics, std::greater(), &Topic::score);
  return topics;
}

}  // namespace conspect::tedes
