#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "summary/pool.h"

namespace conspect {

/// Whether sentence `other` says much the same as `quote`, given the cosine of their precise vectors.
bool says_the_same(const Stance& quote, const Stance& other, float cosine, const Encoders& encoders);

/// Finds, for each quote of a group, the members that say much the same.
///
/// With a student, its vectors only propose: the precise encoder checks the closest sentences until they stop
/// agreeing, and the rest count only if they are very close and the last ones checked still held.
class Agreement {
 public:
  /// Searches the pool.
  Agreement(const Pool& pool, std::vector<Statement> chosen);

  /// Searches the members that the pool lacked, on all workers.
  void search_rest(Task& task);
  /// By quote: indices of members, its own first and then the closest.
  std::vector<std::vector<std::uint32_t>> conclude() const;

  const std::vector<Statement>& quotes() const { return quotes_; }
  /// Precise unit vectors of the quotes.
  const Matrix& vectors() const { return precise_; }

 private:
  struct Match {
    std::uint32_t quote;
    std::uint32_t member;
    Span span;
    float cosine;
    /// The verdict by that cosine.
    bool agrees;
  };

  std::vector<Match> search(std::span<const Statement> sentences, const Matrix& vectors) const;
  /// Gives the precise encoder's verdicts, and says whether any agrees or nearly does.
  bool check(std::span<Match> matches) const;
  /// Of one quote's matches, which come with the closest first.
  void keep_sure(std::vector<Match>& matches) const;

  const Material& material_;
  std::span<const Member> members_;
  std::size_t searched_members_;
  std::vector<Statement> quotes_;
  Matrix quick_;
  Matrix precise_;
  std::vector<Match> matches_;
};

}  // namespace conspect
