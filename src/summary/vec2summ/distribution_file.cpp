#include "summary/vec2summ/distribution_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/ascii.h"
#include "conspect/error.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect::vec2summ {

namespace {

constexpr std::string_view kMark = "conspect distribution 1";
constexpr std::size_t kHeaderBytes = 1024;
constexpr std::size_t kLongestName = 400;
// No file passes these, and below them no size, count or sum overflows.
constexpr std::uint64_t kMostDimensions = 1U << 20U;
constexpr std::uint64_t kMostStoredTexts = std::uint64_t{1} << 48U;
constexpr double kLargestValue = 1e15;

EncoderIdentity as_written(const EncoderIdentity& encoder) {
  const auto line = [](std::string_view text) { return printable(start_of(text, kLongestName)); };
  return {line(encoder.name), line(encoder.revision)};
}

}  // namespace

void write_distribution(const Distribution& distribution, PendingFile& file) {
  const Moments& moments = distribution.moments;
  const auto [name, revision] = as_written(distribution.encoder);
  std::string header = fmt::format("{}\n{}\n{}\n{}\n{}\n", kMark, name, revision, moments.mean.size(), moments.count);
  header.resize(kHeaderBytes, ' ');
  file.append(header);
  file.append(bytes_of(moments.mean));
  file.append(bytes_of(moments.covariance));
}

Distribution read_distribution(const std::filesystem::path& path) {
  const auto refusal = [&](std::string_view reason) {
    return InputError(fmt::format("{} {}; make one with: conspect distribution fit", path.string(), reason));
  };
  if (!std::filesystem::is_regular_file(path)) throw refusal("is not a file");
  const MappedFile file(path);
  const std::vector<std::string_view> lines = split(file.bytes().substr(0, kHeaderBytes), '\n');
  if (lines.size() != 6 || lines[0] != kMark) throw refusal("is no distribution that this Conspect reads");
  const std::uint64_t size = number_in<std::uint64_t>(lines[3]).value_or(0);
  const std::uint64_t count = number_in<std::uint64_t>(lines[4]).value_or(0);
  if (size == 0 || size > kMostDimensions || count == 0 || count > kMostStoredTexts ||
      file.bytes().size() != kHeaderBytes + size * (size + 1) * sizeof(double)) {
    throw refusal("is damaged: its size is not what its header says");
  }
  Distribution distribution{{printable(lines[1]), printable(lines[2])}, Moments(size)};
  distribution.moments.count = count;
  const char* bytes = file.bytes().data() + kHeaderBytes;
  for (std::vector<double>* values : {&distribution.moments.mean, &distribution.moments.covariance}) {
    std::memcpy(values->data(), bytes, values->size() * sizeof(double));
    bytes += values->size() * sizeof(double);
    if (!std::ranges::all_of(*values, [](double value) { return std::abs(value) < kLargestValue; })) {
      throw refusal("is damaged: it holds a value that is no number");
    }
  }
  return distribution;
}

void require_space(const Distribution& distribution, const std::filesystem::path& path, const EncoderIdentity& encoder,
                   std::size_t dimensions) {
  const std::size_t own = distribution.moments.mean.size();
  // The same weights may be in a folder of any name.
  const EncoderIdentity written = as_written(encoder);
  const bool is_same =
      written.revision.empty() ? distribution.encoder == written : distribution.encoder.revision == written.revision;
  if (is_same && own == dimensions) return;
  const auto describe = [](const EncoderIdentity& space, std::size_t size) {
    return fmt::format("{} [{}{}{} dimensions]", space.name, space.revision, space.revision.empty() ? "" : ", ", size);
  };
  throw InputError(fmt::format(
      "{} is in the space of {}, and cannot be mixed with that of {}; use the same --embedding-model or --inverter "
      "throughout (a lexical space belongs to one corpus)",
      path.string(), describe(distribution.encoder, own), describe(encoder, dimensions)));
}

}  // namespace conspect::vec2summ
