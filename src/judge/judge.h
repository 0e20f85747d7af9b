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

struct Score {
  /// The higher the better; nothing where it could not be had.
  std::optional<float> value;
  /// False if the question never reached the judge.
  bool was_asked = true;
};

class Judge {
 public:
  virtual ~Judge() = default;

  virtual std::vector<Score> score(std::span<const Question> questions) const = 0;
};

}  // namespace conspect
