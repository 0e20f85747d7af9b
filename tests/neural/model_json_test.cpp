#include "neural/model_json.h"

#include <gtest/gtest.h>

#include <string>

namespace conspect::test {
namespace {

std::string reread(std::string_view bytes) {
  return read_model_json("config.json", bytes, [](const Json& json) { return json.dump(); });
}

TEST(AModelsJson, MayEndInSpaceAndInNothingElse) {
  for (const char* end : {"", "\n", " \r\n\t"}) EXPECT_EQ(reread(std::string(R"({"a": [1]})") + end), R"({"a":[1]})");
  for (const char* bytes : {"", R"({"a": [1])", R"({"a": [1]} x)", R"({"a": [1]}{})"})
    EXPECT_THROW(reread(bytes), InputError) << bytes;
}

TEST(AModelsJson, NestingOfAnyDepthIsFreed) {
  const std::string nested = std::string(500'000, '[') + std::string(500'000, ']');
  EXPECT_EQ(read_model_json("config.json", nested, [](const Json& json) { return json.size(); }), 1);
}

}  // namespace
}  // namespace conspect::test
