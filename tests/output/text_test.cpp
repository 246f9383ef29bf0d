#include <gmock/gmock.h>

#include <cmath>

#include "output/json.hpp"
#include "output/text.hpp"

namespace weft::output {
namespace {

TEST(Text, GroupsDigitsAndScalesUnits) {
  EXPECT_EQ(grouped(999), "999");
  EXPECT_EQ(grouped(-1234567), "-1,234,567");
  EXPECT_EQ(from_to(154, 154), "154");
  EXPECT_EQ(from_to(91, 1000), "91 to 1,000");
  EXPECT_EQ(duration(3.521e-6), "3.52 µs");
  EXPECT_EQ(duration(0.9999), "1 s");
  EXPECT_EQ(duration(4000), "4000 s");
  EXPECT_EQ(magnitude(327.4e6), "327 million");
}

TEST(Text, AlignsColumnsByCharactersNotBytes) {
  EXPECT_EQ(table("<>", {{"µ", "1"}, {"ab", "22"}, {"c"}}), "  µ    1\n  ab  22\n  c\n");
}

TEST(Text, AlignsTheMarksThatStandForCommandsAndStrayBytes) {
  EXPECT_EQ(table("<>", {{"\x1b\n\x80", "1"}, {"a", "2"}}), "  ␛␊\uFFFD  1\n  a    2\n");
  EXPECT_EQ(escape_markup("\xe9\uFFFF\a"), "\uFFFD\uFFFD␇");
  EXPECT_EQ(compact_text("é\x7f\u009b"), R"("é\u007f\u009b")");
}

TEST(Text, KeepsMarkupAsText) {
  EXPECT_EQ(escape_markup("<b a=\"&\">"), "&lt;b a=&quot;&amp;&quot;&gt;");
}

TEST(Json, KeepsItsOrderAndStaysValid) {
  const Json json = {{"z", std::nan("")}, {"a", "\"\xff"}, {"n", {1, true}}};
  EXPECT_EQ(indented_text(json),
            "{\n  \"z\": null,\n  \"a\": \"\\\"\uFFFD\",\n  \"n\": [\n    1,\n    true\n  ]\n}\n");
}

}  // namespace
}  // namespace weft::output
