#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/hash.h"

namespace conspect {

struct Piece {
  std::string_view text;
  std::uint32_t id = 0;
};

/// A vocabulary as a trie of characters, whose edges share one hash table. Walking a text finds every piece
/// that starts it, and stops as soon as there can be no more.
class PieceTrie {
 public:
  using Node = std::uint32_t;
  static constexpr std::uint32_t kNone = UINT32_MAX;
  static constexpr Node kRoot = kNone - 1;

  /// Of two equal pieces, the later counts.
  explicit PieceTrie(std::span<const Piece> pieces);

  /// Where `character` leads, or kNone.
  Node child(Node parent, char32_t character) const {
    const Node slot = slot_of(parent, character);
    return edges_[slot].parent == kNone ? kNone : slot;
  }
  /// Where `text` leads from the root, or kNone.
  Node find(std::string_view text) const;
  /// The piece that ends at a node other than the root, or kNone.
  std::uint32_t id(Node node) const { return edges_[node].id; }

 private:
  struct Edge {
    Node parent = kNone;
    char32_t character = 0;
    std::uint32_t id = kNone;
  };

  /// The edge's slot, which is the node that it leads to, or else the free slot where it belongs.
  Node slot_of(Node parent, char32_t character) const {
    std::size_t slot = (mix(std::uint64_t{parent} << 32U | character) >> 32U) * edges_.size() >> 32U;
    while (edges_[slot].parent != kNone && (edges_[slot].parent != parent || edges_[slot].character != character)) {
      if (++slot == edges_.size()) slot = 0;
    }
    return static_cast<Node>(slot);
  }

  std::vector<Edge> edges_;
};

}  // namespace conspect
