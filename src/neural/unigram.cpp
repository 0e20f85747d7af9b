#include "neural/unigram.h"

#include <openssl/evp.h>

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

}  // namespace

CharacterMap::CharacterMap(std::string_view base64) {
  if (base64.empty()) return;
  std::string bytes(base64.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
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

std::string CharacterMap::apply(std::string_view text) const {
  if (trie_.empty()) return std::string(text);
  std::string mapped;
  for_each_segment(Break::kGrapheme, text, [&](Span span) {
    const std::string_view grapheme = span.in(text);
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
  });
  return mapped;
}

Unigram::Unigram(Vocabulary vocabulary, std::vector<double> scores, CharacterMap characters, UnigramOptions options)
    : vocabulary_(std::move(vocabulary)),
      scores_(std::move(scores)),
      characters_(std::move(characters)),
      options_(options) {
  for (const auto& [piece, id] : vocabulary_) {
    longest_piece_ = std::max(longest_piece_, count_characters(piece, [](char32_t) { return true; }));
    unknown_score_ = std::min(unknown_score_, scores_[id] - kUnknownPenalty);
  }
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
  for (const std::string_view run : options_.splits_on_white_space ? split_on_space(normalized) : std::vector{normalized}) {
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
    std::size_t end = begin;
    for (std::size_t length = 1; length <= std::max<std::size_t>(longest_piece_, 1) && end < word.size(); ++length) {
      next_character(word, end);
      const auto found = vocabulary_.find(std::string_view(word).substr(begin, end - begin));
      const bool known = found != vocabulary_.end();
      if (!known && length > 1) continue;
      const double score = best[begin].score + (known ? scores_[found->second] : unknown_score_);
      if (best[end].piece_begin == SIZE_MAX || score > best[end].score) {
        best[end] = {score, begin, known ? found->second : options_.unknown_id};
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
