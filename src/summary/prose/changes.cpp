#include "summary/prose/changes.h"

#include <algorithm>

#include "summary/prose/quotations.h"

namespace conspect {

namespace {

using Token = Wording::Token;
using Figure = Wording::Figure;
using Sources = std::span<const Wording>;

constexpr std::ptrdiff_t kDisparagingReach = 4;

bool any_has(Sources sources, Term term) {
  return std::ranges::any_of(sources, [&](const Wording& source) { return source.has(term); });
}

/// Whether `holds(source, token)` for any token of any source.
template <typename Predicate>
bool any_token(Sources sources, Predicate holds) {
  return std::ranges::any_of(sources, [&](const Wording& source) {
    return std::ranges::any_of(source.tokens, [&](const Token& token) { return holds(source, token); });
  });
}

template <typename Predicate>
bool any_figure(Sources sources, Predicate holds) {
  return std::ranges::any_of(sources,
                             [&](const Wording& source) { return std::ranges::any_of(source.figures, holds); });
}

bool is_changed(const Figure& figure, const Wording& claim, Sources sources) {
  const auto has_sign = [&](const Figure& other) {
    return other.value == figure.value && (other.sign == figure.sign || (other.sign == 0 && other.unit == 0));
  };
  if (figure.sign != 0) return !any_figure(sources, has_sign);
  const auto has_unit = [&](const Figure& other) { return figure.unit != 0 && other.unit == figure.unit; };
  if (any_figure(sources, [&](const Figure& other) { return other.value == figure.value && has_unit(other); })) {
    return false;
  }
  if (any_figure(sources, [&](const Figure& other) { return has_unit(other) && !other.is_doubtful; })) return true;
  if (figure.is_doubtful) return false;
  return !any_figure(sources, [&](const Figure& other) {
    const bool counts_another =
        figure.unit != 0 && other.unit != 0 && !any_has(sources, figure.unit) && !claim.has(other.unit);
    return other.value == figure.value && !counts_another;
  });
}

bool is_capitalised(const Token& token) {
  return is_upper(first_character(token.surface));
}

/// "NHS", "iPhone", "example.com": no ordinary word looks so, even at the start of a sentence.
bool looks_coined(const Token& token) {
  const std::size_t capitals = count_characters(token.surface, is_upper);
  return capitals > (is_capitalised(token) ? 1 : 0) || token.surface.find_first_of("._") != std::string_view::npos;
}

/// The term of the word `step` places on, or 0.
Term neighbour(const Wording& wording, const Token& token, std::ptrdiff_t step) {
  const std::ptrdiff_t index = &token - wording.tokens.data() + step;
  return index >= 0 && index < std::ssize(wording.tokens) ? wording.tokens[index].term : 0;
}

/// Whether it stands where a source has a capitalised word that the claim lacks.
bool takes_a_names_place(const Wording& claim, const Token& token, Sources sources, bool capitals_tell) {
  return any_token(sources, [&](const Wording& source, const Token& other) {
    if (!is_capitalised(other) || !other.is_content() || claim.has(other.term)) return false;
    const auto shares = [&](std::ptrdiff_t step) {
      return neighbour(claim, token, step) == neighbour(source, other, step);
    };
    const bool is_name = looks_coined(other) || (capitals_tell && !other.opens_sentence);
    return shares(1) && (is_name || (token.opens_sentence ? shares(2) : shares(-1)));
  });
}

/// Whether a word just before or after it denies in effect: "failed to load", "a lack of parking", "fits poorly".
bool is_disparaged(const Wording& wording, const Token& token) {
  return std::ranges::any_of(wording.tokens, [&](const Token& other) {
    const std::ptrdiff_t step = &other - &token;
    return step != 0 && std::abs(step) <= kDisparagingReach && other.clause == token.clause &&
           other.is(word::kNegative) && !other.is_negated;
  });
}

bool is_in_doubt(const Wording& wording, const Token& token) {
  return token.is_negated || is_disparaged(wording, token);
}

/// How many other content words the clauses of two words share.
std::ptrdiff_t shared_context(const Wording& one, const Token& word, const Wording& other, const Token& its_word) {
  return std::ranges::count_if(one.tokens, [&](const Token& token) {
    return token.clause == word.clause && token.term != word.term && token.is_content() &&
           std::ranges::any_of(other.tokens, [&](const Token& match) {
             return match.clause == its_word.clause && match.term == token.term;
           });
  });
}

bool affirms(Sources sources, Term term) {
  return any_token(sources,
                   [&](const Wording&, const Token& token) { return token.term == term && !token.is_negated; });
}

/// Whether a source's word speaks of the same thing as the claim's: in the closest source, or among the same words.
bool corresponds(const Wording& claim, const Token& word, Sources sources, const Wording& source, const Token& token) {
  return token.term == word.term && (&source == sources.data() || shared_context(claim, word, source, token) > 0);
}

bool has_negation_in_clause(const Wording& wording, const Token& token) {
  return std::ranges::any_of(
      wording.tokens, [&](const Token& other) { return other.clause == token.clause && other.is(word::kNegation); });
}

/// Whether the sources bear out a word that the claim negates: they negate it too, or if they lack it, something near.
bool supports_denial(const Wording& claim, const Token& denied, Sources sources) {
  const bool has_word = any_token(sources, [&](const Wording& source, const Token& token) {
    return corresponds(claim, denied, sources, source, token);
  });
  return any_token(sources, [&](const Wording& source, const Token& token) {
    if (token.term == denied.term && is_in_doubt(source, token)) return true;
    if (has_word || !token.is_content()) return false;
    // "No problems" may stand for "great", and "not good" for "poor".
    if (denied.is(word::kNegative) && source.stance.tone() > 0) return true;
    if (denied.is(word::kPositive) && token.is(word::kNegative) && !token.is_negated &&
        shared_context(claim, denied, source, token) > 0) {
      return true;
    }
    return (is_disparaged(source, token) || has_negation_in_clause(source, token)) &&
           std::ranges::any_of(claim.tokens,
                               [&](const Token& own) { return own.is_negated && own.term == token.term; });
  });
}

/// Whether the claim affirms a word that the sources deny, where they are most like the claim.
bool drops_denial(const Wording& claim, const Token& word, Sources sources) {
  std::ptrdiff_t denial = -1;
  std::ptrdiff_t support = -1;
  for (const Wording& source : sources) {
    for (const Token& token : source.tokens) {
      if (token.is_denied && corresponds(claim, word, sources, source, token)) {
        denial = std::max(denial, shared_context(claim, word, source, token));
      } else if (token.term == word.term && !token.is_negated) {
        support = std::max(support, shared_context(claim, word, source, token));
      }
    }
  }
  return denial > support && !is_in_doubt(claim, word);
}

/// Whether `one` has a word such as "uncomfortable" or "small" where `other` has "comfortable" or "large".
bool says_contrary(const Wording& one, const Wording& other, Sources all_of_one, Sources all_of_other) {
  return std::ranges::any_of(one.tokens, [&](const Token& token) {
    if (!token.is_content() || token.is_negated || any_has(all_of_other, token.term)) return false;
    const Word alone{{0, token.span.size()}, token.term, token.flags};
    const std::vector<Term> contraries = read_stance(token.surface, {&alone, 1}, *one.language).contraries;
    return std::ranges::any_of(other.tokens, [&](const Token& match) {
      return std::ranges::binary_search(contraries, match.term) && !match.is_negated &&
             !affirms(all_of_one, match.term) && shared_context(one, token, other, match) > 0;
    });
  });
}

/// Whether it only praises where the sources only complain, or the reverse.
bool turns_tone(const Wording& claim, Sources sources) {
  const auto any = [&](bool Stance::*flag) {
    return std::ranges::any_of(sources, [&](const Wording& source) { return source.stance.*flag; });
  };
  if (claim.stance.tone() > 0) return any(&Stance::complains) && !any(&Stance::praises);
  return claim.stance.tone() < 0 && any(&Stance::praises) && !any(&Stance::complains) && !any(&Stance::negates);
}

}  // namespace

bool changes_number(const Wording& claim, Sources sources) {
  return std::ranges::any_of(claim.figures, [&](const Figure& figure) { return is_changed(figure, claim, sources); });
}

bool changes_name(const Wording& claim, Sources sources) {
  const bool capitals_tell = !claim.language->capitalises_nouns();
  return std::ranges::any_of(claim.tokens, [&](const Token& token) {
    if (!token.is_content() || any_has(sources, token.term)) return false;
    // The stemmer leaves the plural on "DVDs".
    const std::string_view singular =
        token.surface.substr(0, token.surface.size() - (token.surface.ends_with('s') ? 1 : 0));
    if (looks_coined(token)) return !any_has(sources, claim.language->term(fold(singular)));
    if (!is_capitalised(token)) return false;
    const bool follows_title = &token != claim.tokens.data() && (&token - 1)->is(word::kTitle);
    return follows_title || (capitals_tell && !token.opens_sentence) ||
           takes_a_names_place(claim, token, sources, capitals_tell);
  });
}

bool flips_negation(const Wording& claim, Sources sources) {
  const auto is_flipped = [&](const Token& token) {
    return token.is_denied ? !supports_denial(claim, token, sources) : drops_denial(claim, token, sources);
  };
  const auto is_contrary = [&](const Wording& source) {
    return says_contrary(claim, source, {&claim, 1}, sources) || says_contrary(source, claim, sources, {&claim, 1});
  };
  return std::ranges::any_of(claim.tokens, is_flipped) || std::ranges::any_of(sources, is_contrary) ||
         turns_tone(claim, sources);
}

bool invents_quotation(const Wording& claim, Sources sources) {
  return std::ranges::any_of(find_quotations(claim.text), [&](std::string_view quotation) {
    const std::string quoted = bare_words(quotation);
    return std::ranges::none_of(
        sources, [&](const Wording& source) { return bare_words(source.text).find(quoted) != std::string::npos; });
  });
}

}  // namespace conspect
