#include "pipeline/project/open_project.h"

#include "base/corpus.h"

namespace conspect {

namespace fs = std::filesystem;

OpenProject::OpenProject(const fs::path& path, bool to_change, const Options& given, const Monitor& watcher)
    : options(given),
      monitor(watcher),
      folder(to_change ? std::make_optional<OutputFolder>(database_in(path).parent_path(), watcher) : std::nullopt),
      file(database_in(path), to_change ? ProjectFile::Access::kChange : ProjectFile::Access::kRead),
      project(file.read(watcher)),
      store(path, to_change),
      servers(*project.study.corpus, given, to_change ? path : fs::path(), watcher, database_in(path)) {}

void OpenProject::save(std::string action, const std::function<void()>& also) {
  project.study.history.push_back(std::move(action));
  // A batch may be more private than what came before, and SQLite's journal takes after the database.
  if (folder)
    fs::permissions(folder->path() / kDatabaseName, ~project.study.corpus->readers & fs::perms::all,
                    fs::perm_options::remove);
  file.write_step(project, monitor);
  if (also) also();
  store.add_to(file.database(), file.last_step());
  const bool took_all_replies = servers.replies.add_to(file.database(), file.last_step());
  publish();
  store.discard();
  if (took_all_replies) servers.replies.discard();
}

void OpenProject::publish() {
  if (folder) folder->publish(project.study, file, file.database().watch_commit(), [&] { file.commit(); });
}

}  // namespace conspect
