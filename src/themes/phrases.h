#pragma once

#include <bitset>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "conspect/monitor.h"
#include "text/texts.h"
#include "text/words.h"
#include "themes/grammar.h"

namespace conspect {

/// Some of a group's first texts, which are a fair sample.
inline constexpr std::size_t kReachTexts = 256;
using TextSet = std::bitset<kReachTexts>;

/// Sorted, and each once.
std::vector<Term> content_terms(std::span<const Word> words);

/// A run of words that begins and ends with a content word, in any of its inflections.
struct Phrase {
  Term key = 0;
  /// Its commonest spelling.
  std::string text;
  /// Its content words, sorted.
  std::vector<Term> terms;
  std::size_t words = 0;
  /// The share of the texts that hold it.
  float share = 0;
  /// How many distinct texts do.
  std::size_t holders = 0;
  /// The texts that hold all its content words, in any order, and their share.
  TextSet touched;
  float reach = 0;
  /// The share of its uses in which no further content word follows, and in which none precedes. Both are high for
  /// "waiting time", and the first is low for "long waiting".
  float closed_after = 0;
  float closed_before = 0;
  /// Whether it begins or ends with a word that is seldom a subject.
  bool is_weak = false;
  /// Whether it is one word that praises, blames or describes, and does not say what: "rude", "pending".
  bool is_opinion = false;
  /// Whether it lacks a subject or an auxiliary, as "called the desk" and "card arrive" do.
  bool needs_more = false;
  /// Whether it joins two things, as "gold and silver" does.
  bool is_list = false;
  /// Whether it has the name of a particular place, person or product. Never in German, where all nouns have capitals.
  bool is_proper = false;
  /// Guessed in English, and else assumed.
  bool is_noun_phrase = true;
  /// Whether it is surely one thing's name, and so may stand beside another's.
  bool can_pair = true;

  /// How well it reads alone, from 0 to 1.
  float wholeness() const;
};

/// How words are used in a bounded sample of all the groups. Empty if each group is large enough to show that itself.
Grammar background_grammar(const Texts& texts, std::span<const std::vector<Member>> groups);

/// The phrases of a group of texts, from a bounded sample.
struct PhraseCounts {
  PhraseCounts(const Texts& texts, std::span<const Member> members, std::size_t sample_bytes, const Grammar& background,
               const Monitor& monitor);

  /// The most widespread few thousand, in an order that depends only on the texts.
  std::vector<Phrase> phrases;
  /// The share of the texts that hold a content word or a listed phrase.
  std::unordered_map<Term, float> shares;
  /// The name of the group's language, if that is too rare to be one of the corpus's.
  std::string foreign_language;

  float share_of(Term key) const;
};

}  // namespace conspect
