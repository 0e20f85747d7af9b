#include "pipeline/models/model_choice.h"

#include <fmt/core.h>

#include "embed/lexical_encoder.h"

namespace conspect {

namespace {

/// "German", or "English (60%), German (40%)".
std::string describe(const Languages& languages) {
  if (languages.all().size() == 1) return languages.all()[0].name();
  std::string list;
  for (std::size_t index = 0; index < languages.all().size(); ++index) {
    list += fmt::format("{}{} ({:.0f}%)", index == 0 ? "" : ", ", languages.all()[index].name(),
                        100 * languages.share(index));
  }
  return list;
}

}  // namespace

std::string choose_model(const EmbeddingOptions& options, const Languages& languages, const Monitor& monitor) {
  if (!options.model.empty()) return options.model;
  if (languages.only_english()) return std::string(kEnglishModel);
  note(monitor,
       fmt::format("The texts are in {}: using the multilingual model {}", describe(languages), kMultilingualModel));
  return std::string(kMultilingualModel);
}

bool uses_transformer(const EmbeddingOptions& options) {
  return options.vectors.empty() && options.url.empty() && options.model != kLexicalModel;
}

std::unique_ptr<TransformerEncoder> open_transformer(const std::string& model, bool thorough, const Monitor& monitor,
                                                     VectorCache cache) {
  return std::make_unique<TransformerEncoder>(open_model(model, monitor),
                                              thorough ? std::nullopt : fastest_byte_kernel(), std::move(cache));
}

}  // namespace conspect
