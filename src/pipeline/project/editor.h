#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "pipeline/mentions/router.h"
#include "pipeline/project/refresh.h"

namespace conspect {

/// Changes one question's themes. Themes are named by their ids, and records by their numbers in the question's own
/// corpus. Nothing reaches the project before `finish`.
class Editor {
 public:
  Editor(OpenProject& open, std::size_t question);

  /// Returns its id.
  std::string create(std::string name);
  /// To a theme, to none if `to` is empty, or aside if it is `kDismissed`.
  void move(std::uint32_t record, const std::string& to);
  /// Makes a record mention a theme beside its main one, or no longer.
  void set_mention(std::uint32_t record, const std::string& theme, bool is_mentioned);
  void merge(const std::string& into, const std::string& other);
  /// Into so many parts, or a few if that is 0. The largest keeps the id. Returns the others'.
  std::vector<std::string> split(const std::string& id, std::size_t parts);
  void set_aside(const std::string& id);
  void finish();

 private:
  std::uint32_t index_of(const std::string& id) const;
  /// Of the workbench's analysis.
  std::span<Mention> mentions_of(std::uint32_t unit);
  void place(std::uint32_t unit, std::optional<std::uint32_t> theme, Status otherwise);
  void learn_given_themes();

  /// The question's analysis as it was.
  const Analysis& before_;
  Workbench bench_;
  Analysis& analysis_;
  Touched touched_;
  /// By a theme's id: where its records went.
  std::map<std::string, std::map<std::string, std::size_t>> departures_;
  /// For finding subthemes; made anew when a theme is added.
  std::optional<Router> router_;
};

}  // namespace conspect
