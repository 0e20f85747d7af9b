#include "output.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace conspect::cli {

namespace {

thread_local Capture* capture = nullptr;

}  // namespace

void write_result(std::string_view bytes) {
  if (capture == nullptr) return fmt::print("{}", bytes);
  capture->text += bytes;
}

std::size_t result_width() {
  return capture == nullptr ? terminal_width(STDOUT_FILENO) : 0;
}

Capture::Capture() {
  capture = this;
}

Capture::~Capture() {
  capture = nullptr;
}

std::size_t terminal_width(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace conspect::cli
