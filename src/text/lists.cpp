#include "text/lists.h"

#include "base/embedded.h"
#include "text/unicode.h"

namespace conspect {

std::vector<std::string_view> List::entries(char separator) const {
  std::vector<std::string_view> found;
  for (const std::string_view line : lines) {
    for (const std::string_view entry : split(line, separator)) {
      if (!trim(entry).empty()) found.push_back(trim(entry));
    }
  }
  return found;
}

std::vector<List> read_lists(std::string_view path) {
  std::vector<List> lists;
  for (const std::string_view line : split(embedded_file(path).value_or(""), '\n')) {
    if (line.starts_with('[')) {
      lists.push_back({line.substr(1, line.size() - 2)});
    } else if (!line.empty() && !line.starts_with('#') && !lists.empty()) {
      lists.back().lines.push_back(line);
    }
  }
  return lists;
}

}  // namespace conspect
