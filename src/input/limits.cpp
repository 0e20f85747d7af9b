#include "input/limits.h"

#include <fmt/core.h>

#include "conspect/error.h"
#include "text/display.h"

namespace conspect {

void refuse_long_cell(std::string_view place) {
  throw InputError(fmt::format("{}: a cell is longer than the limit of {} MB. Split the text into several records.",
                               place, kMaxCellBytes / kMegabyte));
}

void refuse_many_columns(std::string_view place) {
  throw InputError(fmt::format("{}: there are more columns than the limit of {}. Save only those that you need.", place,
                               with_commas(kMaxColumns)));
}

void refuse_unzipped_size(std::string_view place, std::size_t limit) {
  throw InputError(
      fmt::format("{}: it unzips to more than {} MB, the limit for a file of its size. Unzip it, or "
                  "save it as CSV or plain text, and pass that file.",
                  place, with_commas(limit / kMegabyte)));
}

}  // namespace conspect
