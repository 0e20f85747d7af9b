#include "neural/pieces.h"

#include "text/unicode.h"

namespace conspect {

PieceTrie::PieceTrie(std::span<const Piece> pieces) {
  std::size_t characters = 0;
  for (const Piece& piece : pieces) characters += count_characters(piece.text, [](char32_t) { return true; });
  // Pieces share their beginnings, so most slots stay free.
  edges_.resize(characters + characters / 8 + 1);
  for (const Piece& piece : pieces) {
    Node node = kRoot;
    for (std::size_t at = 0; at < piece.text.size();) {
      const char32_t character = next_character(piece.text, at);
      const Node slot = slot_of(node, character);
      edges_[slot].parent = node;
      edges_[slot].character = character;
      node = slot;
    }
    if (node != kRoot) edges_[node].id = piece.id;
  }
}

PieceTrie::Node PieceTrie::find(std::string_view text) const {
  Node node = kRoot;
  for (std::size_t at = 0; at < text.size() && node != kNone;) node = child(node, next_character(text, at));
  return node;
}

}  // namespace conspect
