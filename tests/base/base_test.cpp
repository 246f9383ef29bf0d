#include <gmock/gmock.h>
#include <pty.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

#include <algorithm>
#include <random>

#include "base/geometry.hpp"
#include "base/input.hpp"
#include "base/support.hpp"
#include "base/text/strings.hpp"
#include "base/text/unicode.hpp"

namespace weft {
namespace {

using namespace std::string_literals;

Source source_of(const std::string& text) {
  return std::make_shared<SourceFile>(SourceFile{"a.w", text});
}

Span span_in(const Source& source, std::string_view part) {
  return {source, static_cast<std::uint32_t>(source->text.find(part)),
          static_cast<std::uint32_t>(part.size())};
}

std::string shown(const std::string& text, std::string_view part) {
  return render({.code = "c", .message = "m", .span = span_in(source_of(text), part)});
}

std::string decoded(std::string_view bytes) { return decode_text("a.w", bytes)->text; }

TEST(Render, ShowsTheLineAMarkAndTheNotes) {
  const Source source = source_of("one\n  two three\n");
  Diagnostic problem{.code = "c", .message = "m", .span = span_in(source, "two")};
  EXPECT_EQ(render(std::move(problem).with_note("here", span_in(source, "one")).with_note("hint")),
            "a.w:2:3: error[c]: m\n"
            "    2 |   two three\n"
            "      |   ^~~\n"
            "a.w:1:1: note: here\n"
            "  hint\n");
}

TEST(Render, NeedsNoPlace) { EXPECT_EQ(render({Severity::warning, "c", "m"}), "warning[c]: m\n"); }

TEST(Render, AlignsTheMarkAfterTabsAndWideBytes) {
  EXPECT_EQ(shown("\té ← x∞y", "x∞y"),
            "a.w:1:6: error[c]: m\n    1 |     é ← x∞y\n      |         ^~~\n");
}

TEST(Render, MarksOnlyTheFirstLineOfALongSpan) {
  EXPECT_EQ(shown("a bc\nde", "bc\nd"), "a.w:1:3: error[c]: m\n    1 | a bc\n      |   ^~\n");
}

TEST(Render, PointsPastTheEndOfTheText) {
  EXPECT_EQ(render({.code = "c", .message = "m", .span = {source_of("ab"), 2, 0}}),
            "a.w:1:3: error[c]: m\n    1 | ab\n      |   ^\n");
}

TEST(Render, CutsAVeryLongLineAroundTheSpan) {
  const std::string filler(100'000, 'x');
  EXPECT_EQ(shown(filler + "HERE" + filler, "HERE"),
            "a.w:1:100001: error[c]: m\n    1 | ..." + std::string(40, 'x') + "HERE" +
                std::string(116, 'x') + "...\n      | " + std::string(43, ' ') + "^~~~\n");
}

TEST(Render, KeepsControlCharactersFromTheTerminal) {
  EXPECT_EQ(shown("a\x1b[2J", "a").find('\x1b'), std::string::npos);
}

TEST(Span, FindsEveryLineOfABigFile) {
  constexpr std::uint32_t lines = 300'000;
  const Source source = source_of(std::string(lines, '\n'));
  std::uint32_t line = 0;
  while (line < lines && Span{source, line}.line() == static_cast<int>(line + 1)) ++line;
  EXPECT_EQ(line, lines);
}

TEST(Span, ReachesThroughAnother) {
  const Source source = source_of("a bc d e");
  EXPECT_EQ(span_in(source, "bc").through(span_in(source, "d")).text(), "bc d");
}

TEST(NearestName, ForgivesSlipsButDoesNotGuess) {
  const std::vector<std::string> names{"north", "south", "y", "residual"};
  EXPECT_EQ(did_you_mean("nroth", names), "; did you mean `north`?");
  EXPECT_EQ(did_you_mean("SOUTH", names), "; did you mean `south`?");
  EXPECT_EQ(did_you_mean("resdul", names), "; did you mean `residual`?");
  EXPECT_EQ(did_you_mean("x", names), "");
  EXPECT_EQ(did_you_mean("east", names), "");
}

TEST(Rectangles, CoverEachPeOnce) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    Grid<int> wanted(6, 5);
    std::vector<Coord> pes(random() % 50);
    for (Coord& pe : pes) {
      pe = {static_cast<int>(random() % 6), static_cast<int>(random() % 5)};
      wanted[pe] = 1;
    }
    Grid<int> covered(6, 5);
    for (const Rect& rect : to_rectangles(pes)) {
      for (int i = 0; i < rect.area(); ++i) {
        ++covered[{rect.x + i % rect.width, rect.y + i / rect.width}];
      }
    }
    ASSERT_EQ(covered.cells, wanted.cells);
  }
}

TEST(Rectangles, MakeOneOfABlock) {
  const auto block = to_rectangles({{2, 8}, {1, 7}, {2, 7}, {1, 8}});
  ASSERT_EQ(block.size(), 1U);
  EXPECT_EQ(to_string(block[0]), "(1..2, 7..8)");
  EXPECT_EQ(to_string(Rect{1, 7, 100, 1}), "(1..100, 7)");
}

TEST(Unicode, RoundTripsAtTheEdgesOfEachLength) {
  for (const char32_t character : {0x7f, 0x80, 0x7ff, 0x800, 0xffff, 0x10000, 0x10ffff}) {
    std::string text;
    append_utf8(text, character);
    EXPECT_EQ(decode_utf8(text).value, character);
    EXPECT_EQ(decode_utf8(text).length, static_cast<int>(text.size()));
  }
}

TEST(Unicode, RejectsBrokenSequences) {
  for (const char* bytes : {"\x80", "\xc0\x80", "\xe2\x88", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
    EXPECT_FALSE(decode_utf8(bytes).valid);
  }
}

TEST(Unicode, ClassesWhatPeoplePaste) {
  EXPECT_TRUE(is_space(0xa0) && is_letter(U'é') && is_letter(U'π') && is_minus(U'−'));
  EXPECT_TRUE(is_letter(U'₀') && is_letter(U'²') && is_letter(U'℃') && is_letter(U'ｱ'));
  EXPECT_TRUE(is_single_quote(U'’') && is_double_quote(U'“'));
  EXPECT_FALSE(is_letter(U'∞') || is_letter(U'×') || is_letter('_') || is_space(0));
  EXPECT_EQ(describe_character(U'§') + describe_character(7), "`§` (U+00A7)U+0007");
  EXPECT_EQ(trim("\u00a0 a b\t"), "a b");
  EXPECT_EQ(trim("é\u00a0 \u2009"), "é");
  EXPECT_EQ(trim("a \xa0"), "a \xa0") << "a stray byte is no blank";
}

TEST(DecodeText, GivesOneTextForEveryWayOfSaving) {
  for (const std::string& bytes : {"a\nb é\n"s,
                                   "\xef\xbb\xbf"
                                   "a\r\nb é\r\n"s,
                                   "a\rb é\r"s, "a\r\nb é\n\x1a"s,
                                   "\xff\xfe"
                                   "a\0\r\0\n\0b\0 \0\xe9\0\n\0"s,
                                   "\xfe\xff\0a\0\n\0b\0 \0\xe9\0\n"s, "a\0\n\0b\0 \0\xe9\0\n\0"s,
                                   "\0a\0\n\0b\0 \0\xe9\0\n"s}) {
    EXPECT_EQ(decoded(bytes), "a\nb é\n");
  }
  EXPECT_EQ(decoded("\xff\xfe\0\0a\0\0\0"s), "a");
  EXPECT_EQ(decoded("\xff\xfe\x35\xd8\x65\xdc"), "𝑥");
  EXPECT_EQ(decoded("\x93\xe9\x9f"), "“éŸ");
}

TEST(DecodeText, NeedsNoLengthAndNoLanguage) {
  EXPECT_EQ(decoded("") + decoded("\xff\xfe") + decoded("\ufeff\ufeff"), "");
  EXPECT_EQ(decoded("7\0\n\0"s), "7\n");
  EXPECT_EQ(decoded("température"), "température");
  EXPECT_EQ(decoded("1\u00a02"), "1\u00a02");
  EXPECT_EQ(decoded("1\xa0"
                    "2\u00a03 \xe2\x88"),
            "1\u00a02\u00a03 âˆ");
}

TEST(DecodeText, LosesNothingOfALongText) {
  std::string bytes;
  std::string text;
  for (int line = 0; line < 50'000; ++line) {
    bytes += "𝑥\x80é\r\n";
    text += "𝑥€é\n";
  }
  EXPECT_TRUE(decoded(bytes) == text);
}

TEST(DecodeText, SaysWhereTheTextStops) {
  EXPECT_REFUSED(decoded("\xfe\xff\0\n\0a\xd8\x35\0b"s),
                 "a.w:2:2: error[not-text]: this character");
  EXPECT_REFUSED(decoded("\177ELF\2\1\1\0\0\0\0"s), "a.w:1:8: error[not-text]: this is binary");
  EXPECT_REFUSED(decoded("\xff\xfe"
                         "a\0b"s),
                 "a.w:1:2: error[not-text]");
}

TEST(ReadFile, TakesTheLimitAndNoMore) {
  const ScratchFolder folder;
  const auto file = folder.write("four", "1234");
  EXPECT_EQ(read_file(file, 4), "1234");
  EXPECT_REFUSED(read_file(file, 3), "error[file-too-large]");
  EXPECT_REFUSED(read_file("/dev/zero", std::size_t{1} << 40), "limit of 16 MiB");
}

/// Reads a terminal at which 16 MiB are typed, then `more`, and then Ctrl-D.
std::string read_typed(const std::string& more) {
  termios lines_without_echo{.c_lflag = ICANON};
  lines_without_echo.c_cc[VEOF] = '\x04';
  int keyboard = -1;
  int terminal = -1;
  EXPECT_EQ(openpty(&keyboard, &terminal, nullptr, &lines_without_echo, nullptr), 0);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> keys(fdopen(keyboard, "w"), std::fclose);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> held(fdopen(terminal, "r"), std::fclose);
  const std::jthread typist([&] {
    const std::string line = std::string(1023, 'x') + '\n';
    for (int i = 0; i < 16 << 10; ++i) std::fputs(line.c_str(), keys.get());
    std::fputs((more + '\x04').c_str(), keys.get());
    std::fflush(keys.get());
  });
  return read_file(ttyname(terminal), std::size_t{1} << 40);
}

TEST(ReadFile, TakesSixteenMebibytesFromATerminal) {
  EXPECT_EQ(read_typed("").size(), 16 << 20);
  EXPECT_REFUSED(read_typed("\n"), "limit of 16 MiB");
}

TEST(ReadFile, SaysWhyItCannot) {
  const ScratchFolder folder;
  EXPECT_REFUSED(read_file(folder / "absent", 9), "error[cannot-read]");
  EXPECT_REFUSED(read_file(folder / "", 9), "it is a folder");
}

}  // namespace
}  // namespace weft
