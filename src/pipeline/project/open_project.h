#pragma once

#include <filesystem>
#include <optional>

#include "pipeline/models/embedding.h"
#include "pipeline/models/servers.h"
#include "pipeline/project/output_folder.h"
#include "store/vector_store.h"

namespace conspect {

/// A project, read whole. If it was opened to change, nobody else can until this goes, and nothing is changed on the
/// disk before `save`.
struct OpenProject {
  /// `given` and `watcher` must outlive it.
  OpenProject(const std::filesystem::path& path, bool to_change, const Options& given, const Monitor& watcher);

  Caches caches() { return {servers.replies.cache(), store.cache()}; }
  /// Writes the state as one step, which `action` names in the history. `also` adds what only grows.
  void save(std::string action, const std::function<void()>& also = {});
  /// Commits whatever was written to `file`, with the reports of `project`.
  void publish();

  const Options& options;
  const Monitor& monitor;
  std::optional<OutputFolder> folder;
  ProjectFile file;
  Project project;
  VectorStore store;
  Servers servers;
};

}  // namespace conspect
