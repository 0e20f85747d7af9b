#include "pipeline/question/codebook.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/themes.h"
#include "base/vector_math.h"
#include "conspect/error.h"
#include "input/column_names.h"
#include "text/display.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::size_t kMostExamples = 20;

bool is_for(const Code& code, const Question& question) {
  return code.question.empty() || code.question == question.id || name_key(code.question) == name_key(question.name);
}

}  // namespace

void check_codebook(const Options& options, std::span<const Question> questions) {
  if (options.codebook.empty()) return;
  if (options.method == GroupingMethod::d2cs)
    throw InputError("--codebook needs the default --method; D2CS draws its own themes");
  if (!options.embedding.vectors.empty())
    throw InputError("--codebook needs a model to read its names; leave --vectors out");
  for (const Code& code : options.codebook) {
    if (std::ranges::any_of(questions, [&](const Question& question) { return is_for(code, question); })) continue;
    throw InputError(fmt::format(
        "--codebook: {} is for the question {}, which the input does not have; correct it, or leave that cell blank",
        in_quotes(code.name), in_quotes(code.question)));
  }
  for (const Question& question : questions) {
    const std::size_t names = codes_for(options.codebook, question).size();
    if (options.themes == 0 || names == 0 || options.themes == names) continue;
    throw InputError(fmt::format(
        "--themes {}: with this codebook, give {} to keep to its themes, or leave --themes out to find more",
        options.themes, names));
  }
}

std::vector<Code> codes_for(std::span<const Code> codebook, const Question& question) {
  std::vector<Code> codes;
  for (const Code& code : codebook) {
    const auto is_twin = [&](const Code& other) { return fold(other.name) == fold(code.name); };
    if (is_for(code, question) && std::ranges::none_of(codes, is_twin)) codes.push_back(code);
  }
  return codes;
}

Matrix embed_codes(std::span<const Code> codes, const Encoders& encoders, const Monitor& monitor) {
  std::vector<std::string> wordings;
  std::vector<std::pair<std::size_t, float>> parts;  // code, weight
  for (std::size_t index = 0; index < codes.size(); ++index) {
    const auto add = [&](std::string wording, float weight) {
      wordings.push_back(std::move(wording));
      parts.emplace_back(index, weight);
    };
    const Code& code = codes[index];
    std::string name = code.name;
    std::ranges::replace(name, '_', ' ');
    // Beside a description, the name may be a mere label such as "C7".
    add(code.description.empty() ? name : fmt::format("{}: {}", name, code.description), 1);
    const std::size_t examples = std::min(code.examples.size(), kMostExamples);
    for (std::size_t example = 0; example < examples; ++example)
      add(code.examples[example], 3 / static_cast<float>(examples + 2));
  }
  const Matrix vectors =
      encode_units(*encoders.precise, std::vector<std::string_view>(wordings.begin(), wordings.end()), monitor);
  Matrix sums(codes.size(), vectors.columns());
  for (std::size_t row = 0; row < parts.size(); ++row)
    add_scaled(sums.row(parts[row].first), vectors.row(row), parts[row].second);
  normalize_rows(sums);
  return sums;
}

void add_unused_codes(std::span<const Code> codes, Analysis& analysis) {
  std::string area;
  for (const Code& code : codes) {
    if (std::ranges::count(analysis.themes, code.name, &Theme::name) > 0) continue;
    if (area.empty() && !analysis.areas.empty()) {
      area = theme_id(analysis, Level::area, analysis.areas.size() + 1);
      analysis.areas.push_back(
          {.id = area, .level = Level::area, .name = "Other themes of the codebook", .is_given = true});
    }
    analysis.themes.push_back({.id = theme_id(analysis, Level::theme, analysis.themes.size() + 1),
                               .parent = area,
                               .name = code.name,
                               .is_given = true,
                               .description = code.description});
  }
}

}  // namespace conspect
