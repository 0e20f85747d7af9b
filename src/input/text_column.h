#pragma once

#include <string_view>
#include <vector>

#include "base/corpus.h"
#include "conspect/monitor.h"

namespace conspect {

/// How likely a column is to be the one that the user wants analysed.
struct TextScore {
  /// Grows with the prose that is not repeated; 0 for a column with no words.
  double score = 0;
  /// Roughly how many words of free text it holds.
  double words = 0;
  /// False for names, labels and multiple-choice options, however long.
  bool is_free_text = false;
};

/// A score for each column. The order of the rows changes none of them.
std::vector<TextScore> score_columns(const Table& table, const Monitor& monitor);

/// Above 1 for a name that promises free text, below 1 for one such as "author" or "reply".
double name_weight(std::string_view name);

}  // namespace conspect
