#pragma once

#include "arguments.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace conspect::cli {

// Each adds a few options, and returns them.
std::vector<CLI::Option*> add_sampling(CLI::App& command, Vec2SummOptions& options, std::size_t most_samples);
std::vector<CLI::Option*> add_inverter(CLI::App& command, Vec2SummOptions& options);
std::vector<CLI::Option*> add_correction(CLI::App& command, Vec2SummOptions& options);

/// Adds all Vec2Summ's options to a command that summarizes.
void add_vec2summ_options(CLI::App& command, Vec2SummOptions& options);

/// Adds --fidelity, and all that goes with it, to `evaluate`.
CLI::Option* add_fidelity_options(CLI::App& command, Arguments& arguments);

/// Throws `InputError` if the command that was parsed has an option of Vec2Summ's that would have no effect.
void check_vec2summ_options(const CLI::App& command, Arguments& arguments);

}  // namespace conspect::cli
