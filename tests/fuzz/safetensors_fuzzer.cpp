#include <string>

#include "base/hash.h"
#include "harness.h"
#include "neural/safetensors.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const conspect::File file = conspect::File::scratch();
  file.resize(size);
  file.write_at(0, conspect::fuzz::as_text(data, size));
  try {
    conspect::Safetensors weights("/dev/fd/" + std::to_string(file.descriptor()));
    weights.fingerprint();
    // Hashing reads every value.
    conspect::hash_bytes(conspect::bytes_of(weights.vector("v", 4)));
    conspect::hash_bytes(conspect::bytes_of(weights.matrix("m", 2, 2).row(1)));
  } catch (const conspect::InputError&) {
    return 0;
  }
  return 0;
}
