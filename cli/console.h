#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

#include "conspect/monitor.h"
#include "report/masking.h"

namespace conspect::cli {

/// The columns of the terminal behind a file descriptor; 0 if it is no terminal.
std::size_t terminal_width(int descriptor);

/// Standard error: notes, and on a terminal a progress bar. Also turns Ctrl-C into cancellation.
class Console {
 public:
  Console();
  ~Console() { clear(); }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  /// Valid while the console lives.
  Monitor monitor();
  /// Removes the bar, so that something else may be printed.
  void clear();
  void print_error(std::string_view message);
  static bool interrupted();

  bool quiet = false;
  /// For notes and errors, which may cite a cell.
  Masker masker{OutputOptions{}};

 private:
  using Clock = std::chrono::steady_clock;

  void draw(std::string_view stage, double fraction);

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
