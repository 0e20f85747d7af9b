#include "neural/tokenizer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "neural/model_json.h"
#include "neural/unigram.h"
#include "neural/wordpiece.h"
#include "text/unicode.h"

namespace conspect {

namespace {

using AddedToken = Tokenizer::AddedToken;

[[noreturn]] void refuse(std::string_view part, const Json& step) {
  throw InputError(fmt::format("its tokenizer has the {} \"{}\", and Conspect runs WordPiece and Unigram tokenizers",
                               part, value_or<std::string>(step, "type", "none")));
}

bool has_type(const Json& step, std::string_view type) {
  return value_or<std::string>(step, "type", "") == type;
}

/// A stage of the tokenizer as a list of steps, whether it is a sequence, one step or none.
Json steps_of(const Json& stage, const char* list) {
  if (stage.is_null()) return Json::array();
  return has_type(stage, "Sequence") ? stage.at(list) : Json::array({stage});
}

std::unique_ptr<SubwordModel> read_wordpiece(const Json& root) {
  const Json& model = root.at("model");
  const Json& normalizer = root.at("normalizer");
  if (!has_type(normalizer, "BertNormalizer")) refuse("normalizer", normalizer);
  if (!has_type(root.at("pre_tokenizer"), "BertPreTokenizer")) refuse("pre-tokenizer", root.at("pre_tokenizer"));
  std::vector<Piece> pieces;
  for (const auto& [text, id] : model.at("vocab").get_ref<const Json::object_t&>()) pieces.push_back({text, id});
  const bool lowercase = normalizer.at("lowercase");
  return std::make_unique<WordPiece>(
      pieces, WordPieceOptions{.clean_text = normalizer.at("clean_text"),
                               .split_chinese = normalizer.at("handle_chinese_chars"),
                               .strip_accents = value_or(normalizer, "strip_accents", lowercase),
                               .lowercase = lowercase,
                               .continuation_prefix = model.at("continuing_subword_prefix"),
                               .max_word_characters = model.at("max_input_chars_per_word"),
                               .unknown_id = model.at("vocab").at(model.at("unk_token").get<std::string>())});
}

/// Hugging Face's JSON parser rounds a number's digits to a double and then divides by a power of ten, which may
/// miss the nearest double by a bit. That bit decides between splits of a run such as "=====".
double as_hugging_face_reads(double score) {
  std::array<char, 40> text{};
  const auto [end, error] = std::to_chars(text.begin(), text.end(), std::abs(score), std::chars_format::fixed);
  char* const point = std::find(text.begin(), end, '.');
  if (error != std::errc() || point == end) return score;
  std::uint64_t digits = 0;
  std::from_chars(text.begin(), std::copy(point + 1, end, point), digits);
  return std::copysign(static_cast<double>(digits) / std::pow(10.0, static_cast<double>(end - point - 1)), score);
}

bool marks_every_word(const Json& step) {
  return has_type(step, "Metaspace") && value_or<std::string>(step, "replacement", "") == "▁" &&
         value_or(step, "add_prefix_space", true) && value_or(step, "split", true) &&
         value_or<std::string>(step, "prepend_scheme", "always") == "always";
}

std::unique_ptr<SubwordModel> read_unigram(const Json& root) {
  UnigramOptions options{.unknown_id = root.at("model").at("unk_id"), .splits_on_white_space = false};
  std::string character_table;
  for (const Json& step : steps_of(root.at("normalizer"), "normalizers")) {
    if (has_type(step, "Precompiled")) {
      character_table = step.at("precompiled_charsmap");
    } else if (has_type(step, "Replace") && step.at("pattern") == Json{{"Regex", " {2,}"}} &&
               step.at("content") == " ") {
      options.merges_spaces = true;
    } else {
      refuse("normalizer", step);
    }
  }
  const Json splitters = steps_of(root.at("pre_tokenizer"), "pretokenizers");
  if (splitters.empty() || !marks_every_word(splitters.back())) {
    refuse("pre-tokenizer", splitters.empty() ? Json() : splitters.back());
  }
  for (std::size_t index = 0; index + 1 < splitters.size(); ++index) {
    if (!has_type(splitters[index], "WhitespaceSplit")) refuse("pre-tokenizer", splitters[index]);
    options.splits_on_white_space = true;
  }
  std::vector<Piece> pieces;
  std::vector<double> scores;
  for (const Json& piece : root.at("model").at("vocab")) {
    pieces.push_back({piece.at(0).get_ref<const std::string&>(), static_cast<std::uint32_t>(pieces.size())});
    scores.push_back(as_hugging_face_reads(piece.at(1)));
  }
  return std::make_unique<Unigram>(pieces, std::move(scores), CharacterMap(character_table), options);
}

std::unique_ptr<SubwordModel> read_model(const Json& root) {
  // Older files do not name the model's type.
  const Json& model = root.at("model");
  if (model.contains("max_input_chars_per_word")) return read_wordpiece(root);
  if (model.contains("unk_id") && !value_or(model, "byte_fallback", false)) return read_unigram(root);
  refuse("model", model);
}

std::pair<std::optional<std::uint32_t>, std::uint32_t> read_enclosing_ids(const Json& processor) {
  if (processor.contains("cls")) return {processor.at("cls").at(1).get<std::uint32_t>(), processor.at("sep").at(1)};
  const std::size_t parts = has_type(processor, "TemplateProcessing") ? processor.at("single").size() : 0;
  if (parts < 2 || parts > 3 || !processor.at("single").at(parts - 2).contains("Sequence"))
    refuse("template", processor);
  const auto id_at = [&](std::size_t position) -> std::uint32_t {
    const std::string name = processor.at("single").at(position).at("SpecialToken").at("id");
    return processor.at("special_tokens").at(name).at("ids").at(0);
  };
  return {parts == 3 ? std::optional(id_at(0)) : std::nullopt, id_at(parts - 1)};
}

/// Appends the added tokens that `text` holds, and hands what lies between them to `split_plain`.
template <typename SplitPlain>
void split_added(std::string_view text, const std::vector<AddedToken>& added, std::vector<Token>& tokens,
                 SplitPlain split_plain) {
  std::size_t begin = 0;
  for (std::size_t at = 0; at < text.size() && !added.empty();) {
    const auto found = std::ranges::find_if(added, [&](const AddedToken& token) {
      return text[at] == token.content.front() && text.substr(at).starts_with(token.content);
    });
    if (found == added.end()) {
      ++at;
      continue;
    }
    std::size_t end = at;
    for (std::size_t back = end;
         found->takes_space_before && end > begin && is_space(previous_character(text, back));) {
      end = back;
    }
    split_plain(text.substr(begin, end - begin));
    tokens.push_back({found->id});
    at += found->content.size();
    for (std::size_t on = at; found->takes_space_after && at < text.size() && is_space(next_character(text, on));)
      at = on;
    begin = at;
  }
  split_plain(text.substr(begin));
}

}  // namespace

Tokenizer::Tokenizer(const std::filesystem::path& tokenizer_json)
    : Tokenizer(tokenizer_json, MappedFile(tokenizer_json).bytes()) {}

Tokenizer::Tokenizer(const std::filesystem::path& tokenizer_json, std::string_view content) {
  read_model_json(tokenizer_json, content, [&](const Json& root) {
    model_ = read_model(root);
    std::tie(opening_id_, closing_id_) = read_enclosing_ids(root.at("post_processor"));
    for (const Json& entry : root.at("added_tokens")) {
      if (value_or(entry, "single_word", false)) {
        throw InputError("its tokenizer has an added token that matches only whole words, which Conspect does not run");
      }
      const bool normalized = entry.at("normalized");
      AddedToken token{entry.at("content"), entry.at("id"), entry.at("lstrip"), entry.at("rstrip")};
      if (normalized) token.content = model_->normalize(token.content);
      if (!token.content.empty()) (normalized ? in_normalized_text_ : in_raw_text_).push_back(std::move(token));
    }
  });
  for (auto* added : {&in_raw_text_, &in_normalized_text_}) {
    std::ranges::stable_sort(*added, std::greater(), [](const AddedToken& token) { return token.content.size(); });
  }
}

std::vector<Token> Tokenizer::tokenize(std::string_view text) const {
  std::vector<Token> tokens;
  split_added(text, in_raw_text_, tokens, [&](std::string_view raw) {
    split_added(model_->normalize(raw), in_normalized_text_, tokens,
                [&](std::string_view normalized) { model_->split(normalized, tokens); });
  });
  return tokens;
}

}  // namespace conspect
