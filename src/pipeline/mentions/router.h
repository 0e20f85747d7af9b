#pragma once

#include <span>
#include <unordered_map>

#include "store/project.h"

namespace conspect {

/// Leads from the model's answer to a theme and a subtheme of the analysis, as the edits have left them.
class Router {
 public:
  /// Both must outlive it, and keep their themes meanwhile.
  Router(const Fitted& fitted, const Analysis& analysis);

  /// Of a unit vector, for which the model gave `found`. Without the vector, each choice takes the first.
  Placement route(const Place& found, std::span<const float> vector) const;
  Placement place(std::span<const float> vector) const { return route(conspect::place(fitted_.model, vector), vector); }
  /// Of a text that says "nothing".
  Placement place_nothing() const { return placement_in(fitted_.theme_of_nothing, 1, {}); }
  std::optional<std::uint32_t> subtheme_in(std::uint32_t theme, std::span<const float> vector) const;
  /// The rows of the model that may lead to a theme.
  std::span<const std::uint32_t> rows_of(std::uint32_t theme) const { return rows_[theme]; }

 private:
  Placement placement_in(std::string_view id, float fit, std::span<const float> vector) const;

  const Fitted& fitted_;
  std::unordered_map<std::string_view, std::uint32_t> indices_;
  /// By theme.
  std::vector<std::vector<std::uint32_t>> subthemes_;
  std::vector<std::vector<std::uint32_t>> rows_;
};

/// The branch that a unit vector takes.
const std::string& follow(const Fork& fork, std::span<const float> vector);

/// By the hash of a text: where the project has it.
std::unordered_map<std::uint64_t, Placement> known_places(const Fitted& fitted, const Analysis& analysis);

/// From now on, whatever the model gives to `from` goes to `to`: a theme's id, `kDismissed`, or empty for none.
void reroute(Fitted& fitted, const std::string& from, const std::string& to);

}  // namespace conspect
