#include "harness.h"
#include "input/cell_kind.h"
#include "input/dates.h"
#include "input/encoding.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace conspect;
  const std::string cell = valid_utf8(fuzz::as_text(data, size));
  kind_of(cell);
  // Whatever is read as a date is read the same from the ISO form that workbooks give it.
  const std::optional<std::int64_t> moment = parse_date(cell).day_first;
  if (moment && *moment > 0 && *moment < 4'000'000'000 && parse_date(iso_date(*moment)).day_first != moment)
    std::abort();
  return 0;
}
