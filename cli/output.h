#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace conspect::cli {

/// Writes a part of a command's result: to standard output, unless this thread captures it.
void write_result(std::string_view bytes);

template <typename... Values>
void print(fmt::format_string<Values...> pattern, Values&&... values) {
  write_result(fmt::format(pattern, std::forward<Values>(values)...));
}

/// The columns of the terminal that results go to; 0 if they go to none.
std::size_t result_width();

/// While it lives, it keeps the results that this thread writes.
class Capture {
 public:
  Capture();
  ~Capture();
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  std::string text;
};

/// The columns of the terminal behind a file descriptor; 0 if it is no terminal.
std::size_t terminal_width(int descriptor);

}  // namespace conspect::cli
