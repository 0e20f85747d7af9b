#include "input/encoding.h"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/task.h"
#include "conspect/error.h"
#include "input/limits.h"
#include "text/csv_cells.h"
#include "text/display.h"

namespace conspect {

namespace {

/// What ICU gives an encoding that the bytes merely do not rule out.
constexpr std::int32_t kNoEvidence = 10;

/// ICU judges code pages by 8 kB only, so it gets the start of the file and the blocks that are not plain ASCII.
std::string telling_blocks(std::string_view bytes) {
  constexpr std::size_t kBlock = 256;
  std::string sample(bytes.substr(0, kBlock));
  for (std::size_t at = kBlock; at < bytes.size() && sample.size() < kMegabyte / 4; at += kBlock) {
    const std::string_view block = bytes.substr(at, kBlock);
    if (std::ranges::any_of(block, [](char byte) { return (byte & 0x80) != 0; })) sample += block;
  }
  return sample;
}

/// ICU gives these ISO names to the Windows code pages that extend them, unless it saw one of the added signs.
std::string as_windows_writes(const std::string& encoding) {
  if (encoding == "ISO-8859-1") return "windows-1252";
  if (encoding == "ISO-8859-9") return "windows-1254";
  return encoding.starts_with("ISO-8859-8") ? "windows-1255" : encoding;
}

std::string detect(std::string_view bytes, std::string_view name) {
  UErrorCode status = U_ZERO_ERROR;
  const std::string sample = telling_blocks(bytes);
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), sample.data(), static_cast<std::int32_t>(sample.size()), &status);
  std::int32_t count = 0;
  const UCharsetMatch** first = ucsdet_detectAll(detector.getAlias(), &count, &status);
  const std::span matches(first, U_SUCCESS(status) != 0 ? count : 0);
  const auto name_of = [&](const UCharsetMatch* match) { return std::string(ucsdet_getName(match, &status)); };

  // ICU lists UTF-8 only for bytes that follow its rules, yet ranks it below Latin-1 when the accents are few.
  auto best = std::ranges::find(matches, "UTF-8", name_of);
  if (best == matches.end() || name_of(matches[0]).starts_with("UTF")) best = matches.begin();
  if (best == matches.end() || ucsdet_getConfidence(*best, &status) <= kNoEvidence) {
    throw InputError(
        fmt::format("{}: cannot tell its encoding. If it is text, save it as UTF-8 or name the encoding, as in "
                    "--encoding windows-1252.",
                    name));
  }
  return as_windows_writes(name_of(*best));
}

void replace_and_count(const void* counter, UConverterToUnicodeArgs* arguments, const char* /*bytes*/,
                       std::int32_t /*length*/, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  ++*static_cast<std::size_t*>(const_cast<void*>(counter));
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(arguments, u"\uFFFD", 1, 0, status);
}

std::string convert(std::string_view bytes, const std::string& encoding, std::size_t& malformed,
                    const Monitor& monitor) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(encoding.c_str(), &status));
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
  if (U_FAILURE(status) != 0) {
    throw InputError(fmt::format("--encoding {}: there is no such encoding. Try utf-8, utf-16 or windows-1252.",
                                 in_quotes(encoding)));
  }
  ucnv_setToUCallBack(from.getAlias(), replace_and_count, &malformed, nullptr, nullptr, &status);
  std::string text;
  text.reserve(bytes.size());
  std::array<char, kMegabyte / 16> block{};
  std::array<UChar, 1024> pivot{};
  UChar* pivot_source = pivot.data();
  UChar* pivot_target = pivot.data();
  for (const char* source = bytes.begin(); !bytes.empty();) {
    check_cancelled(monitor);
    const char* limit = source + std::min<std::size_t>(bytes.end() - source, kMegabyte);
    char* target = block.data();
    status = U_ZERO_ERROR;
    ucnv_convertEx(to.getAlias(), from.getAlias(), &target, block.end(), &source, limit, pivot.data(), &pivot_source,
                   &pivot_target, pivot.end(), /*reset=*/0, /*flush=*/static_cast<UBool>(limit == bytes.end()),
                   &status);
    text.append(block.data(), target);
    if (status == U_BUFFER_OVERFLOW_ERROR) continue;
    if (U_FAILURE(status) != 0) throw Error(fmt::format("cannot convert from {}: {}", encoding, u_errorName(status)));
    if (limit == bytes.end()) break;
  }
  return text;
}

}  // namespace

DecodedText decode(std::string_view bytes, const ReadContext& context) {
  DecodedText decoded;
  decoded.encoding = context.options.encoding.empty() ? detect(bytes, context.name) : context.options.encoding;
  std::size_t malformed = 0;
  decoded.text = convert(bytes, decoded.encoding, malformed, context.monitor);
  if (decoded.text.starts_with(kByteOrderMark)) decoded.text.erase(0, kByteOrderMark.size());
  if (malformed > 0) {
    const std::string_view before = std::string_view(decoded.text).substr(0, decoded.text.find("\uFFFD"));
    note(context.monitor,
         fmt::format("{}: {} not valid in {} became \uFFFD, the first on line {}. --encoding names another encoding.",
                     context.name, counted(malformed, "character"), decoded.encoding,
                     std::ranges::count(before, '\n') + 1));
  }
  return decoded;
}

std::string valid_utf8(std::string_view bytes) {
  std::size_t malformed = 0;
  return convert(bytes, "UTF-8", malformed, {});
}

}  // namespace conspect
