#include "inspect.h"

#include <fmt/core.h>

namespace conspect::cli {

void inspect(const InputOptions& options, bool as_json, const Monitor& monitor) {
  const std::size_t records = read_corpus(options, monitor).size();
  fmt::print(fmt::runtime(as_json ? "{{\"records\": {}}}\n" : "{} records\n"), records);
}

}  // namespace conspect::cli
