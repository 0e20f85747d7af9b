#include "text/breaks.h"

#include <unicode/ubrk.h>
#include <unicode/utext.h>

#include <array>

#include "conspect/error.h"

namespace conspect {

namespace {

/// Opening an iterator is slow, so each thread keeps its own.
UBreakIterator* iterator_for(Break kind, UErrorCode& status) {
  constexpr std::array kTypes{UBRK_CHARACTER, UBRK_WORD, UBRK_SENTENCE};
  thread_local std::array<icu::LocalUBreakIteratorPointer, kTypes.size()> iterators;
  const auto index = static_cast<std::size_t>(kind);
  if (iterators[index].isNull() != 0) iterators[index].adoptInstead(ubrk_open(kTypes[index], "", nullptr, 0, &status));
  return iterators[index].getAlias();
}

}  // namespace

void for_each_segment(Break kind, std::string_view text, const std::function<void(Span)>& visit) {
  UErrorCode status = U_ZERO_ERROR;
  UText on_stack = UTEXT_INITIALIZER;
  const icu::LocalUTextPointer access(
      utext_openUTF8(&on_stack, text.data(), static_cast<std::int64_t>(text.size()), &status));
  UBreakIterator* iterator = iterator_for(kind, status);
  ubrk_setUText(iterator, access.getAlias(), &status);
  if (U_FAILURE(status) != 0) throw Error(std::string("ICU cannot split text: ") + u_errorName(status));
  for (std::int32_t begin = ubrk_first(iterator), end = 0; (end = ubrk_next(iterator)) != UBRK_DONE; begin = end) {
    visit({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)});
  }
}

}  // namespace conspect
