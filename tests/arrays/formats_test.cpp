#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

#include "arrays/array_files.hpp"
#include "base/computer.hpp"
#include "base/saved_forms.hpp"
#include "base/support.hpp"

namespace weft {
namespace {

using namespace std::string_literals;
using enum ElementType;
using Cases = std::vector<std::pair<std::string, std::string>>;

Array doubles(const std::vector<double>& values) { return Array::of(values, {values.size()}); }

/// The table as a clean file, then the codes of what was said of it.
std::string cleaned(std::string_view csv) {
  std::vector<Diagnostic> notes;
  std::string text = format_csv(parse_csv("a.csv", csv, &notes));
  for (const Diagnostic& said : notes) text += "[" + said.code + "]";
  return text;
}

std::string npy(const std::string& descr, const std::string& shape, const std::string& data,
                const std::string& fortran = "False", char version = 1) {
  const std::string header =
      "{'descr': " + descr + ", 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + header + data;
}

std::string npy_as_csv(std::string_view bytes) { return format_csv(parse_npy("a.npy", bytes)); }

TEST(Convert, IsSilentWhereEveryValueIsKept) {
  std::vector<Diagnostic> said;
  EXPECT_EQ(convert(doubles({-32768, 32767}), i16, "a", said).values<std::int16_t>(),
            (std::vector<std::int16_t>{-32768, 32767}));
  const Array floats = convert(doubles({0.5, INFINITY, NAN}), f32, "a", said);
  EXPECT_EQ(format_csv(floats), "0.5\ninf\nnan\n");
  EXPECT_EQ(convert(*parse_number_array("0.1"), f32, "a", said).at(0), 0.1F);
  EXPECT_TRUE(said.empty());
}

TEST(Convert, AnnouncesRoundingOnce) {
  for (const Array& array :
       {doubles({0.1, 0.2}), *parse_number_array("16777217"), *parse_number_array("1e-60")}) {
    std::vector<Diagnostic> said;
    EXPECT_EQ(convert(array, f32, "a", said).at(0), static_cast<float>(array.at(0)));
    ASSERT_EQ(said.size(), 1U);
    EXPECT_EQ(said[0].code, "array-rounded");
  }
}

TEST(Convert, RefusesWhatDoesNotFit) {
  std::vector<Diagnostic> said;
  EXPECT_REFUSED(convert(Array::of<double>({0, 0, 1.5, 0}, {2, 2}), i16, "a", said),
                 "error[array-value]: a holds 1.5 at [1, 0], but i16 takes whole numbers");
  const std::pair<double, ElementType> cases[] = {{32768, i16}, {-32769, i16}, {-1, u32},
                                                  {NAN, i32},   {0x1p63, i64}, {1e300, f32}};
  for (const auto& [value, type] : cases) {
    EXPECT_REFUSED(convert(doubles({value}), type, "a", said), "array-value");
  }
}

TEST(Number, IsReadAsPeopleTypeIt) {
  for (const char* text : {"16", "+16.", "1.6e1", "0x10", "1.6D+01", "160e−1"}) {
    EXPECT_EQ(parse_number_array(text).value().at(0), 16) << text;
  }
  for (const char* text : {"", "-", "--1", "1e", "1e999", "0x", "1.npy", "1 2", "info", "e"}) {
    EXPECT_FALSE(parse_number_array(text)) << text;
  }
}

const std::string clean_table = "0.5,-1.25,3.0\n4.0,1234.5,6.0\n";

TEST(Csv, GivesTheCleanTableHoweverItIsSaved) {
  for (const char* csv : {
           "0.5,-1.25,3\n4,1234.5,6",
           "\xef\xbb\xbf"
           "0.5, -1.25, 3,\r\n4, 1234.5, 6,\r\n",
           "0,5;-1,25;3\n4;1.234,5;6\n",
           "0.5;-1.25;3\n;;\n4;1234.5;6\n",
           "0,5\t-1,25\t3\n4\t1234,5\t6\n",
           "  0.5   -1.25 3\n4\t1.2345e3  6 \n",
           "0,5 -1,25 3\n4 1234,5 6\n",
           "0.5\u00a0−1.25\u00a03\n4\u00a01234.5\u00a06\n",
           "\"0,5\",\"-1,25\",3\n“4”,\"1234,5\",6\n",
           "0.5,-1.25,3\n4,\"1,234.5\",6\n",
           "# a, b; c\n\n0.5,-1.25,3 # top\n% 7,8,9\n// x\n \n4,1234.5,6\n\n",
           "0.5,-1.25,3 // top\n4,1234.5,6\t// bottom\n",
           ",,,\n,0.5,-1.25,3\n,4,1234.5,6\n",
       }) {
    EXPECT_EQ(cleaned(csv), clean_table) << csv;
  }
}

TEST(Csv, IsReadWithEverySeparatorInEveryEncoding) {
  const ScratchFolder folder;
  for (const char* numbers :
       {"0.5, -1.25, 3\n\n4, 1234.5, \"6\"\n", "0,5; -1,25; 3\n\n4; 1234,5; \"6\"\n",
        "0.5 | -1.25 | 3\n\n4 | 1234.5 | 6\n", "0.5\t-1.25\t3\n\n4\t1234.5\t\"6\"\n",
        "0.5 -1.25 3\n\n4 1234.5 \"6\"\n"}) {
    for (const std::string above : {"", "# 2 by 3\n", "Température du champ\n\n"}) {
      for (const auto& [form, bytes] : saved_forms(above + numbers)) {
        EXPECT_EQ(format_csv(read_array(folder.write("été 1.csv", bytes))), clean_table)
            << form << ":\n"
            << above << numbers;
      }
    }
  }
}

TEST(Csv, SaysWhatItPassesOver) {
  for (const char* above : {"a,b,c\n", "Field 3; 2 rows, by 3\n\nx 1,x 2,x 3\n", "Size,2,\n",
                            "2026-01-31\n", "temp\xe9rature\n", "sep=,\n"}) {
    EXPECT_EQ(cleaned(above + clean_table), clean_table + "[csv-skipped]") << above;
  }
  for (const char* above : {"The field at the start\n", "After step 7\n", "a b c\n--- --- ---\n"}) {
    EXPECT_EQ(cleaned(above + replaced(clean_table, ",", " ")), clean_table + "[csv-skipped]")
        << above;
  }
  EXPECT_EQ(cleaned("|a|b|\n|---|---|\n|1|2|\n"), "1.0,2.0\n[csv-skipped]");
  EXPECT_EQ(cleaned(clean_table + "Source: a run\n"), clean_table + "[csv-skipped]");
  EXPECT_EQ(cleaned(",0,1,2\n0,0.5,-1.25,3\n1,4,1234.5,6\n"), clean_table + "[csv-skipped]");
  EXPECT_EQ(cleaned("\"\",\"u'\",\"v, w\"\n1,7,8\n"), "7.0,8.0\n[csv-skipped][csv-skipped]");
  EXPECT_EQ(cleaned("\"\",\"V1\"\n\"1\",7\n\"2\",8\n"), "7.0\n8.0\n[csv-skipped][csv-skipped]");
}

TEST(Csv, TellsWhichWayItTookAnAmbiguousLine) {
  const Cases cases{
      {"1,2\n3,4\n", "1.0,2.0\n3.0,4.0\n"},
      {"1,5\n0,05\n", "1.5\n0.05\n"},
      {",05\n,35\n", "0.05\n0.35\n"},
      {"1, 5, 2, 5\n", "1.0,5.0,2.0,5.0\n"},
      {"1,234;2,345\n", "1.234,2.345\n"},
      {"1.234;2.345\n", "1.234,2.345\n"},
      {"20;1.234;0.5\n", "20.0,1.234,0.5\n"},
      {"20\t1.234\n", "20.0,1.234\n[csv-ambiguous]"},
      {"0,123456\n", "0.0,123456.0\n[csv-ambiguous]"},
      {"0,1,2,3\n.5,.5,.5,.5\n", "0.5,0.5,0.5,0.5\n[csv-ambiguous]"},
      {"0,1\n.5,.5\n", "0.0,1.0\n0.5,0.5\n[csv-ambiguous]"},
      {"a,b,c\n1,2,\n", "1.0,2.0\n[csv-skipped][csv-ambiguous]"},
  };
  for (const auto& [csv, table] : cases) EXPECT_EQ(cleaned(csv), table) << csv;
}

TEST(Csv, NeverDropsADamagedRow) {
  const Cases cases{
      {"1,x,3\n4,5,6\n", "1:3: error[csv-not-a-number]"},
      {"x,2,3\n4,5,6\n", "1:1: error[csv-not-a-number]"},
      {"NA,NA\n4,5\n", "1:1: error[csv-not-a-number]"},
      {"1,2\n#N/A,5\n", "2:1: error[csv-not-a-number]"},
      {"1 2\n#N/A 5\n", "2:1: error[csv-not-a-number]"},
      {"1,2\nnext\n3,4\n", "2:1: error[csv-not-a-number]"},
      {"1,2\nTotal,5\n", "2:1: error[csv-not-a-number]"},
      {"1,2\n3e", "2:1: error[csv-not-a-number]"},
      {"1.2.3\n4\n", "1:1: error[csv-not-a-number]"},
      {"about 3\n4\n", "error[csv-not-a-number]"},
      {"1.5\n\"\"\n2.5\n", "2:1: error[csv-not-a-number]"},
      {"1\t\t3\n4\t5\t6\n", "1:3: error[csv-not-a-number]: this cell is empty"},
      {"1,2,3\n4,5\n", "2:1: error[csv-ragged]"},
      {"\"1,234\",5\n", "1:2: error[csv-ambiguous]"},
      {"1.234;0,5\n", "1:1: error[csv-ambiguous]"},
      {"20;4.000\n", "1:4: error[csv-ambiguous]"},
      {"Field 1\n1 2\n", "start it with `#`"},
      {"0,5,1,05\n", "1:5: error[csv-ambiguous]"},
      {"1,5, 2,5\n", "1:1: error[csv-ambiguous]"},
      {"# nothing\n", "error[csv-empty]"},
  };
  for (const auto& [csv, part] : cases) EXPECT_REFUSED(cleaned(csv), part) << csv;
}

TEST(Csv, RefusesASpreadsheetsErrorInAnyLanguageAndPlace) {
  for (const std::string cell :
       {"#DIV/0!", "#N/A", "#NV", "#WERT!", "#ЗНАЧ!", "#Н/Д", "#¡VALOR!", "#¿NOMBRE?", "#NOM ?",
        "#値!", "#YOK", "Err:502", "Fehler:511", "#####"}) {
    // Each `@` is the cell, and the first is on the line that the key gives.
    for (auto [line, csv] : Cases{{"1", "@;2\n3;4\n"},
                                  {"1", "@,@\n3,4\n"},
                                  {"2", "1;2\n@;4\n5;6\n"},
                                  {"2", "1, 2\n3, @\n"},
                                  {"2", "1\t2\n@\t@\n"},
                                  {"2", "1 2\n@ 4\n"},
                                  {"1", "1 @\n3 @\n"},
                                  {"1", "@\n2\n"},
                                  {"2", "1\n@\n3\n"},
                                  {"2", "1\n@\n"},
                                  {"2", "x\n@\n2\n"}}) {
      while (csv.find('@') != std::string::npos) csv.replace(csv.find('@'), 1, cell);
      EXPECT_REFUSED(cleaned(csv), "a.csv:" + line + ":") << csv;
    }
  }
}

TEST(Csv, TellsCommentsFromErrors) {
  for (const std::string comment :
       {"# x,y", "#x,y", "#X,Y", "#name,value", "#7,8", "#TODO", "#NX 12", "#Привет!",
        "#NOTE! in kelvin", "### u0 ###", "##########", "# DIV/0!", "### 2x2", "### 3 rows",
        "### 2024-01-01", "#SIZE=2,2", "#DT=1/2", "#KG/M3"})
    EXPECT_EQ(cleaned(comment + "\n1,2\n" + comment + "\n3,4\n"), "1.0,2.0\n3.0,4.0\n") << comment;
  for (const std::string banner :
       {"#####\n# u0\n#####\n", "# u0\n#####\n", "#####\n# u0\n", "#####\n\n# u0\n#########\n"})
    EXPECT_EQ(cleaned(banner + "1\n" + banner + "2\n"), "1.0\n2.0\n") << banner;
}

TEST(Npy, TakesAnyByteButZeroForTrue) {
  EXPECT_EQ(npy_as_csv(npy("'|b1'", "(3,)", "\xff\0\2"s)), "1\n0\n1\n");
}

TEST(Npy, RefusesALongDoubleThatNoF64Holds) {
  const auto holding = [](const std::string& descr, std::vector<long double> parts) {
    return npy(descr, "(1,)", {reinterpret_cast<const char*>(parts.data()), 16 * parts.size()});
  };
  EXPECT_REFUSED(npy_as_csv(holding("'<f16'", {1e4000L})), "1e+4000, which is too large");
  EXPECT_REFUSED(npy_as_csv(holding("'<c32'", {-1e4000L, 0})), "too large");
  EXPECT_REFUSED(npy_as_csv(holding("'<c32'", {1, 1e-4000L})), "too small");
  EXPECT_EQ(npy_as_csv(holding("'<f16'", {HUGE_VALL})), "inf\n");
}

TEST(Csv, KeepsEveryBitOfAFloat) {
  std::mt19937 random(1);
  std::vector<float> values{7.038531e-26F, -0.0F, 1e-45F, -INFINITY};
  while (values.size() < 4000) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    if (!std::isnan(value)) values.push_back(value);
  }
  const Array array = Array::of(values, {1000, 4});
  std::vector<Diagnostic> said;
  EXPECT_TRUE(convert(parse_csv("a.csv", format_csv(array)), f32, "a", said) == array);
  EXPECT_TRUE(said.empty());
}

TEST(Npy, ReadsEveryVersionOrderAndKind) {
  const Cases cases{
      {npy("'>i2'", "(2,)", "\xff\xfe\x01\x00"s), "-2\n256\n"},
      {npy("'|u1'", "(2L, 3L)", "\1\2\3\4\5\6", "True", 2), "1,3,5\n2,4,6\n"},
      {npy("'|i1'", "(2, 2, 2)", "\1\2\3\4\5\6\7\10", "True", 3), "1,5\n3,7\n2,6\n4,8\n"},
      {npy("'|b1'", "()", "\1"), "1\n"},
      {npy("'<f2'", "(3,)", "\x00\xbe\x00\x7c\x01\x00"s), "-1.5\ninf\n5.9604645e-08\n"},
      {npy("'>c8'", "(1,)", "\x3f\xc0\0\0\0\0\0\0"s), "1.5\n"},
      {npy("'<f8'", "(0, 3)", ""), ""},
  };
  for (const auto& [bytes, table] : cases) EXPECT_EQ(npy_as_csv(bytes), table);
}

/// One element of NumPy's type `name`, little-endian.
std::string npy_element(const std::string& name, int value) {
  const auto bytes_of = [](auto number) {
    return std::string(reinterpret_cast<const char*>(&number), sizeof number);
  };
  const int size = std::stoi(name.substr(1));
  if (name[0] == 'c') {
    const std::string part = "f" + std::to_string(size / 2);
    return npy_element(part, value) + npy_element(part, 0);
  }
  if (name == "f2") return value == 0 ? "\0\0"s : "\0\x3c"s;
  if (name == "f4") return bytes_of(static_cast<float>(value));
  if (name == "f8") return bytes_of(static_cast<double>(value));
  if (name == "f16") return bytes_of(static_cast<long double>(value));
  return bytes_of(std::int64_t{value}).substr(0, size);
}

TEST(Npy, ReadsEachTypeInEachVersionAndOrder) {
  const ScratchFolder folder;
  const std::vector<double> by_rows{1, 1, 0, 0, 1, 0};
  const std::vector<double> by_columns{1, 0, 1, 1, 0, 0};
  for (const std::string type : {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4",
                                 "f8", "f16", "c8", "c16", "c32"}) {
    for (int form = 0; form < 12; ++form) {
      const bool big_endian = form % 2 == 1;
      const bool fortran = form / 2 % 2 == 1;
      std::string data;
      for (const double value : fortran ? by_columns : by_rows) data += npy_element(type, value);
      const int part = std::stoi(type.substr(1)) / (type[0] == 'c' ? 2 : 1);
      for (auto at = data.begin(); big_endian && at != data.end(); at += part)
        std::reverse(at, at + part);
      const std::string bytes = npy((big_endian ? "'>" : "'<") + type + "'", "(2, 3)", data,
                                    fortran ? "True" : "False", 1 + form / 4);
      const Array array = read_array(folder.write("été 1.npy", bytes));
      std::vector<Diagnostic> said;
      EXPECT_TRUE(convert(array, f64, "a", said) == Array::of(by_rows, {2, 3}))
          << type << ' ' << form;
    }
  }
}

TEST(Npy, WritesWhatNumPyWrites) {
  EXPECT_EQ(format_npy(Array::of<std::int16_t>({1, 2}, {2})),
            "\x93NUMPY\1\0\x76\0{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }"s +
                std::string(60, ' ') + "\n\1\0\2\0"s);
}

TEST(Npy, NamesWhatIsWrong) {
  const Cases cases{
      {"1,2,3", "error[npy-header]"},
      {npy("'|u1'", "(1,)", "a", "False", 4), "its version is 4"},
      {npy("'|u1'", "(-1,)", "a"), "its header is damaged"},
      {npy("[('a', '<f4')]", "(1,)", "abcd"), "it holds records"},
      {npy("'|O'", "(1,)", "a"), "error[npy-type]"},
      {npy("'<c8'", "(1,)", "\0\0\0\0abcd"s), "imaginary parts"},
      {npy("'<f4'", "(2,)", "abcd"), "error[npy-size]"},
      {npy("'|u1'", "(1,)", "ab"), "something follows"},
      {npy("'|u1'", "(4294967296, 4294967296)", ""), "cut short"},
  };
  for (const auto& [bytes, part] : cases) EXPECT_REFUSED(npy_as_csv(bytes), part);
  const std::string whole = format_npy(doubles({1}));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_REFUSED(npy_as_csv(whole.substr(0, size)), "error[npy-");
  }
}

