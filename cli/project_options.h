#pragma once

#include "arguments.h"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's name
class App;
}

namespace conspect::cli {

/// assign, add, edit, search and verify.
void add_project_commands(CLI::App& app, Arguments& arguments);

}  // namespace conspect::cli
