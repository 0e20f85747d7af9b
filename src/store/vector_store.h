#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>

#include "embed/vector_cache.h"
#include "store/sqlite.h"

namespace conspect {

/// Holds a job's vectors until it is done, so that an interrupted one resumes.
inline constexpr std::string_view kUnfinishedName = "conspect-unfinished.db";

/// The transformer's work in a project's folder: that of the last run, and that of any job that did not finish.
class VectorStore {
 public:
  /// Only a job that holds the folder's lock `may_write`.
  VectorStore(const std::filesystem::path& folder, bool may_write);

  /// Valid while the store lives.
  VectorCache cache();
  /// Puts the vectors that this job used, and no others, into a new project.
  void copy_to(Database& project) { write(project, 0, /*with_projects=*/true); }
  /// Puts those that the project lacks into it, to go when that step is undone.
  void add_to(Database& project, std::int64_t step) { write(project, step, /*with_projects=*/false); }
  /// Removes the unfinished work, once the job is saved.
  void discard();

 private:
  struct Shelf {
    explicit Shelf(Database opened);

    Database database;
    Query select;
  };
  struct Entry {
    Shelf* shelf;
    std::int64_t row;
    bool is_used = false;
  };

  void write(Database& target, std::int64_t step, bool with_projects);
  void index(Shelf& shelf);
  Shelf& open_own();
  bool find(std::uint64_t key, std::span<float> vector);
  void keep(std::span<const std::uint64_t> keys, MatrixView vectors);

  std::filesystem::path file_;
  bool may_write_;
  std::mutex mutex_;
  std::optional<Shelf> project_;
  std::optional<Shelf> own_;
  std::map<std::uint64_t, Entry> entries_;
};

}  // namespace conspect
