#include "analysis/labels.h"

#include <array>

namespace conspect {

std::string_view name_of(Status status) {
  constexpr std::array kNames{"placed",
                              "unplaced",
                              "blank",
                              "no words",
                              "not applicable",
                              "don't know",
                              "left out by --where",
                              "removed by an edit"};
  return kNames.at(static_cast<std::size_t>(status));
}

std::string_view name_of(Level level) {
  constexpr std::array kNames{"area", "theme", "subtheme"};
  return kNames.at(static_cast<std::size_t>(level));
}

std::string_view name_of(Tone tone) {
  constexpr std::array kNames{"unclear", "positive", "negative"};
  return kNames.at(static_cast<std::size_t>(tone));
}

std::string_view name_of(Unit unit) {
  constexpr std::array kNames{"auto", "text", "sentence"};
  return kNames.at(static_cast<std::size_t>(unit));
}

std::string_view name_of(SentenceKind kind) {
  constexpr std::array kNames{"quote", "written", "reconstructed"};
  return kNames.at(static_cast<std::size_t>(kind));
}

}  // namespace conspect
