#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <ctime>

#include "input/date_column.h"
#include "input/dates.h"
#include "input/numbers.h"
#include "input/reading.h"

namespace conspect::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Numbers = std::vector<std::optional<double>>;

Table column_of(const Cells& cells) {
  Table table;
  table.add_column("when");
  for (const std::string_view cell : cells) table.add_row({&cell, 1});
  return table;
}

Cells dates(const Cells& cells, DateOrder order = DateOrder::automatic) {
  Cells shown;
  for (const auto& date : read_dates(column_of(cells), 0, order, {})) shown.push_back(date ? iso_date(*date) : "");
  return shown;
}

Numbers numbers(const Cells& cells, DecimalMark mark = DecimalMark::automatic) {
  return read_numbers(column_of(cells), 0, mark, {});
}

TEST(Dates, ReadsEachSpellingOfADay) {
  for (const char* cell : {"2024-03-05", "2024/3/5", "20240305", "5 March 2024", "March 5th, 2024", "05-Mar-24",
                           "Tue, 5 Mar 2024", "5. März 2024", "5 de marzo de 2024", "5 mars 2024", "5 марта 2024 г.",
                           "2024年3月5日", "２０２４－０３－０５", "45356", "45356.0", "1709596800", "1709596800000"}) {
    EXPECT_EQ(dates({cell}), Cells{"2024-03-05"}) << cell;
  }
}

TEST(Dates, ReadsTimesAndTakesOffOffsets) {
  for (const char* cell :
       {"2024-03-05T18:00:00Z", "2024-03-05T18:00:00.123456+00:00", "2024-03-05 20:00:00 +0200",
        "2024-03-05T12:30-05:30", "Mar 05 2024 06:00 PM", "05/Mar/24 6:00 PM", "5 mar 2024, 6:00 p. m.",
        "Tue Mar 05 18:00:00 +0000 2024", "2024/03/05 7:00:00 PM GMT+1", "2024-03-05 18:00:00 UTC",
        "Tue Mar 05 2024 19:00:00 GMT+0100 (Central European Standard Time)", "6:00 PM - 5 Mar 2024",
        "2024/03/05 下午6:00:00", "45356.75", "45356,75", "20240305180000"}) {
    EXPECT_EQ(dates({cell}), Cells{"2024-03-05 18:00:00"}) << cell;
  }
  EXPECT_EQ(dates({"1/13/2024 12:05 AM", "2024-03", "2024", "NA"}),
            (Cells{"2024-01-13 00:05:00", "2024-03-01", "2024-01-01", ""}));
}

TEST(Dates, OneCellSettlesTheOrderOfAll) {
  EXPECT_EQ(dates({"01/02/2024", "13/02/2024"}), (Cells{"2024-02-01", "2024-02-13"}));
  EXPECT_EQ(dates({"01/02/2024", "02/13/2024"}), (Cells{"2024-01-02", "2024-02-13"}));
  EXPECT_EQ(dates({"01.02.24", "13.02.24"}), (Cells{"2024-02-01", "2024-02-13"}));
  EXPECT_EQ(dates({"01/01/2024", "02/02/2024"}), (Cells{"2024-01-01", "2024-02-02"}));
}

TEST(Dates, AsksWhenBothOrdersFit) {
  EXPECT_THAT(
      [] {
        dates({"01/02/2024", "03/04/2024"});
      },
      ThrowsMessage<InputError>(AllOf(HasSubstr("01/02/2024"), HasSubstr("--date-order mdy"))));
  EXPECT_THAT([] { dates({"24/01/05", "24/01/28"}); }, ThrowsMessage<InputError>(HasSubstr("--date-order ymd")));
  EXPECT_EQ(dates({"01/02/03"}, DateOrder::day_first), Cells{"2003-02-01"});
  EXPECT_EQ(dates({"01/02/03"}, DateOrder::month_first), Cells{"2003-01-02"});
  EXPECT_EQ(dates({"01/02/03"}, DateOrder::year_first), Cells{"2001-02-03"});
}

TEST(Dates, RefusesWhatNoOrderExplains) {
  EXPECT_THAT([] { dates({"13/02/2024", "02/13/2024"}); }, ThrowsMessage<InputError>(HasSubstr("no one order")));
  EXPECT_THAT([] { dates({"13/02/2024"}, DateOrder::month_first); }, ThrowsMessage<InputError>(HasSubstr("record 1")));
  for (const char* cell : {"2023-02-29", "Q1 2024", "2024-W05-3", "5", "soon", "2024-03-05 25:00", "Jan-24"}) {
    EXPECT_THAT([&] { dates({cell}); }, ThrowsMessage<InputError>(HasSubstr("is not a date"))) << cell;
  }
}

RC_GTEST_PROP(Dates, AgreeWithTheCLibrary, ()) {
  const std::time_t moment = *rc::gen::resize(100, rc::gen::inRange<std::time_t>(100'000'000, 3'000'000'000));
  const char* format = *rc::gen::element<const char*>("%FT%TZ", "%d/%m/%Y %T", "%a, %d %b %Y %T GMT",
                                                      "%B %e, %Y %I:%M:%S %p", "%d.%m.%y %T");
  std::tm parts{};
  std::array<char, 80> text{};
  std::strftime(text.data(), text.size(), format, gmtime_r(&moment, &parts));
  RC_ASSERT(parse_date(text.data()).day_first.value_or(0) == moment);
}

TEST(Numbers, TheColumnSettlesTheDecimalMark) {
  EXPECT_EQ(numbers({"4,5", "1.234", "1.234,5", ""}), (Numbers{4.5, 1234, 1234.5, std::nullopt}));
  EXPECT_EQ(numbers({"4.5", "1,234", "12,34,567", "#N/A"}), (Numbers{4.5, 1234, 1234567, std::nullopt}));
  EXPECT_EQ(numbers({"1\u00A0234,5", "-€3", "80 %", "４", "1e3", "1'000"}), (Numbers{1234.5, -3, 80, 4, 1000, 1000}));
}

TEST(Numbers, AnAmbiguousMarkIsToldAndCanBeSet) {
  const char* text = "text;price\nToo dear;1,234\nFair enough;2,500\n";
  EXPECT_THAT(Reading("a.csv", text, {.compare = {"price"}}).notes, HasSubstr("--decimal-mark comma"));
  EXPECT_EQ(numbers({"1,234"}, DecimalMark::comma), Numbers{1.234});
}

TEST(Numbers, LabelsAreNotNumbers) {
  for (const char* cell : {"Good", "None", "1-2", "3+", "1.2.3", "e5", "2024-01-01"})
    EXPECT_EQ(numbers({"4", cell}), Numbers{}) << cell;
}

}  // namespace
}  // namespace conspect::test
