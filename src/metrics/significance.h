#pragma once

#include <cstddef>

namespace conspect {

/// The chance that a standard normal value lies further from 0 than `z`, on either side.
double normal_tails(double z);

/// The same for Student's t. The degrees of freedom need not be whole.
double student_tails(double t, double freedom);

/// The positive t at which `student_tails` is `tails`.
double student_bound(double tails, double freedom);

/// Fisher's exact test, one-sided: the chance that the first group has this many of all the hits, or more.
double fisher_greater(std::size_t hits, std::size_t size, std::size_t other_hits, std::size_t other_size);

/// The mean of weighted values, and how well it is known.
class WeightedMean {
 public:
  void add(double value, double weight, std::size_t times = 1);
  /// What is left without a part of the values.
  WeightedMean without(const WeightedMean& part) const;

  std::size_t size() const { return size_; }
  double weight() const { return weight_; }
  /// Kish's: how many values of equal weight would tell as much.
  double effective_size() const { return weight_ * weight_ / squared_weights_[0]; }
  /// These need some weight; the last two, an effective size above 1.
  double mean() const { return weighted_[0] / weight_; }
  double variance() const;
  /// By linearisation, as for a survey. With equal weights it is the usual one.
  double standard_error() const;
  /// Half the width of the t interval of 95%.
  double margin() const;

 private:
  std::size_t size_ = 0;
  double weight_ = 0;
  /// The sums of w y and w y²; and of w², w² y and w² y².
  double weighted_[2] = {};
  double squared_weights_[3] = {};
};

}  // namespace conspect
