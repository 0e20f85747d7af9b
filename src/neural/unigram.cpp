#include "neural/unigram.h"

#include <openssl/evp.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <cstring>

#include "conspect/error.h"
#include "text/breaks.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::string_view kWordMark = "▁";
constexpr double kUnknownPenalty = 10;
constexpr std::size_t kLongestMappedGrapheme = 5;

std::size_t child_offset(std::uint32_t unit) {
  return static_cast<std::size_t>(unit >> 10U) << ((unit & 0x200U) >> 6U);
}

bool is_plain(char32_t character) {
  if (character < 0x80) return character >= ' ';
  return u_getIntPropertyValue(static_cast<UChar32>(character), UCHAR_GRAPHEME_CLUSTER_BREAK) == U_GCB_OTHER;
}

}  // namespace

CharacterMap::CharacterMap(std::string_view base64) {
  if (base64.empty()) return;
  std::string bytes(base64.size(), '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(base64.data()), static_cast<int>(base64.size()));
  std::uint32_t trie_bytes = 0;
  if (size >= 4) std::memcpy(&trie_bytes, bytes.data(), 4);
  if (trie_bytes < 4 || trie_bytes > static_cast<std::size_t>(size) - 4) {
    throw InputError("the character table in the model's tokenizer.json is damaged; delete it and fetch it again");
  }
  trie_.resize(trie_bytes / 4);
  std::memcpy(trie_.data(), bytes.data() + 4, trie_.size() * 4);
  replacements_ = bytes.substr(4 + trie_bytes, size - 4 - trie_bytes);
}

std::optional<std::string_view> CharacterMap::find(std::string_view text) const {
  std::size_t node = child_offset(trie_[0]);
  for (const unsigned char byte : text) {
    node ^= byte;
    if (byte == 0 || node >= trie_.size() || (trie_[node] & 0x800000FFU) != byte) break;
    const bool has_leaf = (trie_[node] & 0x100U) != 0;
    node ^= child_offset(trie_[node]);
    if (has_leaf && node < trie_.size() && (trie_[node] & 0x7FFFFFFFU) < replacements_.size()) {
      return replacements_.c_str() + (trie_[node] & 0x7FFFFFFFU);
    }
  }
  return std::nullopt;
}

void CharacterMap::append_grapheme(std::string_view grapheme, std::string& mapped) const {
  if (const auto whole = grapheme.size() <= kLongestMappedGrapheme ? find(grapheme) : std::nullopt) {
    mapped += *whole;
    return;
  }
  for (std::size_t at = 0; at < grapheme.size();) {
    const std::size_t begin = at;
    next_character(grapheme, at);
    const std::string_view character = grapheme.substr(begin, at - begin);
    mapped += find(character).value_or(character);
  }
}

std::string CharacterMap::apply(std::string_view text) const {
  if (trie_.empty()) return std::string(text);
  std::string mapped;
  mapped.reserve(text.size());
  // A grapheme always ends between two plain characters, so only the stretches with others need ICU's slow rules.
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    bool after_plain = is_plain(next_character(text, end));
    const std::size_t first_end = end;
    for (std::size_t next = end; end < text.size(); end = next) {
      const bool plain = is_plain(next_character(text, next));
      if (plain && after_plain) break;
      after_plain = plain;
    }
    const std::string_view stretch = text.substr(begin, end - begin);
    if (end == first_end) {
      append_grapheme(stretch, mapped);
    } else {
      for_each_segment(Break::kGrapheme, stretch, [&](Span span) { append_grapheme(span.in(stretch), mapped); });
    }
  }
  return mapped;
}

Unigram::Unigram(std::span<const Piece> pieces, std::vector<double> scores, CharacterMap characters,
                 UnigramOptions options)
    : pieces_(pieces), scores_(std::move(scores)), characters_(std::move(characters)), options_(options) {
  for (const double score : scores_) unknown_score_ = std::min(unknown_score_, score - kUnknownPenalty);
}

std::string Unigram::normalize(std::string_view text) const {
  std::string normalized = characters_.apply(text);
  if (options_.merges_spaces) {
    const auto both_spaces = [](char a, char b) { return a == ' ' && b == ' '; };
    normalized.erase(std::unique(normalized.begin(), normalized.end(), both_spaces), normalized.end());
  }
  return normalized;
}

void Unigram::split(std::string_view normalized, std::vector<Token>& tokens) const {
  for (const std::string_view run :
       options_.splits_on_white_space ? split_on_space(normalized) : std::vector{normalized}) {
    // A space, or the mark itself, starts a word; so does the run's beginning.
    std::size_t begin = 0;
    for (std::size_t at = 0; at < run.size();) {
      const std::size_t here = at;
      const char32_t character = next_character(run, at);
      if (character != ' ' && character != U'▁') continue;
      if (here > 0) split_word(run.substr(begin, here - begin), tokens);
      begin = at;
    }
    if (!run.empty()) split_word(run.substr(begin), tokens);
  }
}

void Unigram::split_word(std::string_view bare_word, std::vector<Token>& tokens) const {
  const std::string word = std::string(kWordMark).append(bare_word);
  // Viterbi: the best path to each byte, by its score and last piece.
  struct Path {
    double score = 0;
    std::size_t piece_begin = SIZE_MAX;
    std::uint32_t id = 0;
  };
  std::vector<Path> best(word.size() + 1);
  for (std::size_t begin = 0; begin < word.size(); next_character(word, begin)) {
    PieceTrie::Node node = PieceTrie::kRoot;
    for (std::size_t end = begin; end < word.size() && node != PieceTrie::kNone;) {
      const bool is_first = end == begin;
      node = pieces_.child(node, next_character(word, end));
      const bool known = node != PieceTrie::kNone && pieces_.id(node) != PieceTrie::kNone;
      if (!known && !is_first) continue;
      const double score = best[begin].score + (known ? scores_[pieces_.id(node)] : unknown_score_);
      if (best[end].piece_begin == SIZE_MAX || score > best[end].score) {
        best[end] = {score, begin, known ? pieces_.id(node) : options_.unknown_id};
      }
    }
  }
  const std::size_t first = tokens.size();
  for (std::size_t end = word.size(); end > 0; end = best[end].piece_begin) {
    const std::uint32_t id = best[end].id;
    const bool joins_unknown = id == options_.unknown_id && tokens.size() > first && tokens.back().id == id;
    if (!joins_unknown) tokens.push_back({id, false});
  }
  std::reverse(tokens.begin() + static_cast<std::ptrdiff_t>(first), tokens.end());
  tokens[first].starts_word = true;
}

}  // namespace conspect
