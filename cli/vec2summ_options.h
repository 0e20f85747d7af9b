#pragma once

#include "arguments.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace conspect::cli {

/// Adds Vec2Summ's options to a command that summarizes.
void add_vec2summ_options(CLI::App& command, Vec2SummOptions& options);

/// Adds --fidelity, and all that goes with it, to `evaluate`.
CLI::Option* add_fidelity_options(CLI::App& command, Arguments& arguments);

/// Adds `distribution` and its three commands.
void add_distribution_commands(CLI::App& app, Arguments& arguments);

/// Throws `InputError` if the command that was parsed has an option of Vec2Summ's that would have no effect.
void check_vec2summ_options(const CLI::App& parent, Arguments& arguments);

}  // namespace conspect::cli
