#include "base/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <utility>

#include "conspect/error.h"

namespace conspect {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 20U;

fs::path hidden_sibling(const fs::path& destination) {
  std::random_device entropy;
  return destination.parent_path() / fmt::format(".conspect-{:08x}{:08x}.tmp", entropy(), entropy());
}

}  // namespace

File::File(int descriptor, fs::path path) : path_(std::move(path)), descriptor_(descriptor) {
  if (descriptor_ < 0) fail("create");
}

File::File(fs::path path, int flags, fs::perms readers)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0666 & static_cast<mode_t>(readers))) {
  if (descriptor_ < 0) fail((flags & O_CREAT) != 0 ? "create" : "open");
}

File File::scratch() {
  std::string name = fs::temp_directory_path() / "conspect-XXXXXX";
  File file(mkostemp(name.data(), O_CLOEXEC),
            fmt::format("a temporary file in {} (TMPDIR names another folder)", fs::temp_directory_path().string()));
  unlink(name.c_str());
  return file;
}

File::File(File&& other) noexcept : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

void File::fail(std::string_view action) const {
  const char* reason = std::strerror(errno);
  throw Error(fmt::format("cannot {} {}: {}", action, path_.string(), reason));
}

std::uint64_t File::size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) fail("read");
  return status.st_size;
}

void File::read_at(std::uint64_t offset, std::span<std::byte> into) const {
  while (!into.empty()) {
    const ssize_t count = pread(descriptor_, into.data(), into.size(), static_cast<off_t>(offset));
    if (count == 0) throw Error(fmt::format("cannot read {}: it ends too early", path_.string()));
    if (count < 0) fail("read");
    into = into.subspan(count);
    offset += count;
  }
}

void File::write_at(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) fail("write");
    bytes.remove_prefix(count);
    offset += count;
  }
}

void File::resize(std::uint64_t size) const {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail("write");
}

void File::sync() const {
  if (fsync(descriptor_) != 0) fail("write");
}

MappedFile::MappedFile(const fs::path& path) {
  const File file(path, O_RDONLY);
  const std::size_t size = file.size();
  if (size == 0) return;
  void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (address == MAP_FAILED) throw Error(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  bytes_ = {static_cast<const char*>(address), size};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

bool is_pending_name(std::string_view name) {
  return name.starts_with(".conspect-") && name.ends_with(".tmp");
}

PendingFile::PendingFile(fs::path destination, fs::perms readers)
    : destination_(std::move(destination)),
      temporary_(hidden_sibling(destination_)),
      file_(temporary_, O_RDWR | O_CREAT | O_EXCL, readers) {}

PendingFile::~PendingFile() {
  if (!committed_) unlink(temporary_.c_str());
}

void PendingFile::append(std::string_view bytes) {
  buffer_ += bytes;
  if (buffer_.size() >= kBufferBytes) flush();
}

void PendingFile::flush() {
  file_.write_at(written_, buffer_);
  written_ += buffer_.size();
  buffer_.clear();
}

void PendingFile::finish() {
  flush();
  file_.sync();
  is_finished_ = true;
}

bool PendingFile::is_in_place() const {
  return access(temporary_.c_str(), F_OK) != 0 && errno == ENOENT;
}

void PendingFile::commit() {
  if (!is_finished_ || !buffer_.empty()) finish();
  if (rename(temporary_.c_str(), destination_.c_str()) != 0) {
    throw Error(fmt::format("cannot write {}: {}", destination_.string(), std::strerror(errno)));
  }
  committed_ = true;
}

}  // namespace conspect
