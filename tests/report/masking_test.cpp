#include <gmock/gmock.h>

#include "base/random.h"
#include "report/masked_study.h"
#include "support/corpus.h"

namespace conspect::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

OutputOptions masking() {
  return {.redact = true, .masked_names = {"Will Green", "Zoë", "O'Neil", "Priya de Silva", "דנה", "王伟"}};
}

TEST(Masking, HidesAddressesNumbersAndNames) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
           {"Write to j.o'hara+x@mail.example.co.uk.", "Write to [email]."},
           {"<zoë@exämple.de>, a%40b.org", "<[email]>, [email]"},
           {"请联系li@example.cn谢谢", "请联系[email]谢谢"},
           {"Call (555) 010-4477 or +44 (0)20 7946 0958!", "Call [phone] or [phone]!"},
           {"tel:07700900123, 06 12 34 56 78, 555.010.4477, 555-0199", "tel:[phone], [phone], [phone], [phone]"},
           {"٠٥٠١٢٣٤٥٦٧", "[phone]"},
           {"On 2024-01-05 555 010 4477 rang. 020 7946 0958. 3 times", "On 2024-01-05 [phone] rang. [phone]. 3 times"},
           {"4111 1111 1111 1111, 378282246310005, 5500-0000-0000-0004", "[card], [card], [card]"},
           {"4111 1111 1111 1111 12/28", "[card]"},
           {"will green and ZOË's friend Mr Green, @will_green2", "[name] and [name]'s friend Mr [name], @[name]2"},
           {"priya was kind, and so was dr silva de facto", "[name] was kind, and so was dr [name] de facto"},
           {"8 (4852) 12-30-15 or +49 30 12.10.25", "[phone] or [phone]"},
           {"050\u200e-123\u200e-4567, 03\u30001234\u30005678, 555—010—4477", "[phone], [phone], [phone]"},
           {"Ring 020 7946\r\n0958 or 555&nbsp;010&nbsp;4477, jo&#64;example.com", "Ring [phone] or [phone], [email]"},
           {"Zoe, Zoe\u0308 and Príya", "[name], [name] and [name]"},
           {"@willgreen #ThanksPriya @priyasilva oneil", "@[name] #[name] @[name] [name]"},
           {"Ask O’Neil", "Ask [name]"},
           {"תודה לדנה", "תודה [name]"},
           {"谢谢王伟医生", "谢谢[name]医生"}}) {
    EXPECT_EQ(mask(text, masking()), expected);
    EXPECT_EQ(mask(text, {}), text);
  }
}

TEST(Masking, LeavesWhatOnlyLooksAlike) {
  for (const char* text :
       {"2015-02-22 07:33:57 -0800", "on 31.12.2024 10:30", "2026-05-24T10:11:12.123456Z", "$1,250,000 or 1 000 000",
        "in 2019-2020", "version 3.38.1", "0.123456789012", "order 1234567", "ward 12 01/02/24", "1 2 3 4 5 6 7",
        "@united hi, meet@5.30", "it will be green; greenery", "my iPhone, a greenHouse", "1.\n2.\n3.", "@",
        "550e8400-e29b-41d4-a716-446655440000"})
    EXPECT_EQ(mask(text, masking()), text);
}

Study study_of(const std::vector<std::string>& texts) {
  const auto corpus = std::make_shared<const Corpus>(corpus_of(texts));
  return {corpus, {{.corpus = corpus, .question = {.columns = {0}}}}, masking()};
}

TEST(MaskedStudy, AnySpanEqualsItsSliceOnceMaskedAndShowsNoPiece) {
  const std::string text = "Mail kim.lee@example.org, ring 020 7946 0958 or ask for Will Green at the desk";
  Study study = study_of({text});
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const std::uint32_t start = random.below(text.size());
    const std::uint32_t end = start + 1 + random.below(text.size() - start);
    study.questions[0].summary = {{text.substr(start, end - start), SentenceKind::quote, {{{}, start, end}}}};
    const Study safe = masked(study);
    const Sentence& quote = safe.questions[0].summary[0];
    const Source read = as_read(quote.sources[0], *study.corpus, Masker(study.output));
    EXPECT_TRUE(read.start <= start && read.end >= end);
    EXPECT_EQ(quote.text, mask(study.corpus->text(read), study.output));
    EXPECT_EQ(quote.text, safe.corpus->text(quote.sources[0]));
    EXPECT_EQ(quote.text.find_first_of("0123456789@WG"), std::string::npos) << quote.text;
  }
}

TEST(MaskedStudy, HidesPiecesInKeywords) {
  Study study = study_of({"Mail kimlee@example.org about the green room", "Will Green was kind"});
  study.questions[0].themes = {{.name = "Kimlee", .keywords = {"will green", "green room", "example"}}};
  const Theme theme = masked(study).questions[0].themes[0];
  EXPECT_THAT(theme.name, Not(HasSubstr("imlee")));
  EXPECT_THAT(theme.keywords, ElementsAre("[name]", "green room", "[masked]"));
}

}  // namespace
}  // namespace conspect::test
