#include "pipeline/project/output_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <list>
#include <thread>

#include "base/corpus.h"
#include "base/hash.h"
#include "base/standby.h"
#include "base/task.h"
#include "conspect/error.h"
#include "report/files.h"

namespace conspect {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kOutgoingName = ".conspect-outgoing";

/// Lines of a report's name and its hash. Empty if there is no such file.
FileHashes read_outgoing(const fs::path& path) {
  FileHashes hashes;
  std::ifstream lines(path);
  std::string name;
  for (std::uint64_t hash = 0; lines >> name >> hash;) hashes.emplace(name, hash);
  return hashes;
}

/// As `FileHashes` has it.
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

bool is_taken(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

bool is_noted(const FileHashes& hashes, const std::string& name, std::uint64_t hash) {
  const auto noted = hashes.find(name);
  return noted != hashes.end() && noted->second == hash;
}

}  // namespace

fs::path database_in(const fs::path& folder) {
  std::error_code missing;
  if (fs::is_regular_file(folder / kDatabaseName, missing)) return folder / kDatabaseName;
  throw InputError(
      fmt::format("{} has no {}; name the folder that conspect run wrote", folder.string(), kDatabaseName));
}

OutputFolder::OutputFolder(fs::path path, Monitor monitor) : path_(std::move(path)), monitor_(std::move(monitor)) {
  fs::path existing = fs::absolute(path_);
  for (; !is_taken(existing); existing = existing.parent_path()) made_.push_back(existing);
  if (!fs::is_directory(existing) || access(existing.c_str(), W_OK | X_OK) != 0) {
    const char* remedy = has_project() ? "work on a copy of it" : "name another folder with -o";
    throw InputError(fmt::format("cannot write the results: {} is {}; {}", existing.string(),
                                 fs::is_directory(existing) ? "read-only" : "not a folder", remedy));
  }
  lock();
  if (has_project()) written_ = ProjectFile(path_ / kDatabaseName, ProjectFile::Access::kChange).read_files();
  recover();
  for (const ReportFile& report : report_files()) {
    if (has_project() || !is_taken(path_ / report.name)) continue;
    throw InputError(
        fmt::format("{} is in the way, and no {} beside it says that it is Conspect's; move it, or name "
                    "another folder with -o",
                    (path_ / report.name).string(), kDatabaseName));
  }
}

OutputFolder::~OutputFolder() {
  for (const fs::path& folder : made_) rmdir(folder.c_str());
}

bool OutputFolder::has_project() const {
  return is_taken(path_ / kDatabaseName);
}

void OutputFolder::protect_user_work() const {
  if (!has_project()) return;
  const std::string work = ProjectFile(path_ / kDatabaseName, ProjectFile::Access::kRead).describe_user_work();
  if (work.empty()) return;
  throw InputError(
      fmt::format("{0} holds {1}, which a new run would lose. To bring in new texts: conspect add {0} FILE. "
                  "To start afresh, pass --overwrite, or name another folder with -o",
                  path_.string(), work));
}

void OutputFolder::lock() {
  for (bool is_first = true;; is_first = false) {
    // The other job may have removed the folder.
    fs::create_directories(path_);
    const File& folder = lock_.emplace(path_, O_RDONLY | O_DIRECTORY);
    struct stat status {};
    if (flock(folder.descriptor(), LOCK_EX | LOCK_NB) == 0) {
      if (fstat(folder.descriptor(), &status) != 0 || status.st_nlink > 0) return;
    } else if (errno != EWOULDBLOCK) {  // not every file system can lock; SQLite's own lock then has to do
      return;
    }
    if (is_first) note(monitor_, fmt::format("Another Conspect is writing to {}; waiting for it", path_.string()));
    check_cancelled(monitor_);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

void OutputFolder::recover() {
  const FileHashes outgoing = read_outgoing(path_ / kOutgoingName);
  std::vector<fs::path> leftovers;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (is_pending_name(entry.path().filename().string())) leftovers.push_back(entry.path());
  }
  for (const fs::path& leftover : leftovers) {
    const std::uint64_t hash = hash_file(leftover);
    const auto report = std::ranges::find_if(
        report_files(), [&](const ReportFile& each) { return is_noted(written_, each.name, hash); });
    if (report == report_files().end()) {
      fs::remove(leftover);
      continue;
    }
    keep_if_changed(report->name, written_, outgoing);
    fs::rename(leftover, path_ / report->name);
  }
  for (const ReportFile& report : report_files()) {
    const fs::path file = path_ / report.name;
    if (written_.contains(report.name) || !outgoing.contains(report.name) || !fs::is_regular_file(file)) continue;
    if (is_noted(outgoing, report.name, hash_file(file))) fs::remove(file);
  }
  fs::remove(path_ / kOutgoingName);
}

void OutputFolder::keep_if_changed(const std::string& name, const FileHashes& written, const FileHashes& others) const {
  const fs::path file = path_ / name;
  if (!is_taken(file)) return;
  const bool is_plain = fs::is_regular_file(fs::symlink_status(file));
  const std::uint64_t hash = is_plain ? hash_file(file) : 0;
  if (is_plain && (is_noted(written, name, hash) || is_noted(others, name, hash))) return;
  fs::path kept = file;
  for (int number = 1; is_taken(kept); ++number)
    kept.replace_filename(fmt::format("{}.yours-{}{}", file.stem().string(), number, file.extension().string()));
  if (is_plain) {
    fs::copy_file(file, kept);
  } else {
    fs::rename(file, kept);
  }
  note(monitor_, fmt::format("{} had been changed; that version is now {}", file.string(), kept.filename().string()));
}

void OutputFolder::publish(const Study& study, ProjectFile& file, const std::function<bool()>& is_committed,
                           const std::function<void()>& commit) {
  std::list<PendingFile> pending;
  FileHashes hashes;
  Aftermath aftermath;
  for (const ReportFile& report : report_files()) {
    if (!report.is_wanted(study)) {
      if (written_.contains(report.name)) aftermath.removals.push_back(path_ / report.name);
      continue;
    }
    PendingFile& own = pending.emplace_back(path_ / report.name, study.corpus->readers);
    report.write(study, [&](std::string_view bytes) {
      check_cancelled(monitor_);
      own.append(bytes);
    });
    own.finish();
    hashes[report.name] = hash_file(own.temporary_path());
    aftermath.renames.emplace_back(own.temporary_path(), path_ / report.name);
  }
  file.write_files(hashes);
  check_cancelled(monitor_);
  for (const ReportFile& report : report_files()) {
    if (hashes.contains(report.name) || written_.contains(report.name)) keep_if_changed(report.name, written_);
  }
  PendingFile outgoing(path_ / kOutgoingName, study.corpus->readers);
  for (const auto& [name, hash] : written_) outgoing.append(fmt::format("{} {}\n", name, hash));
  outgoing.commit();
  const Standby standby(is_committed, aftermath);
  commit();
  for (PendingFile& own : pending) own.release();
  for (PendingFile& own : pending) own.commit();
  for (const fs::path& stale : aftermath.removals) fs::remove(stale);
  if (lock_) fsync(lock_->descriptor());
  fs::remove(path_ / kOutgoingName);
  written_ = std::move(hashes);
}

}  // namespace conspect