TEST(Npy, LimitsTheDimensions) {
  Array array = Array::of<float>({1}, Shape(max_array_dimensions, 1));
  EXPECT_TRUE(parse_npy("a.npy", format_npy(array)) == array);
  array.shape.push_back(1);
  EXPECT_REFUSED(parse_npy("a.npy", format_npy(array)), "more than 32 dimensions");
}

TEST(ArrayFile, TakesItsFormatFromItsName) {
  const ScratchFolder folder;
  const Array array = Array::of<float>({1.5, 2}, {1, 2});
  for (const char* name : {"a.npy", "a.CSV", "a.bin"}) write_array(folder / name, array);
  EXPECT_TRUE(read_array(folder / "a.npy") == array);
  EXPECT_EQ(read_array(folder / "a.CSV").values<double>(), (std::vector{1.5, 2.0}));
  EXPECT_EQ(read_array(folder / "a.bin", f32).bytes, array.bytes);
  EXPECT_TRUE(parse_array("a.bin", format_npy(array), u32) == array);
  EXPECT_REFUSED(parse_array("a.bin", "abc", u16), "error[raw-size]");
  EXPECT_REFUSED(parse_array("a.npz", "PK\3\4", u32), "error[array-archive]");
}

TEST(ArrayFile, ThatIsReadAsRawButLooksLikeTextDrawsAWarning) {
  std::vector<Diagnostic> said;
  parse_array("a.dat", Array::of<std::int32_t>({49, 10}, {2}).bytes, i32, &said);
  EXPECT_TRUE(said.empty());
  EXPECT_EQ(parse_array("a.dat", "1,2\n3,4\n", f32, &said).size(), 2U);
  ASSERT_EQ(said.size(), 1U);
  EXPECT_EQ(said[0].code, "raw-text");
}

