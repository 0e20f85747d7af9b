#include "store/vector_store.h"

#include <fcntl.h>

#include <cstring>

#include "base/files.h"
#include "base/hash.h"
#include "conspect/error.h"
#include "store/project.h"

namespace conspect {

namespace fs = std::filesystem;

VectorStore::Shelf::Shelf(Database opened)
    : database(std::move(opened)), select(database, "SELECT vector, checksum FROM embeddings WHERE rowid = ?") {}

VectorStore::VectorStore(const fs::path& folder, bool may_write)
    : file_(folder / kUnfinishedName), may_write_(may_write) {
  if (const fs::path project = folder / kDatabaseName; fs::exists(project))
    index(project_.emplace(Database(project, Database::Access::kRead, project.string())));
  if (!may_write || !fs::exists(file_)) return;
  try {
    open_own();
  } catch (const Error&) {  // it is written without waiting for the disk, so a power cut may damage it
    discard();
  }
}

void VectorStore::index(Shelf& shelf) {
  for (Query row(shelf.database, "SELECT key, rowid FROM embeddings"); row.next();)
    entries_.emplace(row.integer(0), Entry{&shelf, row.integer(1)});
}

VectorStore::Shelf& VectorStore::open_own() {
  File(file_, O_WRONLY | O_CREAT, fs::perms::owner_all).sync();
  Database database(file_, Database::Access::kCreate, file_.string());
  database.execute("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF; PRAGMA page_size = 16384;");
  database.execute(
      "PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS embeddings (key INTEGER, checksum INTEGER, vector BLOB)");
  Shelf& own = own_.emplace(std::move(database));
  index(own);
  return own;
}

bool VectorStore::find(std::uint64_t key, std::span<float> vector) {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return false;
  Query& select = found->second.shelf->select;
  if (!select.run(found->second.row)) return false;
  const std::string_view bytes = select.bytes(0);
  const bool is_whole =
      bytes.size() == vector.size_bytes() && hash_bytes(bytes, key) == static_cast<std::uint64_t>(select.integer(1));
  if (is_whole) std::memcpy(vector.data(), bytes.data(), bytes.size());
  select.next();
  return found->second.is_used = is_whole;
}

void VectorStore::keep(std::span<const std::uint64_t> keys, MatrixView vectors) {
  Shelf& own = own_ ? *own_ : open_own();
  own.database.execute("BEGIN");
  std::int64_t row = own.database.single_integer("SELECT max(rowid) FROM embeddings");
  Query insert(own.database, "INSERT INTO embeddings VALUES (?, ?, ?)");
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const std::string_view bytes = bytes_of(vectors.row(index));
    insert.run(keys[index], hash_bytes(bytes, keys[index]), Blob{bytes});
    entries_.insert_or_assign(keys[index], Entry{&own, ++row, true});
  }
  own.database.execute("COMMIT");
}

VectorCache VectorStore::cache() {
  VectorCache cache{.find = [this](std::uint64_t key, std::span<float> vector) {
    const std::lock_guard lock(mutex_);
    return find(key, vector);
  }};
  if (!may_write_) return cache;
  cache.keep = [this](std::span<const std::uint64_t> keys, MatrixView vectors) {
    const std::lock_guard lock(mutex_);
    keep(keys, vectors);
  };
  return cache;
}

void VectorStore::write(Database& target, std::int64_t step, bool with_projects) {
  Query insert(target, "INSERT INTO embeddings VALUES (?, ?, ?, ?)");
  for (const auto& [key, entry] : entries_) {
    if (!with_projects && project_ && entry.shelf == &*project_) continue;
    Query& select = entry.shelf->select;
    for (bool more = entry.is_used && select.run(entry.row); more; more = select.next())
      insert.run(key, step, select.integer(1), Blob{select.bytes(0)});
  }
}

void VectorStore::discard() {
  std::erase_if(entries_, [&](const auto& entry) { return own_ && entry.second.shelf == &*own_; });
  own_.reset();
  fs::remove(file_.string() + "-wal");
  fs::remove(file_);
}

}  // namespace conspect
