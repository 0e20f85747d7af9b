#include "report/masking.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "base/ascii.h"
#include "text/lists.h"
#include "text/matching.h"

namespace conspect {

namespace {

constexpr std::string_view kName = "[name]";
// What may stand between the digits of a number. A copied one often has invisible marks, or is wrapped.
constexpr std::u32string_view kFigureMarks =
    U" \t\r\n\u00a0\u202f\u2009\u3000\u200b\u200e\u200f\u2060-‐‑‒–—−－./·()（）";
constexpr std::string_view kSpaceEntity = "&nbsp;";

bool is_letter_or_mark(char32_t character) {
  if (character < 0x80) return is_ascii_letter(static_cast<char>(character));
  return (U_GET_GC_MASK(static_cast<UChar32>(character)) & (U_GC_L_MASK | U_GC_M_MASK)) != 0;
}

Span span_between(std::size_t begin, std::size_t end) {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

void find_emails(std::string_view text, std::vector<Mask>& masks) {
  const auto belongs = [](char32_t character, std::u32string_view marks) {
    return (is_letter_or_mark(character) && !is_unspaced(character)) || is_digit(character) ||
           is_among(character, marks);
  };
  for (const std::string_view sign : {"@", "＠", "%40", "&#64;", "&#x40;"}) {
    for (std::size_t at = 0, floor = 0; (at = text.find(sign, at)) != std::string_view::npos;
         floor = at += sign.size()) {
      std::size_t begin = at;
      for (std::size_t next = at; next > floor && belongs(previous_character(text, next), U"._%+-'’");) begin = next;
      std::size_t end = at + sign.size();
      for (std::size_t next = end; next < text.size() && belongs(next_character(text, next), U".-_");) end = next;
      while (begin < at && (text[begin] == '.' || text[begin] == '\'')) ++begin;
      while (text[end - 1] == '.' || text[end - 1] == '-') --end;
      const std::string_view domain = text.substr(at, end - at);
      if (begin < at && domain.find('.') != std::string_view::npos && count_characters(domain, is_letter) >= 2)
        masks.push_back({span_between(begin, end), "[email]"});
    }
  }
}

/// Groups of digits, with the marks of a phone or card number between them.
struct Figure {
  struct Group {
    std::string digits;
    Span span;
    /// The mark that joins it to the group before, if it is a single one.
    char32_t joint = 0;
  };
  std::vector<Group> groups;

  Figure(std::string_view text, std::size_t at) {
    constexpr std::size_t kMostMarks = 3;
    std::size_t marks = 1;
    char32_t joint = 0;
    while (at < text.size()) {
      const std::size_t begin = at;
      char32_t character = next_character(text, at);
      if (text.substr(begin).starts_with(kSpaceEntity)) {
        character = ' ';
        at = begin + kSpaceEntity.size();
      }
      if (!is_digit(character)) {
        if (!is_among(character, kFigureMarks) || ++marks > kMostMarks) break;
        if (joint == '.' && marks > 1) break;  // a sentence ends
        joint = marks == 1 ? character : 0;
        continue;
      }
      if (marks > 0) groups.push_back({"", span_between(begin, at), joint});
      groups.back().digits += static_cast<char>('0' + u_charDigitValue(static_cast<UChar32>(character)));
      groups.back().span.end = at;
      marks = 0;
      joint = 0;
    }
  }
};

using Digits = std::span<const Figure::Group>;

bool is_year(const Figure::Group& group) {
  return group.digits.size() == 4 && (group.digits.starts_with("19") || group.digits.starts_with("20"));
}

bool starts_with_date(Digits groups) {
  if (groups.size() < 3 || groups[1].joint != groups[2].joint || !is_among(groups[1].joint, U"-./")) return false;
  if (groups.size() > 3 && groups[3].joint == groups[1].joint) return false;
  const auto is_day = [](const Figure::Group& group) {
    return group.digits.size() <= 2 && std::stoi(group.digits) <= 31;
  };
  return is_day(groups[1]) &&
         (is_day(groups[0]) ? is_year(groups[2]) || is_day(groups[2]) : is_year(groups[0]) && is_day(groups[2]));
}

bool passes_luhn(std::string_view digits) {
  int sum = 0;
  for (std::size_t place = 0; place < digits.size(); ++place) {
    const int value = (digits[digits.size() - 1 - place] - '0') * (place % 2 == 0 ? 1 : 2);
    sum += value / 10 + value % 10;
  }
  return sum % 10 == 0;
}

/// Empty for what is more likely an amount, some years or a list.
std::string_view label_of(Digits groups, bool has_plus) {
  std::string digits;
  for (const Figure::Group& group : groups) digits += group.digits;
  if (digits.size() < 7) return "";
  const bool is_decimal = groups.size() == 2 && groups[1].joint == '.';
  if (is_decimal && (groups[0].digits.size() < 3 || (digits[0] != '0' && groups[1].digits.size() < 4))) return "";
  if (!has_plus && digits.size() >= 13 && digits.size() <= 19 && digits[0] >= '2' &&
      (passes_luhn(digits) || digits.size() == 16))
    return "[card]";
  if (has_plus) return "[phone]";
  // With its expiry date after it.
  if (groups.size() > 1 && digits.size() > 16 && passes_luhn(digits.substr(0, 16))) return "[card]";
  if (groups.size() == 1) return digits.size() >= 9 && digits.size() <= 15 ? "[phone]" : "";
  const bool is_amount =
      digits.ends_with("000") && digits.size() < 9 && digits[0] != '0' && groups.back().digits.size() == 3;
  const bool is_list = digits.size() < 9 && digits.size() < 2 * groups.size();
  return is_amount || is_list || std::ranges::all_of(groups, is_year) ? "" : "[phone]";
}

void find_numbers(std::string_view text, std::vector<Mask>& masks) {
  const bool is_uuid = text.size() == 36 && std::ranges::count(text, '-') == 4 && text[8] == '-' && text[23] == '-' &&
                       text.find_first_not_of("0123456789abcdefABCDEF-") == std::string_view::npos;
  for (std::size_t at = 0; at < text.size() && !is_uuid;) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte < 0x80 && (byte < '0' || byte > '9')) {
      ++at;
      continue;
    }
    const std::size_t start = at;
    if (!is_digit(next_character(text, at))) continue;
    const Figure figure(text, start);
    at = figure.groups.back().span.end;
    // Dates divide a figure, and are no part of a number.
    for (Digits rest = figure.groups; !rest.empty();) {
      std::size_t size = 0;
      const auto is_date_at = [&](std::size_t index) {
        if (!starts_with_date(rest.subspan(index))) return false;
        // After a dialling code, 12-10-25 is the rest of the number.
        const bool has_year = is_year(rest[index]) || is_year(rest[index + 2]) || rest[index + 1].joint == '/';
        return index == 0 || (has_year && rest[index].joint != rest[index + 1].joint);
      };
      while (size < rest.size() && !is_date_at(size)) ++size;
      if (size > 0) {
        Span span{rest[0].span.begin, rest[size - 1].span.end};
        const bool has_plus = text.substr(0, span.begin).ends_with('+');
        if (has_plus) --span.begin;
        if (text.substr(0, span.begin).ends_with('(') && span.in(text).find(')') != std::string_view::npos)
          --span.begin;
        if (const std::string_view label = label_of(rest.first(size), has_plus); !label.empty())
          masks.push_back({span, label});
      }
      rest = rest.subspan(std::min(size + 3, rest.size()));
    }
  }
}

/// Folded, and without the accents that people leave out of names.
std::string unaccented(std::string_view word) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const normalizer = icu::Normalizer2::getNFDInstance(status);
  const std::string folded = fold(word);
  std::string key;
  for (std::size_t at = 0; at < folded.size();) {
    const std::size_t begin = at;
    const char32_t character = next_character(folded, at);
    icu::UnicodeString parts;
    if (character >= 0x80 && normalizer->getDecomposition(static_cast<UChar32>(character), parts) &&
        ublock_getCode(parts.charAt(1)) == UBLOCK_COMBINING_DIACRITICAL_MARKS) {
      parts.tempSubString(0, 1).toUTF8String(key);
    } else {
      key.append(folded, begin, at - begin);
    }
  }
  return key;
}

