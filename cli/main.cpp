#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "conspect/error.h"
#include "console.h"
#include "input_options.h"
#include "inspect.h"

int main(int count, char** words) {
  conspect::cli::Console console;
  try {
    CLI::App app("conspect");
    conspect::InputOptions input;
    std::string format;
    CLI::App* inspect = app.add_subcommand("inspect");
    conspect::cli::add_input_options(*inspect, input);
    inspect->add_option("--format", format);
    inspect->add_flag("--quiet", console.quiet);
    app.parse(count, words);
    conspect::cli::inspect(input, format == "json", console.monitor());
    return 0;
  } catch (const CLI::ParseError& error) {
    console.print_error(error.what());
    return 2;
  } catch (const conspect::InputError& error) {
    console.print_error(error.what());
    return 2;
  } catch (const std::exception& error) {
    console.print_error(error.what());
    return conspect::cli::Console::interrupted() ? 130 : 1;
  }
}
