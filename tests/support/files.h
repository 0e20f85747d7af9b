#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace conspect::test {

/// An empty folder that is removed, with its contents, at the end of the test.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  /// Writes a file, and any folders that it needs.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

/// A file of the source tree.
std::filesystem::path source_file(std::string_view relative);

/// A file of the data sets in CONSPECT_DATA; tests skip when there is none.
std::optional<std::filesystem::path> data_file(std::string_view relative);

}  // namespace conspect::test
