#pragma once

#include "arguments.h"
#include "console.h"

namespace conspect::cli {

// The commands that work on a project's folder.

void add_batch(const Arguments& arguments, Console& console);
void assign_texts(const Arguments& arguments, Console& console);
void edit_project(const Arguments& arguments, Console& console);
void search_project(const Arguments& arguments, Console& console);
/// Throws `Error` at a mismatch.
void verify_project(const Arguments& arguments, Console& console);

}  // namespace conspect::cli
