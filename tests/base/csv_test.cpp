#include "base/text/csv.hpp"

#include <gmock/gmock.h>

#include <random>

#include "base/input.hpp"

namespace weft {
namespace {

using Rows = std::vector<std::vector<std::string>>;

Rows texts(const std::string& csv, char separator = ',') {
  Rows rows;
  for (const auto& fields : split_csv(decode_text("a.csv", csv), separator)) {
    rows.emplace_back();
    for (const CsvField& field : fields) rows.back().push_back(field.text);
  }
  return rows;
}

TEST(SplitCsv, KeepsEmptyFieldsAndDropsBlankLines) {
  EXPECT_EQ(texts(""), Rows{});
  EXPECT_EQ(texts("\n \na, b ,\n\n,\n\"\"\nc,"), (Rows{{"a", "b", ""}, {"", ""}, {""}, {"c", ""}}));
  EXPECT_EQ(texts("\ta,b\t\t c\n", '\t'), (Rows{{"", "a,b", "", "c"}}));
}

TEST(SplitCsv, RunsAnOpenQuoteToTheEnd) { EXPECT_EQ(texts("a,\"b,\nc"), (Rows{{"a", "b,\nc"}})); }

TEST(SplitCsv, EndsAFieldThatGoesOnAfterItsQuotes) {
  EXPECT_EQ(texts("\"u\" K,\"v\"w\n5\",1"), (Rows{{"u\" K", "v\"w"}, {"5\"", "1"}}));
}

TEST(SplitCsv, GivesThePlaceOfEachField) {
  const auto rows = split_csv(decode_text("a.csv", "a\n\n  \né; \"x;\ny\" ;z"), ';');
  ASSERT_EQ(rows.size(), 2U);
  ASSERT_EQ(rows[1].size(), 3U);
  EXPECT_EQ(rows[1][0].span.text(), "é");
  EXPECT_EQ(rows[1][0].span.line(), 4);
  EXPECT_EQ(rows[1][1].span.text(), " \"x;\ny\" ");
  EXPECT_EQ(rows[1][2].span.line(), 5);
}

TEST(QuoteCsv, ReadsBackAsItWas) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::string text(random() % (trial < 290 ? 6 : 5000), ' ');
    for (char& character : text) character = "a \",\n\t"[random() % 6];
    ASSERT_EQ(texts(quote_csv(text) + ',' + quote_csv(text)), (Rows{{text, text}}));
  }
}

}  // namespace
}  // namespace weft
