#include "input/dates.h"

#include <fmt/core.h>
#include <unicode/dtfmtsym.h>
#include <unicode/locid.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <span>
#include <unordered_map>
#include <vector>

#include "input/numbers.h"
#include "text/unicode.h"

namespace conspect {

namespace {

constexpr std::int64_t kDay = 86400;
constexpr std::size_t kLongestDate = 100;

/// A run of digits or of letters, or one other character.
struct Token {
  std::string_view text;
  bool is_number = false;
  bool is_word = false;
  /// Of the first nine digits.
  int value = 0;
};

/// Each word that a date may hold, with its month from 1, or 0 for one that adds nothing, such as a weekday.
using DateWords = std::unordered_map<std::string, int>;

void add_names(DateWords& words, const icu::DateFormatSymbols& symbols, bool months) {
  using Symbols = icu::DateFormatSymbols;
  for (const auto context : {Symbols::FORMAT, Symbols::STANDALONE}) {
    for (const auto width : {Symbols::WIDE, Symbols::ABBREVIATED}) {
      std::int32_t count = 0;
      const auto* names =
          months ? symbols.getMonths(count, context, width) : symbols.getWeekdays(count, context, width);
      for (std::int32_t index = 0; index < count; ++index) {
        std::string name;
        name = fold(names[index].toUTF8String(name));
        words.emplace(name.substr(0, name.find_first_of(".-")), months ? index + 1 : 0);
      }
    }
  }
}

const DateWords& date_words() {
  static const DateWords words = [] {
    DateWords all = {{"sept", 9}, {"mrz", 3}};
    for (const char* filler : {"t",  "st", "nd",    "rd", "th", "of", "at", "de", "del", "um", "à",
                               "er", "o",  "feira", "г",  "年", "月", "日", "년", "월",  "일"}) {
      all.emplace(filler, 0);
    }
    for (const bool months : {true, false}) {
      for (const char* language : {"en", "de", "es", "fr", "it", "pt", "nl", "sv", "da", "nb", "fi",
                                   "pl", "cs", "ro", "hu", "tr", "ru", "uk", "el", "he", "ar", "id"}) {
        UErrorCode status = U_ZERO_ERROR;
        const icu::DateFormatSymbols symbols(icu::Locale(language), status);
        if (U_SUCCESS(status) != 0) add_names(all, symbols, months);
      }
    }
    return all;
  }();
  return words;
}

std::vector<Token> tokenize(std::string_view text) {
  const auto is_figure = [](char32_t character) { return character >= '0' && character <= '9'; };
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    const char32_t first = next_character(text, at);
    if (is_space(first)) continue;
    Token token{.is_number = is_figure(first), .is_word = is_letter(first)};
    for (std::size_t next = at; at < text.size(); at = next) {
      const char32_t character = next_character(text, next);
      if (!(token.is_number && is_figure(character)) && !(token.is_word && is_letter(character))) break;
    }
    token.text = text.substr(begin, at - begin);
    if (token.is_number) {
      for (const char digit : token.text.substr(0, 9)) token.value = token.value * 10 + (digit - '0');
    }
    tokens.push_back(token);
  }
  return tokens;
}

/// Takes the time of day, with its zone, out of a date's tokens.
class TimeReader {
 public:
  explicit TimeReader(std::vector<Token>& tokens) : tokens_(tokens) {}

  /// Seconds from midnight in UTC: 0 if there is no time, and nothing if it is impossible.
  std::optional<std::int64_t> take() {
    while (at_ < tokens_.size() && !(peek().is_number && peek(1).text == ":" && peek(2).is_number)) ++at_;
    if (at_ == tokens_.size()) return 0;
    std::size_t begin = at_;
    std::int64_t hour = tokens_[at_++].value;
    const std::int64_t minute = number_after(":").value_or(0);
    const std::optional<int> second = number_after(":");
    if (second && !number_after(".") && peek(1).text.size() != 4) number_after(",");
    std::optional<bool> afternoon = begin > 0 ? half_of_day(tokens_[begin - 1].text) : std::nullopt;
    if (afternoon) {
      --begin;
    } else {
      afternoon = take_half_of_day();
    }
    if (afternoon && hour <= 12) hour = hour % 12 + (*afternoon ? 12 : 0);
    const std::int64_t offset = take_zone();
    tokens_.erase(tokens_.begin() + static_cast<std::ptrdiff_t>(begin),
                  tokens_.begin() + static_cast<std::ptrdiff_t>(at_));
    if (hour > 24 || minute > 59 || second > 60 || std::abs(offset) > kDay) return std::nullopt;
    return hour * 3600 + minute * 60 + second.value_or(0) - offset;
  }

