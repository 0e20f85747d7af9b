#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/corpus.h"
#include "text/cleaner.h"
#include "text/ignored_words.h"
#include "text/non_answers.h"

namespace conspect {

/// A span of one of the `Texts`: all of it, a sentence or a clause.
struct Passage {
  std::uint32_t text = 0;
  Span span;

  bool operator==(const Passage&) const = default;
};

/// A text, and how many of the records under discussion hold it.
struct Member {
  std::uint32_t text = 0;
  std::uint32_t weight = 1;
  /// The one of them that is cited.
  std::uint32_t record = 0;
};

/// What the stages work on: the distinct, cleaned texts of one question.
///
/// They are numbered in the order of their hashes, so the first of them are a fair sample of all, and neither
/// the rows' order nor repeats change anything. The ordinary answers come first, then those that say "nothing".
class Texts {
 public:
  /// Joins the text columns of `corpus`, which must outlive this. Without a `cleaner`, it learns one.
  explicit Texts(const Corpus& corpus, const Monitor& monitor = {}, std::shared_ptr<const Cleaner> cleaner = nullptr);
  Texts(const Texts&) = delete;
  Texts& operator=(const Texts&) = delete;

  std::size_t size() const { return texts_.size(); }
  std::size_t ordinary() const { return ordinary_; }
  std::span<const std::string_view> all() const { return texts_; }
  std::string_view operator[](std::size_t text) const { return texts_[text]; }
  std::string_view operator[](const Passage& passage) const { return passage.span.in(texts_[passage.text]); }
  /// With all the records that hold it; the one with the lowest key is cited.
  const Member& member(std::size_t text) const { return members_[text]; }
  const Languages& languages() const { return cleaner_->languages(); }
  const std::shared_ptr<const Cleaner>& cleaner() const { return cleaner_; }
  /// Keeps a word or phrase out of themes and names. Quotes still have it.
  void ignore(std::string_view phrase) { ignored_.add(phrase, languages()); }
  const IgnoredWords& ignored() const { return ignored_; }

  Answer answer_of(std::size_t record) const { return answers_[record]; }
  /// Nothing for a record that is set aside.
  std::optional<std::uint32_t> text_of(std::size_t record) const;
  /// Where non-empty spans of a record's cleaned text lie in its cells. Each call may clean the record again.
  std::vector<Source> sources_of(std::uint32_t record, std::span<const Span> spans) const;
  Source source_of(std::uint32_t record, Span span) const { return sources_of(record, {&span, 1})[0]; }
  const Corpus& corpus() const { return corpus_; }

 private:
  static constexpr std::uint32_t kSetAside = UINT32_MAX;

  std::string_view first_cell(std::uint32_t record) const {
    return corpus_.table.cell(record, corpus_.text_columns[0]);
  }
  void number(const std::vector<std::string_view>& cleaned);

  const Corpus& corpus_;
  std::shared_ptr<const Cleaner> cleaner_;
  IgnoredWords ignored_;
  /// The texts that cleaning changed, by block of records; the others are views of the corpus.
  std::vector<std::string> arenas_;
  std::vector<std::string_view> texts_;
  std::vector<Member> members_;
  std::size_t ordinary_ = 0;
  std::vector<Answer> answers_;
  std::vector<std::uint32_t> text_by_record_;
};

}  // namespace conspect
