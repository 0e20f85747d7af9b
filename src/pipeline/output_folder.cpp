#include "pipeline/output_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <list>

#include "base/hash.h"
#include "base/task.h"
#include "conspect/error.h"
#include "conspect/json.h"
#include "report/report.h"

namespace conspect {

namespace fs = std::filesystem;

namespace {

struct Report {
  const char* name;
  void (*write)(const Analysis&, const Sink&);
};

constexpr std::array<Report, 4> kReports{{
    {"result.json", [](const Analysis& analysis, const Sink& sink) { sink(to_json(analysis)); }},
    {"documents.csv", write_documents},
    {"summary.md", [](const Analysis& analysis, const Sink& sink) { sink(render_markdown(analysis)); }},
    {"report.html", [](const Analysis& analysis, const Sink& sink) { sink(render_html(analysis)); }},
}};

bool is_taken(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

std::uint64_t hash_file(const fs::path& path) {
  const File file(path, O_RDONLY);
  std::string block(std::size_t{1} << 20U, '\0');
  std::uint64_t hash = 0;
  for (std::uint64_t at = 0, size = file.size(); at < size; at += block.size()) {
    block.resize(std::min<std::uint64_t>(block.size(), size - at));
    file.read_at(at, std::as_writable_bytes(std::span(block)));
    hash = hash_bytes(block, hash);
  }
  return hash;
}

void keep_if_changed(const fs::path& path, std::uint64_t written_hash, const Monitor& monitor) {
  if (!is_taken(path) || (fs::is_regular_file(fs::symlink_status(path)) && hash_file(path) == written_hash)) return;
  fs::path kept = path;
  for (int number = 1; is_taken(kept); ++number) {
    kept.replace_filename(fmt::format("{}.yours-{}{}", path.stem().string(), number, path.extension().string()));
  }
  fs::rename(path, kept);
  note(monitor, fmt::format("{} had been changed; that version is now {}", path.string(), kept.filename().string()));
}

}  // namespace

void check_output_folder(const fs::path& folder) {
  fs::path existing = fs::absolute(folder);
  while (!is_taken(existing)) existing = existing.parent_path();
  if (!fs::is_directory(existing) || access(existing.c_str(), W_OK | X_OK) != 0) {
    throw InputError(fmt::format("cannot write the results: {} is {}; name another folder with -o", existing.string(),
                                 fs::is_directory(existing) ? "read-only" : "not a folder"));
  }
  if (is_taken(folder / kDatabaseName)) {
    read_file_hashes(folder / kDatabaseName);
    return;
  }
  for (const Report& report : kReports) {
    if (!is_taken(folder / report.name)) continue;
    throw InputError(
        fmt::format("{} is in the way, and no {} beside it says that it is Conspect's; move it, or name "
                    "another folder with -o",
                    (folder / report.name).string(), kDatabaseName));
  }
}

void write_outputs(const fs::path& folder, const Analysis& analysis, const Fitted& fitted, ReplyStore& replies,
                   const Monitor& monitor) {
  fs::create_directories(folder);
  std::list<PendingFile> reports;
  FileHashes hashes;
  for (const Report& report : kReports) {
    PendingFile& file = reports.emplace_back(folder / report.name);
    report.write(analysis, [&](std::string_view bytes) {
      check_cancelled(monitor);
      file.append(bytes);
    });
    file.finish();
    hashes[report.name] = hash_file(file.temporary_path());
  }
  PendingFile database(folder / kDatabaseName);
  write_project(database.temporary_path(), analysis, fitted, hashes, monitor);
  replies.copy_to(database.temporary_path());
  database.finish();

  // Of two runs into one folder, the later wins whole. Not every file system can lock, and then none is taken.
  const File lock(folder, O_RDONLY | O_DIRECTORY);
  flock(lock.descriptor(), LOCK_EX);
  check_cancelled(monitor);
  check_output_folder(folder);
  if (is_taken(folder / kDatabaseName)) {
    FileHashes written = read_file_hashes(folder / kDatabaseName);
    for (const Report& report : kReports) keep_if_changed(folder / report.name, written[report.name], monitor);
  }
  database.commit();
  for (PendingFile& file : reports) file.commit();
  replies.discard();
}

}  // namespace conspect
