#include "support/files.h"

#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string>

namespace conspect::test {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "conspect-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path ScratchFolder::write(const fs::path& name, std::string_view bytes) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

fs::path source_file(std::string_view relative) {
  return fs::path(CONSPECT_SOURCE_DIR) / relative;
}

std::optional<fs::path> data_file(std::string_view relative) {
  const char* folder = std::getenv("CONSPECT_DATA");
  fs::path file = (folder != nullptr ? fs::path(folder) : source_file("../shared/data")) / relative;
  if (!fs::exists(file)) return std::nullopt;
  return file;
}

}  // namespace conspect::test
