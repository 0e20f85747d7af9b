#pragma once

namespace conspect::cli {

/// The whole command, with the process's own streams and signals. Returns its exit status.
int run_program(int count, const char* const* words);

}  // namespace conspect::cli
