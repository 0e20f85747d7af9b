#include "harness.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace conspect::fuzz;
  // The size picks the name, and whether the encoding is detected.
  read_file(as_text(data, size), size % 2 == 0 ? ".csv" : ".txt", {.encoding = size % 7 == 0 ? "" : "UTF-8"});
  return 0;
}
