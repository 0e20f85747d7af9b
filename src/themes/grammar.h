#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "text/words.h"

namespace conspect {

/// A text that is read for its phrases.
struct ReadText {
  std::string_view text;
  std::vector<Word> words;
  float weight;
  const Language* language;

  std::string_view spelling(std::size_t index) const { return words[index].span.in(text); }
  /// Whether nothing but a space or a hyphen parts a word from the one before.
  bool continues(std::size_t index) const;
  bool is_nameable(std::size_t index) const;
  /// Whether the run from `begin` to `end` could go on, at that end, with another content word.
  bool is_open_after(std::size_t end) const;
  bool is_open_before(std::size_t begin) const;
  /// Whether the word comes after an English one such as "a" or "the".
  bool is_determined(std::size_t index) const;
};

/// Tells verbs and nouns by the company that they keep, as there is no tagger. Its rules are for English.
class Grammar {
 public:
  /// What `background` has learnt counts too. It must outlive this, as must the texts learnt from.
  explicit Grammar(const Grammar* background = nullptr) : background_(background) {}

  void learn(const ReadText& reading);

  /// Whether a phrase lacks a subject, an auxiliary or an amount, or is a piece of a longer clause.
  bool needs_more(std::string_view phrase) const;
  /// As "card to arrive" does, but not "transfer to a friend".
  bool ends_with_purpose(std::string_view phrase) const;
  bool is_predicate(std::string_view word) const;
  /// Whether a phrase ends with a noun, for all that is known, and begins with no verb.
  bool is_noun_phrase(std::string_view phrase) const;
  /// Whether its last word has been seen as a noun more than once, or is a plural.
  bool ends_with_known_noun(std::string_view phrase) const;
  /// In any language: whether its last word, so spelt, does more than start sentences, as a German imperative does.
  bool ends_inside_sentences(std::string_view phrase) const;
  /// Whether a word of the phrase has a capital even inside sentences, and is no acronym such as "ATM".
  bool is_proper(std::string_view phrase) const;
  /// Without capitals that come from starting a sentence, from shouting or from a slip.
  std::string in_usual_case(std::string_view phrase) const;

 private:
  struct Count {
    std::size_t uses = 0;
    std::size_t after_subject = 0;
    std::size_t after_auxiliary = 0;
    std::size_t as_predicate = 0;
    std::size_t ends_run = 0;
    std::size_t ends_noun_phrase = 0;
  };

  Count count_of(std::string_view word) const;

  const Grammar* background_;
  std::unordered_map<std::string_view, Count> counts_;
};

/// Whether an English word, alone, could stand over almost any texts: "time", "people", "reason".
bool is_vague(std::string_view folded);

/// Whether an English word cannot end a name: "stuff", "new".
bool trails_off(std::string_view folded);

/// In the commoner languages.
bool is_conjunction(std::string_view word);

/// "Grünen Wiese" lacks its article, and "Städten einführen" is the end of a clause.
bool is_german_fragment(std::string_view phrase);

}  // namespace conspect
