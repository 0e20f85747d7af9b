#include "input/formats/json_paths.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/indices.h"
#include "base/task.h"
#include "conspect/error.h"
#include "input/column_names.h"
#include "input/limits.h"
#include "input/text_column.h"
#include "text/display.h"

namespace conspect {

namespace {

using Kind = JsonTree::Kind;
using Node = JsonTree::Node;

double rough_words(std::string_view text) {
  text = text.substr(0, 500);
  const auto wide_bytes = std::ranges::count_if(text, [](char byte) { return (byte & 0x80) != 0; });
  return 0.1 + static_cast<double>(std::ranges::count(text, ' ')) + static_cast<double>(wide_bytes) / 6;
}

}  // namespace

JsonPaths::JsonPaths(const JsonTree& tree, Node root, const ReadContext& context)
    : tree_(tree), context_(context), ids_(tree.size()) {
  visit(root, 0, false);
}

void JsonPaths::visit(Node node, Id id, bool in_list) {
  check_cancelled(context_.monitor);
  ids_[node] = id;
  ++paths_[id].nodes;
  if (tree_.is_scalar(node)) {
    ++paths_[id].scalars;
    if (tree_.kind(node) == Kind::string) paths_[id].words += rough_words(tree_.value(node));
    return;
  }
  const bool is_list = tree_.kind(node) == Kind::array || (!in_list && is_keyed_by_id(node));
  for (Node child = node + 1; child < tree_.end(node); child = tree_.end(child)) {
    visit(child, child_path(id, is_list ? "" : tree_.key(child), is_list), in_list || is_list);
  }
}

/// As in {"r101": {...}, "r102": {...}}: members of one kind, whose keys hold digits or are too many to be names.
bool JsonPaths::is_keyed_by_id(Node object) const {
  const std::vector<Node> members = tree_.children(object);
  const auto alike = [&](Node member) { return tree_.kind(member) == tree_.kind(members[0]); };
  const auto numbered = [&](Node member) { return tree_.key(member).find_first_of("0123456789") != std::string::npos; };
  if (members.size() < 2 || !std::ranges::all_of(members, alike)) return false;
  const auto same_shape = [&](Node member) {
    if (tree_.is_scalar(member) || tree_.end(member) == member + 1) return false;
    return tree_.end(members[0]) > members[0] + 1 && tree_.key(member + 1) == tree_.key(members[0] + 1) &&
           tree_.kind(member + 1) == tree_.kind(members[0] + 1);
  };
  return members.size() >= 50 || std::ranges::all_of(members, numbered) || std::ranges::all_of(members, same_shape);
}

JsonPaths::Id JsonPaths::child_path(Id parent, std::string_view key, bool is_item) {
  const auto [entry, is_new] =
      children_.try_emplace(std::to_string(parent) + (is_item ? '[' : '.') + std::string(key), paths_.size());
  if (!is_new) return entry->second;
  std::string name = paths_[parent].name;
  if (!name.empty()) name += is_item ? "[]" : ".";
  name += key;
  if (name.size() > kMaxPathBytes) {
    throw InputError(fmt::format("{}: the path {} is longer than the limit of {} bytes. Shorten its keys.",
                                 context_.name, in_quotes(name), kMaxPathBytes));
  }
  if (paths_.size() > 4 * kMaxColumns) refuse_many_columns(context_.name);
  paths_.push_back({.name = std::move(name), .parent = parent, .is_item = is_item});
  return entry->second;
}

/// The nearest list above a value. A list of bare values is one cell of its record, if there are several records.
JsonPaths::Id JsonPaths::records_holding(Id id) const {
  Id holder = paths_[id].parent;
  while (holder != 0 && !paths_[holder].is_item) holder = paths_[holder].parent;
  const bool in_record = paths_[holder].nodes > 1 && holder != paths_[id].parent;
  return paths_[id].is_item && !in_record ? id : holder;
}

JsonPaths::Id JsonPaths::find_records() const {
  std::vector<double> scores(paths_.size());
  const std::string wanted = context_.options.text.empty() ? "" : name_key(context_.options.text[0]);
  for (Id id = 1; id < paths_.size(); ++id) {
    if (paths_[id].scalars == 0) continue;
    const std::string& name = paths_[id].name;
    const Id records = records_holding(id);
    double& score = scores[id];
    score = (paths_[id].words + 1e-3) * name_weight(name.substr(name.rfind('.') + 1));
    if (records == 0 && name != "text") score /= 100;
    // What is nested in a record, such as its comments, must far outweigh the record's own text.
    for (Id above = paths_[records].parent; above != 0; above = paths_[above].parent) {
      if (paths_[above].is_item && paths_[above].nodes > 1) score /= 4;
    }
    const std::string key = name_key(name);
    if (!wanted.empty() && key == wanted) return records;
    if (!wanted.empty() && key.ends_with("." + wanted)) score += 1e15;
  }
  return records_holding(best_index(scores));
}

}  // namespace conspect
