#include <cstdio>
#include <exception>
#include <new>

#include "arguments.h"
#include "commands.h"
#include "console.h"
#include "conspect/error.h"

namespace {

enum ExitStatus { kDone = 0, kFailure = 1, kBadInput = 2, kInterrupted = 130 };

/// An interrupt also makes waiting system calls fail, so it comes before whatever was thrown.
ExitStatus report(conspect::cli::Console& console, const char* message, ExitStatus status) {
  const bool interrupted = conspect::cli::Console::interrupted();
  console.print_error(interrupted ? "interrupted" : message);
  return interrupted ? kInterrupted : status;
}

}  // namespace

int main(int count, char** words) {
  conspect::cli::Console console;
  try {
    if (const auto arguments = conspect::cli::parse_arguments(count, words)) {
      console.quiet = arguments->quiet;
      console.masker = conspect::Masker(arguments->options.output);
      conspect::cli::execute(*arguments, console);
    }
    return std::fflush(stdout) == 0 ? kDone : report(console, "cannot write to standard output", kFailure);
  } catch (const conspect::InputError& error) {
    return report(console, error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return report(console, "out of memory; close other programs, or try a part of the input", kFailure);
  } catch (const std::exception& error) {
    return report(console, error.what(), kFailure);
  }
}
