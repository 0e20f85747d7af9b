#include "program.h"

#include <cxxabi.h>
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <exception>

#include "arguments.h"
#include "base/environment.h"
#include "commands.h"
#include "console.h"
#include "conspect/error.h"
#include "output.h"

namespace conspect::cli {

namespace {

enum ExitStatus { kDone = 0, kFailure = 1, kBadInput = 2, kInterrupted = 130 };

std::atomic<bool> is_interrupted = false;

void catch_interrupts() {
  // Without SA_RESTART, a read that waits for input returns at once.
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { is_interrupted = true; };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited {};
    sigaction(signal, nullptr, &inherited);
    if (signal != SIGHUP || inherited.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // nohup
  }
}

/// Without these, a cap on a file's size kills the program; and so does one on memory that is met in a destructor, as
/// those of JSON values allocate.
void explain_caps() {
  std::signal(SIGXFSZ, SIG_IGN);
  static const std::string line = "conspect: " + explain(std::bad_alloc()) + "\n";
  static const std::terminate_handler usual = std::set_terminate([] {
    const std::type_info* thrown = abi::__cxa_current_exception_type();
    if (thrown == nullptr || *thrown != typeid(std::bad_alloc)) usual();
    std::fputs(line.c_str(), stderr);
    std::_Exit(kFailure);
  });
}

/// A file that took the number of a closed stream would get what is printed there.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

/// The job goes on when nobody reads its notes any more.
void write_note(std::string_view bytes) {
  const auto usual = std::signal(SIGPIPE, SIG_IGN);
  std::fwrite(bytes.data(), 1, bytes.size(), stderr);
  std::signal(SIGPIPE, usual);
}

/// An interrupt also makes waiting system calls fail, so it comes before whatever was thrown.
ExitStatus report(Console& console, std::string_view message, ExitStatus status) {
  const bool interrupted = is_interrupted;
  console.print_error(interrupted ? "interrupted" : message);
  return interrupted ? kInterrupted : status;
}

}  // namespace

int run_program(int count, const char* const* words) {
  occupy_closed_streams();
  catch_interrupts();
  explain_caps();
  Console console({.write = write_note,
                   .width = [] { return environment({"TERM"}) == "dumb" ? 0 : terminal_width(STDERR_FILENO); },
                   .interrupted = [] { return is_interrupted.load(); }});
  try {
    if (const auto arguments = parse_arguments(count, words)) {
      console.obey(*arguments);
      execute(*arguments, console);
    }
    return std::fflush(stdout) == 0 ? kDone : report(console, "cannot write to standard output", kFailure);
  } catch (const InputError& error) {
    return report(console, error.what(), kBadInput);
  } catch (const std::exception& error) {
    return report(console, explain(error), kFailure);
  }
}

}  // namespace conspect::cli
