#include "sources/sources.hpp"

#include <gmock/gmock.h>

#include "base/input.hpp"
#include "base/support.hpp"
#include "sources/toml_source.hpp"

namespace weft {
namespace {

toml::table toml_of(std::string_view text) { return parse_toml(make_source("a.toml", text)); }

TEST(Source, MayReachTheSizeLimitButNotPassIt) {
  std::string text(max_source_bytes, ' ');
  EXPECT_EQ(make_source("a.w", text)->text.size(), max_source_bytes);
  EXPECT_REFUSED(make_source("a.w", text + ' '), "error[file-too-large]");
}

TEST(Source, OnDiskHasTheSameLimit) {
  const ScratchFolder folder;
  const auto file = folder.write("a.w", std::string(max_source_bytes, ' '));
  EXPECT_EQ(read_source(file)->text.size(), max_source_bytes);
  std::filesystem::resize_file(file, max_source_bytes + 1);
  EXPECT_REFUSED(read_source(file), "larger than the limit of 16 MiB");
}

TEST(Source, OfAProgramIsAKernelOrALayout) {
  for (const char* name : {"a.w", "parts/a.b.paint"}) EXPECT_TRUE(is_program_source(name)) << name;
  for (const char* name : {"a.toml", "a.w.bak", "a.w/b", ".w", "paint"})
    EXPECT_FALSE(is_program_source(name)) << name;
}

TEST(Library, HoldsTheFilesOfTheCheckoutByteForByte) {
  const std::vector<std::string> paths = bundled_paths("");
  ASSERT_GE(paths.size(), 2U);
  for (const std::string& path : paths) {
    const std::string file =
        path.starts_with("machines/") ? "sim/machine/profiles" + path.substr(path.find('/')) : path;
    EXPECT_TRUE(bundled_bytes(path) == read_file(file, max_source_bytes)) << path;
  }
  EXPECT_EQ(bundled_source("machines/wse2.toml")->name, "weft:machines/wse2.toml");
  EXPECT_EQ(bundled_source("machines/wse1.toml"), nullptr);
}

TEST(Search, TriesStringsThenBesideThenFolders) {
  const ScratchFolder folder;
  const Span main{read_source(folder.write("app/main.paint", ""))};
  SourceSearch search{.folders = {folder / "lib"}};
  folder.write("lib/parts/a.w", "folder");
  EXPECT_EQ(search.find("parts/a.w", main)->text, "folder");
  folder.write("app/parts/a.w", "beside");
  EXPECT_EQ(search.find("parts/a.w", main)->text, "beside");
  search.strings["parts/a.w"] = "string";
  EXPECT_EQ(search.find("parts/a.w", main)->text, "string");
}

TEST(Search, FindsAStringBesideAString) {
  const SourceSearch search{.strings = {{"parts/a.w", ""}, {"parts/b.w", ""}, {"b.w", ""}}};
  EXPECT_EQ(search.find("b.w", {search.find("parts/a.w", {})})->name, "parts/b.w");
}

TEST(Search, FindsABundledFileBesideABundledOne) {
  const Span wse3{bundled_source("machines/wse3.toml")};
  EXPECT_EQ(SourceSearch{}.find("./wse2.toml", wse3)->name, "weft:machines/wse2.toml");
  EXPECT_EQ(SourceSearch{}.find("weft:machines/wse2.toml", {})->name, "weft:machines/wse2.toml");
}

TEST(Search, LetsAFolderReplaceTheKernelOfABundledLayout) {
  const ScratchFolder folder;
  folder.write("jacobi.w", "mine");
  const Span layout{make_source("weft:layouts/any.paint", "")};
  EXPECT_EQ(SourceSearch{.folders = {folder / ""}}.find("jacobi.w", layout)->text, "mine");
}

TEST(Search, GivesAFileOneNameHoweverItIsReached) {
  const ScratchFolder folder;
  const Span a{read_source(folder.write("app/a.w", ""))};
  std::filesystem::create_symlink("app/a.w", folder / "link.w");
  for (const char* path : {"a.w", "./a.w", "../app/a.w", "../link.w"}) {
    EXPECT_EQ(SourceSearch{}.find(path, a)->name, a.file->name);
  }
  EXPECT_EQ(read_source("./sim/../CMakeLists.txt")->name, "CMakeLists.txt");
}

TEST(Search, StaysOffTheDiskWhenConfined) {
  const ScratchFolder folder;
  const auto file = folder.write("a.w", "");
  const SourceSearch search{.folders = {folder / ""}, .read_disk = false};
  EXPECT_REFUSED(search.find("a.w", {read_source(file)}), "error[source-not-found]");
  EXPECT_REFUSED(search.find(file.string(), {}), "error[source-not-found]");
}

TEST(Search, SaysWhereItLookedAndWhatIsNear) {
  const ScratchFolder folder;
  const Span main{read_source(folder.write("smoother.w", ""))};
  EXPECT_REFUSED(SourceSearch{}.find("smother.w", main), "did you mean `smoother.w`?");
  EXPECT_REFUSED(SourceSearch{}.find("smother.w", main), "`weft:kernels`, `weft:layouts`");
}

TEST(Toml, TakesPastedPunctuationOutsideStringsOnly) {
  const auto table =
      toml_of("a\u00a0= “x” # it’s\nb = −1\nc = \"“\\\"’\"\nd = '''\n‘y’'''\ne = ‘z’");
  EXPECT_EQ(table["a"].value<std::string>(), "x");
  EXPECT_EQ(table["b"].value<int>(), -1);
  EXPECT_EQ(table["c"].value<std::string>(), "“\"’");
  EXPECT_EQ(table["d"].value<std::string>(), "‘y’");
  EXPECT_EQ(table["e"].value<std::string>(), "z");
}

TEST(Toml, PlacesNodesAndMistakes) {
  const Source source = make_source("a.toml", "\r\na = [“é”, 123]\r\n");
  EXPECT_EQ(span_of(source, parse_toml(source)["a"][1].node()->source()).text(), "123");
  EXPECT_REFUSED(toml_of("a = 1\nb = ?"), "a.toml:2:5: error[toml-syntax]");
}

TEST(Toml, LimitsThePartsOfAKey) {
  std::string key = "a";
  for (int parts = 1; parts < max_toml_key_parts; ++parts) key += ".a";
  EXPECT_EQ(toml_of(key + " = 1.5").at_path(key).value<double>(), 1.5);
  EXPECT_REFUSED(toml_of(key + ".a = 1"), "at most 32 parts");
}

}  // namespace
}  // namespace weft
