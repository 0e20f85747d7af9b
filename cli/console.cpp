#include "console.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <new>
#include <utility>

#include "text/display.h"

namespace conspect::cli {

namespace {

using namespace std::chrono_literals;

std::string time_left(double elapsed_seconds, double gained, double fraction) {
  if (elapsed_seconds < 1 || gained < 0.02) return "";  // too early for a fair guess
  const double left = elapsed_seconds * (1 - fraction) / gained;
  return left < 90 ? fmt::format("  {:.0f} s left", std::ceil(left)) : fmt::format("  {:.0f} min left", left / 60);
}

}  // namespace

void Console::obey(const Arguments& arguments) {
  quiet_ = arguments.quiet;
  masker_ = Masker(arguments.options.output);
}

Monitor Console::monitor() {
  Monitor monitor{.cancelled = terminal_.interrupted};
  if (quiet_) return monitor;
  monitor.note = [this](std::string_view message) {
    clear();
    terminal_.write(safe(message) + '\n');
  };
  if (terminal_.width() > 0)
    monitor.progress = [this](std::string_view stage, double fraction) { draw(stage, fraction); };
  return monitor;
}

void Console::clear() {
  const std::lock_guard lock(mutex_);
  if (bar_shown_) terminal_.write("\r\x1b[K");
  bar_shown_ = false;
}

std::string Console::safe(std::string_view message) const {
  return printable(masker_(message));
}

void Console::print_error(std::string_view message) {
  clear();
  terminal_.write(fmt::format("conspect: {}\n", safe(message)));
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
  terminal_.write(fmt::format("\r{}\x1b[K", shorten(line, std::max<std::size_t>(terminal_.width(), 2) - 1)));
  last_drawn_ = now;
  bar_shown_ = true;
}

std::string explain(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
    return "out of memory; close other programs, or try a part of the input";
  if (const auto* of_file = dynamic_cast<const std::filesystem::filesystem_error*>(&error)) {
    const std::string path = of_file->path1().empty() ? "the folder that TMPDIR names" : of_file->path1().string();
    return fmt::format("cannot use {}: {}", path, of_file->code().message());
  }
  return error.what();
}

}  // namespace conspect::cli
