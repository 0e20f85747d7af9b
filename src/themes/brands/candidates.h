#pragma once

#include <map>
#include <span>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "base/indices.h"
#include "base/sparse.h"
#include "themes/brands/word_sample.h"

namespace conspect {

/// A brand is in one of so many texts; and but for a crowd of names, in so many at least.
inline constexpr std::size_t kTextsPerHolder = 100;
inline constexpr std::size_t kSureHolders = 6;

/// A phrase that may be a brand.
struct BrandCandidate {
  std::vector<Term> terms;
  std::map<std::string_view, std::size_t> spellings;
  std::size_t uses = 0;
  /// The texts of the sample that have it, in order.
  std::vector<std::uint32_t> holders;

  std::string_view spelling() const { return heaviest_key(spellings); }
  void add_holder(std::uint32_t text) {
    if (holders.empty() || holders.back() != text) holders.push_back(text);
  }
};

/// What a sample says apart from some names.
class OtherWords {
 public:
  /// The `likeness` up to which a name goes with no subject.
  static constexpr double kMostLikeness = 1.6;

  OtherWords(std::span<const SampledText> sample, const std::unordered_set<Term>& names);

  /// The mean cosine among two or more texts, by tf-idf, as a multiple of their mean cosine to the other texts.
  double likeness(std::span<const std::uint32_t> texts) const;
  /// Whether they say enough to have subjects without the names. Answers to "which one?" do not.
  bool say_more(std::span<const std::uint32_t> texts) const;

 private:
  std::vector<SparseRow> rows_;
  std::vector<double> total_;
};

template <typename Name>
OtherWords words_beside(const std::vector<Name>& names, std::span<const SampledText> sample) {
  std::unordered_set<Term> terms;
  for (const BrandCandidate& name : names) terms.insert(name.terms.begin(), name.terms.end());
  return {sample, terms};
}

template <typename Name>
double count_holders(const std::vector<Name>& names) {
  double holders = 0;
  for (const BrandCandidate& name : names) holders += static_cast<double>(name.holders.size());
  return holders;
}

/// Keeps the names that go with no subject. Returns whether those are nearly all; if not, names are what the texts are
/// about, as in the news.
template <typename Name>
bool keep_subjectless(std::vector<Name>& names, const OtherWords& others) {
  constexpr double kNearlyAll = 0.8;
  const double before = count_holders(names);
  std::vector<std::uint32_t> holders;
  for (const BrandCandidate& name : names) holders.insert(holders.end(), name.holders.begin(), name.holders.end());
  if (!others.say_more(holders)) names.clear();
  std::erase_if(names, [&](const Name& name) { return others.likeness(name.holders) > OtherWords::kMostLikeness; });
  return count_holders(names) >= kNearlyAll * before;
}

}  // namespace conspect
