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
  if (!value.is_structured() || depth > kDeepestEmptied) return;
  for (Json& child : value) empty_from_leaves(child, depth + 1);
  value.clear();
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
