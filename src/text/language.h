#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace conspect {

/// The hash of a word's stem, or of a run of stems.
using Term = std::uint64_t;

/// The lists that a word is on, as bits. src/text/languages/en.txt explains each list.
using WordFlags = std::uint32_t;

namespace word {
inline constexpr WordFlags kStop = 1U << 0U;
inline constexpr WordFlags kNegation = 1U << 1U;
inline constexpr WordFlags kJoiner = 1U << 2U;
inline constexpr WordFlags kWeak = 1U << 3U;
inline constexpr WordFlags kAbbreviation = 1U << 4U;
inline constexpr WordFlags kTitle = 1U << 5U;
inline constexpr WordFlags kFirstPerson = 1U << 6U;
inline constexpr WordFlags kDangling = 1U << 7U;
inline constexpr WordFlags kCondition = 1U << 8U;
inline constexpr WordFlags kContrast = 1U << 9U;
inline constexpr WordFlags kGreeting = 1U << 10U;
inline constexpr WordFlags kPositive = 1U << 11U;
inline constexpr WordFlags kNegative = 1U << 12U;
inline constexpr WordFlags kNothingFiller = 1U << 13U;
/// Has digits and no letters.
inline constexpr WordFlags kNumber = 1U << 14U;
inline constexpr WordFlags kParticle = 1U << 15U;
inline constexpr WordFlags kSubject = 1U << 16U;
inline constexpr WordFlags kAuxiliary = 1U << 17U;
inline constexpr WordFlags kBinding = 1U << 18U;
/// On no list of the language: see `IgnoredWords`.
inline constexpr WordFlags kIgnored = 1U << 31U;
}  // namespace word

/// What a whole answer or line amounts to.
enum class Formula { kNotApplicable, kDontKnow, kNothing, kSignOff };

/// Folded, with one space for each run of anything but letters, digits and apostrophes: "N/A." gives "n a".
std::string bare_words(std::string_view text);

/// What Conspect knows of one language. For a language without word lists, that is only its name.
class Language {
 public:
  /// `code` is of ISO 639-1.
  Language(std::string code, std::string name);

  const std::string& code() const { return code_; }
  const std::string& name() const { return name_; }
  bool has_word_lists() const { return has_word_lists_; }
  bool capitalises_nouns() const { return code_ == "de" || code_ == "lb"; }
  /// Differs between languages that would treat any word differently.
  std::uint64_t fingerprint() const { return fingerprint_; }

  WordFlags flags(const std::string& folded) const;
  /// A folded word without its inflection.
  std::string stem(const std::string& folded) const;
  Term term(const std::string& folded) const;
  std::optional<Formula> formula(const std::string& bare) const;
  /// The words that contradict this one.
  std::span<const Term> opposites(Term word) const;

  void add_stop_word(const std::string& folded);

 private:
  void add_entry(std::string_view list, std::string_view entry);
  static std::string_view without_hebrew_prefix(std::string_view folded);

  std::string code_;
  std::string name_;
  bool has_word_lists_ = false;
  std::uint64_t fingerprint_;
  std::unordered_map<std::string, WordFlags> flags_;
  std::unordered_map<std::string, Formula> formulas_;
  std::unordered_map<Term, std::vector<Term>> opposites_;
};

const Language& english();

}  // namespace conspect
