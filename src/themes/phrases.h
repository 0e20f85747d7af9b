#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "conspect/monitor.h"
#include "text/texts.h"
#include "text/words.h"

namespace conspect {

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
  /// Guessed in English, and else assumed.
  bool is_noun_phrase = true;

  /// How well it reads alone, from 0 to 1.
  float wholeness() const;
};

/// The phrases of a group of texts, from a bounded sample.
struct PhraseCounts {
  PhraseCounts(const Texts& texts, std::span<const Member> members, std::size_t sample_bytes, const Monitor& monitor);

  /// The most widespread few thousand, in an order that depends only on the texts.
  std::vector<Phrase> phrases;
  /// The share of the texts that hold a content word or a listed phrase.
  std::unordered_map<Term, float> shares;

  float share_of(Term key) const;
};

}  // namespace conspect
