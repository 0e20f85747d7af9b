#include "text/detection.h"

// clang-format off: CLD2's header uses FILE without declaring it.
#include <cld2/public/compact_lang_det.h>
#include <cstdio>
// clang-format on
#include <unicode/locid.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/indices.h"
#include "base/parallel.h"
#include "text/display.h"
#include "text/words.h"

namespace conspect {

namespace {

constexpr std::size_t kLanguageSampleTexts = 4000;
constexpr std::size_t kLanguageSampleBytes = 1000;
// In a shorter text, stop words are the better witness.
constexpr std::size_t kSureBytes = 100;
// A corpus is mixed if this share is not in its commonest language; or the second, in enough texts to make a theme.
constexpr double kClearMixture = 0.05;
constexpr double kSlightMixture = 0.02;
constexpr double kLeastSlightTexts = 8;
// Of each language that is listed.
constexpr double kLeastShare = 0.01;

bool is_beyond_latin(char32_t character) {
  UErrorCode status = U_ZERO_ERROR;
  return character >= 0x370 && is_letter(character) &&
         uscript_getScript(static_cast<UChar32>(character), &status) > USCRIPT_INHERITED &&
         uscript_hasScript(static_cast<UChar32>(character), USCRIPT_LATIN) == 0;
}

/// The ISO 639 code, or nothing if unsure.
std::string detect(std::string_view text) {
  // CLD2 reads a little past the end, and refuses control characters.
  const std::string copy = printable(text);
  std::array<CLD2::Language, 3> languages{};
  std::array<int, 3> percents{};
  std::array<double, 3> scores{};
  int letters = 0;
  int valid = 0;
  bool reliable = false;
  // Whatever a text in another script is, it is not English, so a guess is better than none.
  const bool is_other_script = 2 * count_characters(copy, is_beyond_latin) > count_characters(copy, is_letter);
  const CLD2::Language found =
      CLD2::ExtDetectLanguageSummaryCheckUTF8((copy + "    ").c_str(), static_cast<int>(copy.size()), true, nullptr,
                                              is_other_script ? CLD2::kCLDFlagBestEffort : 0, languages.data(),
                                              percents.data(), scores.data(), nullptr, &letters, &reliable, &valid);
  const std::string code = CLD2::LanguageCode(found);
  if (found == CLD2::UNKNOWN_LANGUAGE || code.starts_with("xx")) return is_other_script ? "und" : "";
  if (!reliable && !is_other_script) return "";
  return code == "iw" ? "he" : code.substr(0, code.find('-'));
}

std::string name_of(const std::string& code) {
  icu::UnicodeString display;
  std::string name;
  return icu::Locale(code.c_str()).getDisplayLanguage(icu::Locale::getEnglish(), display).toUTF8String(name);
}

/// Function words are short, and spread over the texts as no subject's words are.
std::vector<std::string> learn_stop_words(const Language& language, const std::vector<std::string_view>& texts) {
  constexpr std::size_t kMostLetters = 4;
  std::map<std::string, std::size_t> holders;
  for (const std::string_view text : texts) {
    std::vector<std::string> folded;
    for (const Word& word : split_words(text, language)) folded.push_back(fold(word.span.in(text)));
    sort_unique(folded);
    for (const std::string& entry : folded) ++holders[entry];
  }
  std::vector<std::string> stop_words;
  for (const auto& [entry, count] : holders) {
    const std::size_t letters = count_characters(entry, is_letter);
    const double share = static_cast<double>(count) / static_cast<double>(texts.size());
    const double least = letters <= 2 ? 0.01 : letters <= kMostLetters ? 0.04 : 0.5;
    if (count >= 3 && share >= least) stop_words.push_back(entry);
  }
  return stop_words;
}

/// CLD2 takes "Veggie sushi" for Norwegian. So brief texts in Latin letters must show a language by its stop words.
bool is_borne_out(const Language& language, std::span<const std::string_view> texts) {
  constexpr std::size_t kBriefBytes = 40;
  const auto is_own = [](const Word& own, const Word& in_english) {
    return own.is(word::kStop) && !in_english.is(word::kStop);
  };
  const auto witnesses = std::ranges::count_if(texts, [&](std::string_view text) {
    if (text.size() > kBriefBytes || count_characters(text, is_beyond_latin) > 0) return true;
    const std::vector<Word> own = split_words(text, language);
    return !std::ranges::equal(own, split_words(text, english()), std::not_fn(is_own));
  });
  return 5 * static_cast<std::size_t>(witnesses) >= texts.size();
}

std::vector<LanguageUse> find_uses(std::span<const std::string_view> texts) {
  std::vector<std::string_view> sample(std::min(texts.size(), kLanguageSampleTexts));
  std::vector<std::string> codes(sample.size());
  parallel_blocks(sample.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      sample[index] = start_of(texts[index * texts.size() / sample.size()], kLanguageSampleBytes);
      codes[index] = detect(sample[index]);
    }
  });
  std::map<std::string, std::vector<std::string_view>> by_code;
  for (std::size_t index = 0; index < sample.size(); ++index) {
    if (!codes[index].empty()) by_code[codes[index]].push_back(sample[index]);
  }
  for (auto entry = by_code.begin(); entry != by_code.end();) {
    const bool is_doubtful = entry->first != "en" && !is_borne_out(Language(entry->first, ""), entry->second);
    if (is_doubtful) std::ranges::replace(codes, entry->first, std::string());
    entry = is_doubtful ? by_code.erase(entry) : std::next(entry);
  }
  std::string untold;
  for (std::size_t index = 0; index < sample.size(); ++index) {
    if (codes[index].empty()) untold.append(sample[index]).append(". ");
  }
  // Answers of a word or two tell their language only together.
  if (static_cast<std::size_t>(std::ranges::count(codes, "")) * 2 > sample.size()) {
    const std::string together = detect(untold);
    for (std::size_t index = 0; index < sample.size(); ++index) {
      if (codes[index].empty()) by_code[together.empty() ? "en" : together].push_back(sample[index]);
    }
  }

