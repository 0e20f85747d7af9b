#include "harness.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  conspect::fuzz::read_file(conspect::fuzz::as_text(data, size), ".html");
  return 0;
}
