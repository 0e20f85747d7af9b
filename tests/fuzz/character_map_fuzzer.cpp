#include "harness.h"
#include "neural/unigram.h"
#include "support/model_files.h"

/// SentencePiece's table of replacements, which is then applied to its own bytes.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view table = conspect::fuzz::as_text(data, size);
  for (const std::string& base64 : {conspect::test::to_base64(table), std::string(table)}) {
    try {
      conspect::CharacterMap(base64).apply(table);
    } catch (const conspect::InputError&) {
      continue;
    }
  }
  return 0;
}