TEST(ArrayFile, IsRefusedUnreadPastTheSizeLimit) {
  const ScratchFolder folder;
  std::filesystem::resize_file(folder.write("a.npy", ""), max_array_bytes + 1);
  std::filesystem::resize_file(folder.write("a.csv", ""), max_csv_bytes + 1);
  EXPECT_REFUSED(read_array(folder / "a.npy"), "limit of 4096 MiB");
  EXPECT_REFUSED(read_array(folder / "a.csv"), "limit of 1024 MiB");
  std::filesystem::rename(folder / "a.npy", folder / "a.bin");
  EXPECT_REFUSED(read_array(folder / "a.bin", f32), "limit of 4096 MiB");
}

/// A file of `size` bytes that takes no room on disk: `start`, then zeros, then a 7.
std::filesystem::path sparse_file(const ScratchFolder& folder, std::string_view name,
                                  std::string_view start, std::size_t size) {
  std::filesystem::resize_file(folder.write(name, start), size - 1);
  std::ofstream(folder / name, std::ios::app) << '\7';
  return folder / name;
}

using LargestFile = FullTest;

TEST_F(LargestFile, OfBytesIsReadToItsEnd) {
  if (usable_memory() < 3 * max_array_bytes) GTEST_SKIP() << "needs 12 GiB of memory";
  const ScratchFolder folder;
  constexpr std::size_t header_size = 128;
  const std::string header = format_npy({.type = u8, .shape = {max_array_bytes - header_size}});
  for (const auto& [name, start] : Cases{{"a.bin", ""}, {"a.npy", header}}) {
    const Array array = read_array(sparse_file(folder, name, start, max_array_bytes), u8);
    ASSERT_EQ(array.shape, Shape{max_array_bytes - start.size()});
    EXPECT_EQ(array.at(array.size() - 1), 7);
  }
}

TEST_F(LargestFile, OfTextIsReadToItsEnd) {
  const ScratchFolder folder;
  // Zeros are no text, so a comment takes the place of a sparse file's hole.
  const std::string filler(1 << 20, '#');
  std::ofstream file(folder.write("a.csv", "1,2\n"), std::ios::app);
  for (std::size_t size = 0; size < max_csv_bytes; size += filler.size()) file << filler;
  file.close();
  std::filesystem::resize_file(folder / "a.csv", max_csv_bytes - 4);
  std::ofstream(folder / "a.csv", std::ios::app) << "\n3,4";
  EXPECT_EQ(format_csv(read_array(folder / "a.csv")), "1.0,2.0\n3.0,4.0\n");
}

}  // namespace
}  // namespace weft
