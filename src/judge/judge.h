#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace conspect {

/// How well does this text fit the summary of these sentences?
struct Pairing {
  std::uint32_t text = 0;
  std::vector<std::string_view> summary;
};

struct Score {
  /// The higher the better; nothing where it could not be had.
  std::optional<float> value;
  /// False if the pairing never reached the judge.
  bool was_asked = true;
};

class Judge {
 public:
  virtual ~Judge() = default;

  virtual std::vector<Score> score(std::span<const Pairing> pairings) const = 0;
};

}  // namespace conspect
