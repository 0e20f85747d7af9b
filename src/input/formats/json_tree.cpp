#include "input/formats/json_tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "base/task.h"
#include "conspect/error.h"
#include "input/limits.h"
#include "text/display.h"

namespace conspect {

namespace {

constexpr std::string_view kSpace = " \t\r\n";

std::string place(std::string_view name, std::string_view text, std::size_t at) {
  const std::string_view before = text.substr(0, at);
  return fmt::format("{}, line {}", name,
                     std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r')) + 1);
}

/// Finds the top-level values of a text, and mends it in place so that no offset moves.
class Splitter {
 public:
  Splitter(std::string& text, const ReadContext& context) : text_(text), context_(context) {}

  /// Empty at the end.
  std::string_view next() {
    while (at_ < text_.size()) {
      if (!blank_comment() && text_[at_] != ',' && kSpace.find(text_[at_]) == std::string_view::npos) break;
      ++at_;
    }
    const std::size_t begin = at_;
    for (std::ptrdiff_t depth = 0; at_ < text_.size();) {
      depth += step();
      if (depth > std::ptrdiff_t{kMaxJsonDepth}) {
        throw InputError(fmt::format("{}: the JSON is nested deeper than the limit of {} levels. Flatten its records.",
                                     place(context_.name, text_, at_), kMaxJsonDepth));
      }
      if (depth > 0) continue;
      if (std::string_view("{[\"").find(text_[begin]) == std::string_view::npos) at_ = line_end();
      break;
    }
    return std::string_view(text_).substr(begin, at_ - begin);
  }

 private:
  std::size_t line_end() const { return std::min(text_.find_first_of("\r\n", at_), text_.size()); }

  bool replace(std::string_view old, std::string_view replacement) {
    if (text_.compare(at_, old.size(), old) != 0) return false;
    std::ranges::copy(replacement, text_.data() + at_);
    return true;
  }

  bool blank_comment() {
    if (text_[at_] != '/' || text_[at_ + 1] != '/') return false;
    std::fill(text_.data() + at_, text_.data() + line_end(), ' ');
    return true;
  }

  /// Passes a byte or a string, and returns the change in depth.
  int step() {
    if (++steps_ % 65536 == 0) check_cancelled(context_.monitor);
    const char byte = text_[at_];
    if (byte == '"' || (byte == 'N' && replace("NaN", "\"\" "))) {
      pass_string();
    } else if (byte == '/') {
      blank_comment();
    } else if (byte == 'I' || byte == '-') {
      replace("Infinity", "null    ") || replace("-Infinity", "null     ");
    } else if (byte == ',') {
      const std::size_t next = text_.find_first_not_of(kSpace, at_ + 1);
      if (next != std::string::npos && (text_[next] == '}' || text_[next] == ']')) text_[at_] = ' ';
    }
    at_ = std::min(at_ + 1, text_.size());
    if (byte == '{' || byte == '[') return 1;
    return byte == '}' || byte == ']' ? -1 : 0;
  }

  /// Stops on the closing mark.
  void pass_string() {
    const std::size_t begin = at_;
    for (++at_; at_ < text_.size() && text_[at_] != '"'; ++at_) {
      if (text_[at_] != '\\') continue;
      const unsigned half = escape_at(at_) & 0xFC00U;
      if (half == 0xD800 && (escape_at(at_ + 6) & 0xFC00U) == 0xDC00) {
        at_ += 6;
      } else if (half == 0xD800 || half == 0xDC00) {
        text_.replace(at_ + 2, 4, "FFFD");
      }
      ++at_;
    }
    if (at_ - begin > 6 * kMaxCellBytes) refuse_long_cell(place(context_.name, text_, begin));  // 6: an escape's size
  }

  /// The code of a \uXXXX there, or 0.
  unsigned escape_at(std::size_t at) const {
    unsigned code = 0;
    if (at + 6 <= text_.size() && text_[at] == '\\' && text_[at + 1] == 'u') {
      std::from_chars(text_.data() + at + 2, text_.data() + at + 6, code, 16);
    }
    return code;
  }

  std::string& text_;
  const ReadContext& context_;
  std::size_t at_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace

class JsonTree::Builder final : public nlohmann::json::json_sax_t {
 public:
  Builder(JsonTree& tree, const Monitor& monitor) : tree_(tree), monitor_(monitor) {}

  bool null() override { return add(Kind::other, ""); }
  bool boolean(bool value) override { return add(Kind::other, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(Kind::other, std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(Kind::other, std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return add(Kind::other, text); }
  bool string(string_t& value) override { return add(Kind::string, value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) override { return open(Kind::array); }
  bool end_object() override { return end_array(); }

  bool key(string_t& name) override {
    key_ = name;
    return true;
  }

  bool end_array() override {
    tree_.entries_[open_.back()].end = tree_.size();
    open_.pop_back();
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    bytes_before_error_ = position;
    return false;
  }

  std::size_t bytes_before_error() const { return bytes_before_error_; }

 private:
  bool add(Kind kind, std::string_view value) {
    check_cancelled(monitor_);
    tree_.entries_.push_back({tree_.arena_.size(), tree_.size() + 1, static_cast<std::uint32_t>(key_.size()), kind});
    tree_.arena_.append(key_).append(value);
    key_.clear();
    return true;
  }

  bool open(Kind kind) {
    open_.push_back(tree_.size());
    return add(kind, "");
  }

  JsonTree& tree_;
  const Monitor& monitor_;
  std::string key_;
  std::vector<Node> open_;
  std::size_t bytes_before_error_ = 0;
};

JsonTree::JsonTree(std::string text, const ReadContext& context) {
  arena_.reserve(text.size());
  Builder builder(*this, context.monitor);
  Splitter splitter(text, context);
  builder.start_array(0);
  for (std::string_view value = splitter.next(); !value.empty(); value = splitter.next()) {
    if (nlohmann::json::sax_parse(value.begin(), value.end(), &builder)) continue;
    const std::size_t read = builder.bytes_before_error();
    const std::size_t end = std::clamp<std::size_t>(read, 1, value.size());
    const std::size_t at = value.data() - text.data() + end - 1;
    const std::string near = in_quotes(value.substr(0, end).substr(end > 40 ? end - 40 : 0));
    throw InputError(fmt::format(
        "{}: {} {}. Correct it, or export the file again.", place(context.name, text, at),
        read > value.size() ? "the JSON is cut short after" : "this is not valid JSON at the end of", near));
  }
  builder.end_array();
}

std::string_view JsonTree::key(Node node) const {
  return std::string_view(arena_).substr(entries_[node].start, entries_[node].key_size);
}

std::string_view JsonTree::value(Node node) const {
  const std::size_t begin = entries_[node].start + entries_[node].key_size;
  return std::string_view(arena_).substr(begin, (node + 1 < size() ? entries_[node + 1].start : arena_.size()) - begin);
}

std::vector<JsonTree::Node> JsonTree::children(Node node) const {
  std::vector<Node> all;
  for (Node child = node + 1; child < end(node); child = end(child)) all.push_back(child);
  return all;
}

}  // namespace conspect
