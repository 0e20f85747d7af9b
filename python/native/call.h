#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "arguments.h"
#include "console.h"

namespace conspect::python {

/// One job, in the words of the command line: so both read their options by the same code.
struct Call {
  std::vector<std::string> words;
  std::map<std::filesystem::path, Table> tables;
  /// Takes notes and the progress bar, which has so many columns; 0 for no bar.
  nanobind::callable write;
  std::size_t width = 0;

  /// Runs `work` on a thread of its own, while this one waits without the GIL, shows what it writes and watches for
  /// Ctrl-C. `work` must not touch Python.
  void run(const std::function<void(const cli::Arguments&, cli::Console&)>& work) const;
};

}  // namespace conspect::python
