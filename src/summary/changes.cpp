#include "summary/changes.h"

#include <algorithm>

namespace conspect {

namespace {

using Token = Wording::Token;
using Figure = Wording::Figure;
using Sources = std::span<const Wording>;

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

/// Whether its clause has another word that denies in effect: "failed to load", "a lack of parking".
bool is_disparaged(const Wording& wording, const Token& token) {
  return std::ranges::any_of(wording.tokens, [&](const Token& other) {
    return other.clause == token.clause && &other != &token && other.is(word::kNegative) && !other.is_negated;
  });
}

bool affirms(Sources sources, Term term) {
  return any_token(sources,
                   [&](const Wording&, const Token& token) { return token.term == term && !token.is_negated; });
}

bool may_deny(Sources sources, Term term) {
  return any_token(sources, [&](const Wording& source, const Token& token) {
    return token.term == term && (token.is_negated || is_disparaged(source, token));
  });
}

/// "Uncomfortable" for "comfortable", or "small" for "large".
bool says_contrary(Sources one, Sources other) {
  return std::ranges::any_of(one, [&](const Wording& wording) {
    return std::ranges::any_of(wording.tokens, [&](const Token& token) {
      if (!token.is_content() || token.is_negated || any_has(other, token.term)) return false;
      const Word alone{{0, token.span.size()}, token.term, token.flags};
      return std::ranges::any_of(read_stance(token.surface, {&alone, 1}, *wording.language).contraries,
                                 [&](Term contrary) { return affirms(other, contrary) && !affirms(one, contrary); });
    });
  });
}

}  // namespace

bool changes_number(const Wording& claim, Sources sources) {
  return std::ranges::any_of(claim.figures, [&](const Figure& figure) { return is_changed(figure, claim, sources); });
}

bool changes_name(const Wording& claim, Sources sources) {
  // German gives every noun a capital.
  const bool capitals_tell = claim.language->code() != "de";
  return std::ranges::any_of(claim.tokens, [&](const Token& token) {
    if (!token.is_content() || any_has(sources, token.term)) return false;
    if (looks_coined(token)) return true;
    if (!is_capitalised(token)) return false;
    const bool follows_title = &token != claim.tokens.data() && (&token - 1)->is(word::kTitle);
    return follows_title || (capitals_tell && !token.opens_sentence) ||
           takes_a_names_place(claim, token, sources, capitals_tell);
  });
}

bool flips_negation(const Wording& claim, Sources sources) {
  const Sources claims(&claim, 1);
  const auto any_stance = [&](bool Stance::*flag) {
    return std::ranges::any_of(sources, [&](const Wording& source) { return source.stance.*flag; });
  };
  const bool adds = any_token(claims, [&](const Wording&, const Token& token) {
    if (!token.is_denied || may_deny(sources, token.term)) return false;
    return any_has(sources, token.term) || (!any_stance(&Stance::negates) && !any_stance(&Stance::complains));
  });
  const bool removes = any_token(sources, [&](const Wording&, const Token& token) {
    return token.is_denied && claim.has(token.term) && !may_deny(claims, token.term) && !affirms(sources, token.term);
  });
  const bool turns_tone = claim.stance.tone() > 0
                              ? any_stance(&Stance::complains) && !any_stance(&Stance::praises)
                              : claim.stance.tone() < 0 && any_stance(&Stance::praises) &&
                                    !any_stance(&Stance::complains) && !any_stance(&Stance::negates);
  return adds || removes || turns_tone || says_contrary(claims, sources) || says_contrary(sources, claims);
}

bool invents_quotation(const Wording& claim, Sources sources) {
  std::size_t opening = 0;
  for (std::size_t at = 0; at < claim.text.size();) {
    if (std::u32string_view(U"\"“”„«»「」").find(next_character(claim.text, at)) == std::u32string_view::npos) continue;
    if (opening == 0) {
      opening = at;
      continue;
    }
    const std::string quoted = bare_words(claim.text.substr(opening, at - opening));
    const auto has_it = [&](const Wording& source) {
      return bare_words(source.text).find(quoted) != std::string::npos;
    };
    if (std::ranges::none_of(sources, has_it)) return true;
    opening = 0;
  }
  return false;
}

}  // namespace conspect
