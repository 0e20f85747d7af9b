#pragma once

#include "arguments.h"

namespace CLI {
class App;
}  // namespace CLI

namespace conspect::cli {

/// Adds `distribution` and its three commands.
void add_distribution_commands(CLI::App& app, Arguments& arguments);

/// Throws `InputError` if the command that was parsed is one of those, and its options do not go together.
void check_distribution_options(const CLI::App& command, const Arguments& arguments);

}  // namespace conspect::cli
