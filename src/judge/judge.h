#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace conspect {

/// How well does this text fit the summary of these sentences?
struct Question {
  std::uint32_t text = 0;
  std::vector<std::string_view> summary;
};

class Judge {
 public:
  virtual ~Judge() = default;

  /// A score for each, the higher the better; nothing where it could not be had.
  virtual std::vector<std::optional<float>> score(std::span<const Question> questions) const = 0;
};

}  // namespace conspect
