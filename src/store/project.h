#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/vector_file.h"
#include "conspect/analysis.h"
#include "themes/model.h"

namespace conspect {

inline constexpr std::string_view kDatabaseName = "conspect.db";
/// SQLite's application id ("Cnsp") and user version.
inline constexpr std::int64_t kApplicationId = 0x436E7370;
inline constexpr std::int64_t kDatabaseFormat = 1;

/// What a project keeps beside its analysis, so that later work needs no second fit.
struct Fitted {
  const ThemeModel& model;
  /// By the model's theme: the index of the analysis's, if it has members.
  std::vector<std::optional<std::uint32_t>> themes;
  const VectorFile& vectors;
  /// By record: its row of `vectors`, if it has one.
  std::vector<std::optional<std::uint32_t>> rows;
  /// By subtheme: a direction and a bias. A text is in the one of its theme's for which it scores highest.
  Matrix subtheme_rules;
};

/// By file name: a hash of what Conspect wrote there.
using FileHashes = std::map<std::string, std::uint64_t>;

/// Fills an empty file. docs/outputs.md describes the tables.
void write_project(const std::filesystem::path& file, const Analysis& analysis, const Fitted& fitted,
                   const FileHashes& files, const Monitor& monitor);

/// These throw `InputError` for a file that is not a project, or is of a newer format.
Analysis read_analysis(const std::filesystem::path& file);
bool has_d2cs(const std::filesystem::path& file);
FileHashes read_file_hashes(const std::filesystem::path& file);

}  // namespace conspect