 private:
  Token peek(std::size_t ahead = 0) const { return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : Token{}; }

  std::optional<int> number_after(std::string_view mark) {
    if (peek().text != mark || !peek(1).is_number) return std::nullopt;
    at_ += 2;
    return tokens_[at_ - 1].value;
  }

  static std::optional<bool> half_of_day(std::string_view word) {
    if (word == "am" || word == "上午" || word == "午前" || word == "오전") return false;
    if (word == "pm" || word == "下午" || word == "午後" || word == "오후") return true;
    return std::nullopt;
  }

  std::optional<bool> take_half_of_day() {
    const bool dotted = peek(1).text == "." && peek(2).text == "m";
    const std::optional<bool> afternoon = half_of_day(std::string(peek().text) + (dotted ? "m" : ""));
    if (afternoon) at_ += dotted ? (peek(3).text == "." ? 4 : 3) : 1;
    return afternoon;
  }

  /// A zone's name alone gives no offset: "CST" and "IST" each stand for several.
  std::int64_t take_zone() {
    const auto is_zone = [](const Token& token) {
      if (token.text == "z" || token.text == "utc" || token.text == "gmt") return true;
      return token.is_word && token.text.size() <= 5 && !date_words().contains(std::string(token.text));
    };
    if (is_zone(peek())) ++at_;
    const std::string_view sign = peek().text;
    const bool has_minutes = peek(1).text.size() > 2;
    std::int64_t minutes = 0;
    // In "18:00 - 5 March" the dash is no sign.
    const bool is_offset = has_minutes || peek(2).text.empty() || peek(2).text == ":" || peek(2).text == "(";
    if (const std::optional<int> number =
            sign == "+" || (sign == "-" && is_offset) ? number_after(sign) : std::nullopt) {
      minutes = has_minutes ? *number / 100 * 60 + *number % 100 : *number * 60 + number_after(":").value_or(0);
      if (is_zone(peek())) ++at_;
    }
    if (peek().text == "(" && tokens_.back().text == ")") at_ = tokens_.size();
    return (sign == "-" ? -minutes : minutes) * 60;
  }

  std::vector<Token>& tokens_;
  std::size_t at_ = 0;
};

std::optional<std::int64_t> midnight(int year, int month, int day) {
  if (year < 1000 || year > 9999 || month > 12 || day > 31) return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month), std::chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count() * kDay;
}

/// Two digits are a year from 1969 to 2068, as in POSIX.
int year_of(const Token& token) {
  if (token.text.size() == 2) return token.value + (token.value < 69 ? 2000 : 1900);
  return token.text.size() == 4 ? token.value : 0;
}

DateReadings in_any_order(std::optional<std::int64_t> moment) {
  return {moment, moment, moment};
}

DateReadings with_month_name(std::span<const Token> numbers, int month) {
  if (numbers.size() == 1 && numbers[0].text.size() == 4) return in_any_order(midnight(numbers[0].value, month, 1));
  if (numbers.size() != 2) return {};
  const std::size_t year = numbers[0].text.size() == 4 ? 0 : 1;
  return in_any_order(midnight(year_of(numbers[year]), month, numbers[1 - year].value));
}

