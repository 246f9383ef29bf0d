// What stands in on the site for libcsv and std::from_chars must give the same as they do.
#include <gmock/gmock.h>

#include <bit>
#include <cstdint>
#include <functional>
#include <string>

#include "base/text/csv_parser.hpp"
#include "base/text/read_number.hpp"
#include "web_twins.hpp"

namespace weft {
namespace {

void for_each_text(std::string_view letters, std::size_t longest,
                   const std::function<void(const std::string&)>& visit,
                   const std::string& start = "") {
  visit(start);
  if (start.size() == longest || testing::Test::HasFailure()) return;
  for (const char letter : letters) for_each_text(letters, longest, visit, start + letter);
}

TEST(WebTwins, SplitCsvAlike) {
  for (const char separator : {',', ' ', '\t'}) {
    for_each_text("a,\" \t\n\r", 5, [&](const std::string& text) {
      ASSERT_EQ(fields_on_the_web(text, separator), fields_by<CsvParser>(text, separator)) << text;
    });
  }
  for_each_text("a,\" ", 8, [&](const std::string& text) {
    ASSERT_EQ(fields_on_the_web(text, ','), fields_by<CsvParser>(text, ',')) << text;
  });
}

void expect_same_number(const std::string& text) {
  double native = 7;
  double web = 7;
  EXPECT_TRUE(read_number_on_the_web(text, web) ==
              read_number(text.data(), text.data() + text.size(), native))
      << text;
  EXPECT_EQ(std::bit_cast<std::uint64_t>(web), std::bit_cast<std::uint64_t>(native)) << text;
}

TEST(WebTwins, ReadNumbersAlike) {
  for_each_text("09.e+-x ", 5, expect_same_number);
  for (const char* text : {"inf", "-Infinity", "nan", "infin", "4e-324", "2e-324", "1.8e308"})
    expect_same_number(text);
}

}  // namespace
}  // namespace weft
