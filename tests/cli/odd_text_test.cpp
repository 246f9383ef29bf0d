// Users' text stays text, whatever its bytes, and what is said of much text stays in proportion.
#include <fmt/core.h>

#include "base/text/unicode.hpp"
#include "cli/harness.hpp"

namespace weft::cli {
namespace {

using OddText = InScratchFolder;

/// ESC, BEL, CSI, a right-to-left override and DEL.
const std::vector<std::string> obeyed{"\x1b", "\a", "\xc2\x9b", std::string{'\xe2', '\x80', '\xae'},
                                      "\x7f"};

void expect_harmless(const std::string& text) {
  for (const std::string& command : obeyed)
    EXPECT_EQ(text.find(command), std::string::npos) << text;
  for (std::size_t at = 0; at < text.size(); at += decode_utf8(text, at).length)
    ASSERT_TRUE(decode_utf8(text, at).valid) << at;
}

TEST_F(OddText, ReachesNoTerminalPageOrPicture) {
  std::string odd;
  for (const std::string& command : obeyed) odd += command;
  const std::string folder = "caf\xe9\uffff" + odd;
  write(folder + "/k.w",
        fmt::format("xp a; main {{ phase \"p{0}\" a = 1; print(\"{0}\"); }} // {0}", odd));
  write(folder + "/p.paint", "code(tile() 'k [])");
  write(folder + "/bad.paint", "code(" + odd);
  write("m.toml", "format = 1\nbase = 'wse3'\nname = \"m\\u001b\\u009b\"");
  write("rows", "a" + obeyed[3] + " maxit=1\n");
  const std::string run = "run " + folder + "/p.paint --machine m.toml -v --profile ";
  for (const std::string& line :
       {run + "--html p.html --heat-map h.svg --json r.json", run + "--json -", run + "--at 1",
        "check " + folder + "/p.paint --listing --map", std::string("compare r.json r.json"),
        std::string("sweep solve --rows rows")}) {
    const Reply reply = weft(line);
    EXPECT_EQ(reply.code, 0) << reply.err;
    expect_harmless(reply.out + reply.err);
  }
  for (const std::string& line :
       {"run " + folder + "/bad.paint", "run " + folder + "/none.paint", odd}) {
    const Reply reply = weft(line);
    EXPECT_THAT(reply.err, says("␛␇"));
    expect_harmless(reply.err);
  }
  EXPECT_THAT(weft(run).out, says("] ␛␇"));
  EXPECT_EQ(weft(run + "--json -").at("/prints/0/text"), odd);
  expect_harmless(contents("p.html"));
  expect_harmless(contents("h.svg"));
  EXPECT_EQ(contents("h.svg").find("\uffff"), std::string::npos);
}

TEST_F(OddText, OfManyPhasesAddsToAPageOnlyWhatEachPhaseNeeds) {
  const auto page_with = [](int phases) {
    std::string kernel = "xp a; main { i in [0, 600) a = a + 1;\n";
    for (int phase = 0; phase < phases; ++phase)
      kernel += fmt::format("phase \"p{}\" {{}}\n", phase);
    write("k.w", kernel + "}");
    write("p.paint", "code(tile() 'k [])");
    EXPECT_EQ(weft("run p.paint --html p.html").code, 0);
    return contents("p.html").size();
  };
  EXPECT_LT(page_with(110) - page_with(10), 100 * 400);  // Not a count in each of 600 samples.
}

}  // namespace
}  // namespace weft::cli