DateReadings in_figures(std::span<const Token> numbers) {
  if (numbers.size() == 2) {
    const std::size_t year = numbers[0].text.size() == 4 ? 0 : 1;
    if (numbers[year].text.size() != 4) return {};
    return in_any_order(midnight(numbers[year].value, numbers[1 - year].value, 1));
  }
  if (numbers.size() != 3) return {};
  const std::optional<std::int64_t> year_first = midnight(year_of(numbers[0]), numbers[1].value, numbers[2].value);
  if (numbers[0].text.size() == 4) return in_any_order(year_first);
  return {midnight(year_of(numbers[2]), numbers[1].value, numbers[0].value),
          midnight(year_of(numbers[2]), numbers[0].value, numbers[1].value), year_first};
}

std::optional<std::int64_t> from_number(double number) {
  if (number < 1900 || number >= 5e18) return std::nullopt;
  const auto whole = static_cast<std::int64_t>(number);
  const auto packed = [](std::int64_t date) {
    return midnight(static_cast<int>(date / 10000), static_cast<int>(date / 100 % 100), static_cast<int>(date % 100));
  };
  if (whole <= 2100) return midnight(static_cast<int>(whole), 1, 1);
  if (whole >= 10'000 && whole < 80'000) return serial_to_seconds(number, false);  // 1927 to 2119
  if (whole >= 19'000'000 && whole < 21'000'000) return packed(whole);
  if (whole >= 19'000'000'000'000 && whole < 21'000'000'000'000) {
    const std::optional<std::int64_t> day = packed(whole / 1'000'000);
    return day ? std::optional(*day + whole / 10000 % 100 * 3600 + whole / 100 % 100 * 60 + whole % 100) : day;
  }
  for (std::int64_t unit = 1; unit <= 1'000'000'000; unit *= 1000) {
    if (whole / unit >= 100'000'000 && whole / unit < 5'000'000'000) return whole / unit;  // 1973 to 2128
  }
  return std::nullopt;
}

}  // namespace

DateReadings parse_written_date(std::string_view cell) {
  cell = trim(cell);
  if (cell.size() > kLongestDate) return {};
  const std::string folded = fold(cell);
  std::vector<Token> tokens = tokenize(folded);
  if (std::ranges::none_of(tokens, &Token::is_number)) return {};
  const std::optional<std::int64_t> time = TimeReader(tokens).take();
  if (!time) return {};
  std::vector<Token> numbers;
  int month = 0;
  for (const Token& token : tokens) {
    if (token.is_number) numbers.push_back(token);
    if (!token.is_word || token.text == "t") continue;
    const auto word = date_words().find(std::string(token.text));
    if (word == date_words().end()) return {};
    if (word->second != 0) month = word->second;  // the last: "mar" before a month is a Tuesday
  }
  DateReadings readings = month != 0 ? with_month_name(numbers, month) : in_figures(numbers);
  for (auto* reading : {&readings.day_first, &readings.month_first, &readings.year_first}) {
    if (*reading) **reading += *time;
  }
  return readings;
}

DateReadings parse_date(std::string_view cell) {
  const auto [with_point, with_comma] = parse_number(cell);
  // No date is so small as 45.321, so that is a serial with a mark between its thousands.
  for (const std::optional<double>& number : {with_point, with_comma}) {
    const bool month_and_year = number && *number <= 2101 && *number != std::floor(*number);
    if (const auto moment = number && !month_and_year ? from_number(*number) : std::nullopt)
      return in_any_order(moment);
  }
  return parse_written_date(cell);
}

std::int64_t serial_to_seconds(double serial, bool from_1904) {
  // The 1900 system counts a 29 February 1900 that never was, as day 60.
  const double serial_of_1970 = from_1904 ? 24107 : (serial < 60 ? 25568 : 25569);
  return std::llround((serial - serial_of_1970) * kDay);
}

std::string iso_date(std::int64_t seconds) {
  const auto day = std::chrono::floor<std::chrono::days>(std::chrono::sys_seconds(std::chrono::seconds(seconds)));
  const std::chrono::year_month_day date(day);
  const std::int64_t time = seconds - day.time_since_epoch().count() * kDay;
  std::string text = fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                                 static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  if (time != 0) text += fmt::format(" {:02}:{:02}:{:02}", time / 3600, time / 60 % 60, time % 60);
  return text;
}

}  // namespace conspect