/// The parts of a word such as "DrSmith", each from a capital; none for a plain word.
std::vector<std::string_view> humps_of(std::string_view word) {
  std::vector<std::string_view> humps;
  std::size_t start = 0;
  bool follows_lower = false;
  for (std::size_t at = 0; at < word.size();) {
    const std::size_t begin = at;
    const char32_t character = next_character(word, at);
    if (follows_lower && u_isupper(static_cast<UChar32>(character))) {
      humps.push_back(word.substr(start, begin - start));
      start = begin;
    }
    follows_lower = is_lower(character);
  }
  if (start > 0) humps.push_back(word.substr(start));
  return humps;
}

/// The word, and the word without the letters that Hebrew and Arabic join to the front of a name.
std::vector<std::string> readings_of(std::string_view word) {
  constexpr std::size_t kMostPrefixes = 2;
  std::vector<std::string> readings{unaccented(word)};
  for (std::size_t at = 0; readings.size() <= kMostPrefixes && is_among(next_character(word, at), U"ובלמשכהوفبلك");) {
    if (count_characters(word.substr(at), is_letter) < 2) break;
    readings.push_back(unaccented(word.substr(at)));
  }
  return readings;
}

/// Whether a part of a name, where it stands in lower case, is more likely an ordinary word.
bool is_also_a_word(std::string_view folded) {
  static const std::vector<std::string_view> kWords = read_lists("src/report/lists/names.txt").at(0).entries(',');
  return count_characters(folded, is_letter) < 3 || std::ranges::find(kWords, folded) != kWords.end();
}

}  // namespace

