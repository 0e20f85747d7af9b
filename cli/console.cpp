#include "console.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <utility>

#include "base/environment.h"
#include "text/unicode.h"

namespace conspect::cli {

namespace {

using namespace std::chrono_literals;

std::atomic<bool> stop_requested = false;

std::string time_left(double elapsed_seconds, double gained, double fraction) {
  if (elapsed_seconds < 1 || gained < 0.02) return "";  // too early for a fair guess
  const double left = elapsed_seconds * (1 - fraction) / gained;
  return left < 90 ? fmt::format("  {:.0f} s left", std::ceil(left)) : fmt::format("  {:.0f} min left", left / 60);
}

}  // namespace

std::size_t terminal_width(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col > 0 ? size.ws_col : 80;
}

Console::Console() {
  // Without SA_RESTART, a read that waits for input returns at once.
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { stop_requested = true; };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited {};
    sigaction(signal, nullptr, &inherited);
    if (signal != SIGHUP || inherited.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // nohup
  }
}

bool Console::interrupted() {
  return stop_requested;
}

Monitor Console::monitor() {
  Monitor monitor{.cancelled = interrupted};
  if (quiet) return monitor;
  monitor.note = [this](std::string_view message) {
    clear();
    fmt::print(stderr, "{}\n", printable(masker(message)));
  };
  if (terminal_width(STDERR_FILENO) > 0 && environment({"TERM"}) != "dumb") {
    monitor.progress = [this](std::string_view stage, double fraction) { draw(stage, fraction); };
  }
  return monitor;
}

void Console::clear() {
  const std::lock_guard lock(mutex_);
  if (bar_shown_) std::fputs("\r\x1b[K", stderr);
  bar_shown_ = false;
}

void Console::print_error(std::string_view message) {
  clear();
  fmt::print(stderr, "conspect: {}\n", printable(masker(message)));
}

void Console::draw(std::string_view stage, double fraction) {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (std::exchange(last_fraction_, fraction) > fraction || fraction == 0) {
    clock_start_ = now;
    start_fraction_ = fraction;
  }
  if (stage == stage_ && now - last_drawn_ < 100ms) return;
  stage_ = stage;
  constexpr int kCells = 24;
  fraction = std::clamp(fraction, 0.0, 1.0);
  std::string bar;
  for (int cell = 0; cell < kCells; ++cell) bar += cell < fraction * kCells ? "█" : "░";
  const std::string left =
      time_left(std::chrono::duration<double>(now - clock_start_).count(), fraction - start_fraction_, fraction);
  const std::string line = fmt::format("{} {:3.0f}%  {}{}", bar, fraction * 100, printable(stage), left);
  fmt::print(stderr, "\r{}\x1b[K", shorten(line, std::max<std::size_t>(terminal_width(STDERR_FILENO), 2) - 1));
  last_drawn_ = now;
  bar_shown_ = true;
}

}  // namespace conspect::cli
