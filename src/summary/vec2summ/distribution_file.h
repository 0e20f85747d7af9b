#pragma once

#include <filesystem>

#include "base/files.h"
#include "embed/encoder.h"
#include "summary/vec2summ/moments.h"

namespace conspect::vec2summ {

/// Moments, and the space that they are in. docs/vec2summ.md describes the file.
struct Distribution {
  EncoderIdentity encoder;
  Moments moments;
};

/// Its size depends on the dimensions alone.
void write_distribution(const Distribution& distribution, PendingFile& file);

/// Throws `InputError`.
Distribution read_distribution(const std::filesystem::path& path);

/// Throws `InputError` unless what was read from `path` is in this encoder's space.
void require_space(const Distribution& distribution, const std::filesystem::path& path, const EncoderIdentity& encoder,
                   std::size_t dimensions);

}  // namespace conspect::vec2summ
