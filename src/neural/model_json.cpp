#include "neural/model_json.h"

#include <istream>
#include <streambuf>

namespace conspect {

namespace {

// Deeper than any model's files go. What lies below is left to `Json`, whose destructor needs no stack.
constexpr int kDeepestEmptied = 8;

struct ViewBuffer : std::streambuf {
  explicit ViewBuffer(std::string_view bytes) {
    char* const begin = const_cast<char*>(bytes.data());
    setg(begin, begin, begin + bytes.size());
  }
};

void empty_from_leaves(Json& value, int depth) {
  if (depth > kDeepestEmptied) return;
  if (auto* const items = value.get_ptr<Json::array_t*>()) {
    for (Json& item : *items) empty_from_leaves(item, depth + 1);
    items->clear();
  } else if (auto* const members = value.get_ptr<Json::object_t*>()) {
    for (auto& [key, member] : *members) empty_from_leaves(member, depth + 1);
    members->clear();
  }
}

}  // namespace

ModelJson::~ModelJson() {
  empty_from_leaves(root_, 0);
}

const Json& ModelJson::parse(std::string_view bytes) {
  ViewBuffer buffer(bytes);
  std::istream stream(&buffer);
  // Unlike `Json::parse`, this builds the tree in place, so that a half-built one is ours to free too.
  stream >> root_ >> std::ws;
  if (!stream.eof()) throw Json::other_error::create(0, "more follows its end", nullptr);
  return root_;
}

}  // namespace conspect
