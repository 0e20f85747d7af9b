#pragma once

#include <chrono>
#include <exception>
#include <mutex>
#include <string>
#include <string_view>

#include "arguments.h"
#include "conspect/monitor.h"
#include "report/masking.h"

namespace conspect::cli {

/// A failure in words for the user, also if it comes from the standard library.
std::string explain(const std::exception& error);

/// Where notes and progress go, and where an interrupt comes from. Any thread may call these.
struct Terminal {
  std::function<void(std::string_view)> write;
  /// In columns; 0 if it cannot show a progress bar.
  std::function<std::size_t()> width;
  std::function<bool()> interrupted;
};

/// Shows a job's notes and its progress bar.
class Console {
 public:
  explicit Console(Terminal terminal) : terminal_(std::move(terminal)) {}
  ~Console() { clear(); }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  /// Heeds --quiet and --redact from now on.
  void obey(const Arguments& arguments);
  /// Valid while the console lives.
  Monitor monitor();
  /// Removes the bar, so that something else may be printed.
  void clear();
  /// A note or an error, which may cite a cell, made fit to show.
  std::string safe(std::string_view message) const;
  void print_error(std::string_view message);

 private:
  using Clock = std::chrono::steady_clock;

  void draw(std::string_view stage, double fraction);

  Terminal terminal_;
  bool quiet_ = false;
  Masker masker_{OutputOptions{}};
  std::mutex mutex_;
  std::string stage_;
  /// Time left is judged from the progress since the bar last went back.
  Clock::time_point clock_start_ = Clock::now();
  double start_fraction_ = 0;
  double last_fraction_ = 0;
  Clock::time_point last_drawn_ = Clock::now();
  bool bar_shown_ = false;
};

}  // namespace conspect::cli
