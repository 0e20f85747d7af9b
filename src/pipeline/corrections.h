#pragma once

#include <filesystem>
#include <map>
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

/// By question: how a copy of documents.csv or of the workbook differs from the study. Rows may be missing, and in any
/// order. Throws `InputError` at a row that is unknown or says two things.
std::vector<Corrections> read_corrections(const std::filesystem::path& file, const Study& study,
                                          const Monitor& monitor);

}  // namespace conspect
