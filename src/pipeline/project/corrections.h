#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "conspect/analysis.h"
#include "conspect/monitor.h"

namespace conspect {

/// What a corrected file changes under one question.
struct Corrections {
  struct Move {
    std::uint32_t record;
    /// A theme's id, `kDismissed`, or empty for none; or with `is_new`, the name of a theme to create.
    std::string to;
    bool is_new = false;
  };
  struct Mark {
    std::uint32_t record;
    std::string theme;
    bool is_mentioned;
  };

  /// By the id of a theme of any level.
  std::map<std::string, std::string> names;
  std::vector<Move> moves;
  std::vector<Mark> marks;
};

/// Each call gives the study as it was one step earlier, until there is none.
using StepBack = std::function<std::optional<Study>()>;

/// By question: what was changed in a copy of documents.csv or of the workbook. Rows may be missing, and in any order.
/// The copy may be older than the study, so it is compared with the state that it was taken from, and undoes no later
/// step. Throws `InputError` at a row that is unknown or says two things.
std::vector<Corrections> read_corrections(const std::filesystem::path& file, const Study& study, const Monitor& monitor,
                                          const StepBack& step_back = {});

/// How the history names the step that applied a file; a list of the changes follows.
std::string heading_of_step(const std::filesystem::path& file);

}  // namespace conspect