std::vector<Span> find_runs(std::string_view text) {
  enum class Kind { kOther, kLetter, kDigit, kAlone };
  std::vector<Span> runs;
  Kind last = Kind::kOther;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    const char32_t character = next_character(text, at);
    const Kind kind = is_letter_or_mark(character)
                          ? (character >= 0x80 && is_unspaced(character) ? Kind::kAlone : Kind::kLetter)
                      : is_digit(character) ? Kind::kDigit
                                            : Kind::kOther;
    if (kind != Kind::kOther && (kind != last || kind == Kind::kAlone)) runs.push_back(span_between(begin, at));
    if (kind != Kind::kOther) runs.back().end = at;
    last = kind;
  }
  return runs;
}

Masker::Masker(const OutputOptions& options) : is_on_(options.redact) {
  for (const std::string& name : options.masked_names) {
    std::vector<std::string> words;
    for (const Span run : find_runs(name)) words.push_back(unaccented(run.in(name)));
    if (words.empty()) continue;
    names_.emplace(words[0], std::vector(words.begin() + 1, words.end()));
    for (const std::string& word : words) {
      if (count_characters(word, is_letter) > 1) parts_.emplace(word, is_also_a_word(word));
    }
    if (words.size() == 1) continue;
    // As in a handle or a hashtag.
    for (const std::string& joined :
         {std::accumulate(words.begin(), words.end(), std::string()), words[0] + words.back()})
      parts_.emplace(joined, is_also_a_word(joined));
  }
}

void Masker::find_names(std::string_view text, std::vector<Mask>& masks) const {
  const auto is_part = [&](const std::string& key, std::string_view written) {
    const auto part = parts_.find(key);
    return part != parts_.end() && !(part->second && is_lower(first_character(written)));
  };
  const std::vector<Span> runs = find_runs(text);
  for (std::size_t first = 0; first < runs.size(); ++first) {
    const std::string_view word = runs[first].in(text);
    if (std::ranges::any_of(humps_of(word), [&](std::string_view hump) { return is_part(unaccented(hump), hump); }))
      masks.push_back({runs[first], kName});
    for (const std::string& reading : readings_of(word)) {
      if (is_part(reading, word)) masks.push_back({runs[first], kName});
      for (auto [name, end] = names_.equal_range(reading); name != end; ++name) {
        const std::vector<std::string>& rest = name->second;
        if (first + rest.size() < runs.size() &&
            std::ranges::equal(rest, std::span(runs).subspan(first + 1, rest.size()), {}, {},
                               [&](Span run) { return unaccented(run.in(text)); }))
          masks.push_back({{runs[first].begin, runs[first + rest.size()].end}, kName});
      }
    }
  }
}

std::vector<Mask> Masker::find(std::string_view text) const {
  std::vector<Mask> found;
  if (!is_on_) return found;
  find_emails(text, found);
  find_numbers(text, found);
  if (!names_.empty()) find_names(text, found);
  std::ranges::stable_sort(found, {}, [](const Mask& mask) { return mask.span.begin; });
  std::vector<Mask> masks;
  for (const Mask& next : found) {
    if (!masks.empty() && next.span.begin < masks.back().span.end) {
      masks.back().span.end = std::max(masks.back().span.end, next.span.end);
    } else {
      masks.push_back(next);
    }
  }
  return masks;
}

std::string Masker::operator()(std::string_view text) const {
  return with_masks(text, find(text));
}

std::string mask(std::string_view text, const OutputOptions& options) {
  return Masker(options)(text);
}

std::string with_masks(std::string_view text, const std::vector<Mask>& masks) {
  std::string masked;
  std::size_t at = 0;
  for (const auto& [span, label] : masks) {
    masked.append(text.substr(at, span.begin - at)).append(label);
    at = span.end;
  }
  return masked.append(text.substr(at));
}

}  // namespace conspect