  std::vector<std::string> found;
  std::vector<double> counts;
  for (const auto& [code, members] : by_code) {
    found.push_back(code);
    counts.push_back(static_cast<double>(members.size()));
  }
  const double told = std::accumulate(counts.begin(), counts.end(), 0.0);
  const double others = counts.empty() ? 0 : told - std::ranges::max(counts);
  std::vector<LanguageUse> uses;
  for (const std::uint32_t index : best_first(counts)) {
    const bool is_mixed = others >= (counts[index] >= kLeastSlightTexts ? kSlightMixture : kClearMixture) * told;
    const bool is_stray = !is_mixed || counts[index] < kLeastShare * told || (counts[index] < 2 && told > 5);
    if (is_stray && !uses.empty()) break;
    uses.push_back({found[index], counts[index] / told});
    const Language language(found[index], "");
    if (!language.has_word_lists()) uses.back().stop_words = learn_stop_words(language, by_code[found[index]]);
  }
  return uses;
}

}  // namespace

Languages::Languages(std::span<const std::string_view> texts) : Languages(find_uses(texts)) {}

Languages::Languages(std::vector<LanguageUse> uses) : uses_(std::move(uses)) {
  if (uses_.empty()) uses_.push_back({"en"});
  for (const LanguageUse& use : uses_) {
    Language& language = languages_.emplace_back(use.code, name_of(use.code));
    for (const std::string& entry : use.stop_words) language.add_stop_word(entry);
  }
}

const Language& Languages::of(std::string_view text) const {
  if (languages_.size() == 1) return languages_[0];
  const auto detected = std::ranges::find(languages_, detect(start_of(text, kLanguageSampleBytes)), &Language::code);
  if (detected != languages_.end() && text.size() >= kSureBytes) return *detected;
  std::vector<std::ptrdiff_t> votes;
  for (const Language& language : languages_) {
    const auto stop_words = std::ranges::count_if(split_words(start_of(text, kLanguageSampleBytes), language),
                                                  [](const Word& word) { return word.is(word::kStop); });
    votes.push_back(2 * stop_words + (detected != languages_.end() && &*detected == &language ? 1 : 0));
  }
  return languages_[best_index(votes)];
}

}  // namespace conspect
