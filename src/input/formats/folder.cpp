#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/task.h"
#include "input/encoding.h"
#include "input/formats/documents.h"
#include "input/formats/readers.h"
#include "input/source.h"
#include "text/display.h"

namespace conspect {

namespace {

namespace fs = std::filesystem;

constexpr auto kDocumentTypes =
    std::to_array<std::string_view>({".txt", ".md", ".markdown", ".html", ".htm", ".docx", ".pdf"});
constexpr std::size_t kFailuresNamed = 5;

/// With a file's path as its id, the records of several folders and documents fit in one table.
void add_columns(TableBuilder& table) {
  for (const char* name : {"id", "folder", "text"}) table.add_column(name);
}

/// Hidden files, Word's lock files, and what macOS adds to a zip.
bool is_clutter(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX";
}

class FolderReader {
 public:
  FolderReader(const fs::path& folder, const ReadContext& context) : folder_(folder), context_(context) {}

  void read(TableBuilder& table, Layout& layout) {
    layout.format = "a folder of documents";
    list_files();
    add_columns(table);
    Task task(context_.monitor, "Reading", static_cast<double>(documents_.size()));
    for (const fs::path& path : documents_) {
      const fs::path relative = path.lexically_relative(folder_);
      const std::string name = valid_utf8(relative.string());
      table.add_record(std::array{name, valid_utf8(relative.parent_path().string()), text_or_blank(path, name)});
      task.advance();
    }
    for (const std::string& encoding : encodings_) layout.encoding += (layout.encoding.empty() ? "" : ", ") + encoding;
    if (failures_ > kFailuresNamed) {
      note(context_.monitor, fmt::format("{} could not be read in all.", counted(failures_, "document")));
    }
  }

 private:
  void list_files() {
    std::vector<fs::path> others;
    try {
      for (auto entry = fs::recursive_directory_iterator(folder_); entry != end(entry); ++entry) {
        check_cancelled(context_.monitor);
        const bool is_our_output = entry->is_directory() && fs::exists(entry->path() / "conspect.db");
        if (is_clutter(entry->path()) || is_our_output) {
          entry.disable_recursion_pending();
        } else if (entry->is_regular_file()) {
          (std::ranges::count(kDocumentTypes, extension_of(entry->path())) > 0 ? documents_ : others)
              .push_back(entry->path());
        }
      }
    } catch (const fs::filesystem_error& error) {
      throw InputError(fmt::format("cannot list {}: {}. Check its permissions.",
                                   (error.path1().empty() ? folder_ : error.path1()).string(), error.code().message()));
    }
    std::ranges::sort(documents_);
    std::ranges::sort(others);
    if (documents_.empty()) {
      throw InputError(fmt::format("{} holds no .txt, .md, .html, .docx or .pdf file. To read tables, name them: {}",
                                   context_.name, (others.empty() ? folder_ / "*.csv" : others[0]).string()));
    }
    if (others.empty()) return;
    note(context_.monitor,
         fmt::format("{}: left out {} of a kind other than .txt, .md, .html, .docx or .pdf, such as {}.", context_.name,
                     counted(others.size(), "file"), others[0].filename().string()));
  }

  std::string text_of(const fs::path& path, const std::string& name) {
    const ReadContext context{name, context_.options, context_.monitor};
    const std::string bytes = read_bytes(path, context_.monitor);
    const std::string extension = extension_of(path);
    if (bytes.empty()) return {};
    if (extension == ".pdf") return pdf_text(bytes, context);
    if (extension == ".docx") return docx_text(bytes, context);
    DecodedText decoded = decode(bytes, context);
    encodings_.insert(decoded.encoding);
    return extension.starts_with(".htm") ? html_text(decoded.text, context) : std::move(decoded.text);
  }

  /// One bad document does not stop the rest; it stays as a blank record.
  std::string text_or_blank(const fs::path& path, const std::string& name) {
    try {
      return text_of(path, name);
    } catch (const MissingProgram&) {
      throw;
    } catch (const InputError& error) {
      if (++failures_ <= kFailuresNamed) note(context_.monitor, fmt::format("Left blank: {}", error.what()));
      return {};
    }
  }

  const fs::path& folder_;
  const ReadContext& context_;
  std::vector<fs::path> documents_;
  std::set<std::string> encodings_;
  std::size_t failures_ = 0;
};

}  // namespace

void read_folder(const fs::path& folder, const ReadContext& context, TableBuilder& table, Layout& layout) {
  FolderReader(folder, context).read(table, layout);
}

void read_document(std::string text, std::string_view format, const ReadContext& context, TableBuilder& table,
                   Layout& layout) {
  layout.format = format;
  add_columns(table);
  table.add_record(std::array{context.name, std::string(), std::move(text)});
}

}  // namespace conspect
