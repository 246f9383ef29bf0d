// Layouts and kernels, read from disk as people save them.
#include "base/saved_forms.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/support.hpp"
#include "languages/paint/paint.hpp"
#include "languages/tungsten/listing.hpp"
#include "machine/profile.hpp"

namespace weft::paint {
namespace {

const std::string layout = R"((* A row, with a note in the café's own words. *)
include "côté.paint"
let row = rect(0 0 W - 1 1)
row : paint(link [L|L>CR|R ; C>R*|R ; pop=adv ring])
row : code("pièce" [link:link N:3])
row : name('row)
)";

const std::string included = "param W = 4\nlet link = color(7)\n";

const std::string kernel = R"(// Adds what it receives.
xp param N;
sp socket link;
sp part[N];
main {
  ∀k in [0, N) part[k] += link[] * -0.5;
  print("total", part[0]);
}  // The end.
)";

/// All that the three files come to, with the lines that it comes from.
std::string linked(const std::string& main, const std::string& other, const std::string& code) {
  const ScratchFolder folder;
  folder.write("côté.paint", other);
  folder.write("pièce.w", code);
  const Image image = link(read_source(folder.write("my row.paint", main)), {}, load_machine(), {});
  std::string text = image.regions.at(0).name + image.color_names.at(7);
  for (const std::uint32_t kind : image.kind_of.cells) {
    const Route& route = image.kinds[kind].routes.at(0);
    text += fmt::format("\n{}: {}", route.span.line(), to_string(route));
  }
  for (const tungsten::ListedLine& line : tungsten::list_kernel(image.kernels.at(0))) {
    for (const tungsten::ListedInstruction& instruction : line.instructions)
      text += fmt::format("\n{}: {}", line.line, instruction.text);
  }
  return text;
}

TEST(SavedLayout, LinksAsTheCleanOne) {
  const std::string clean = linked(layout, included, kernel);
  EXPECT_THAT(clean, testing::StartsWith("rowlink\n4: [>CR ; C>R* ; pop=adv ring]\n"));
  for (const auto& [form, bytes] : saved_forms(layout))
    EXPECT_EQ(linked(bytes, saved_forms(included).at(form), kernel), clean) << form;
}

TEST(SavedKernel, CompilesAsTheCleanOne) {
  const std::string clean = linked(layout, included, kernel);
  EXPECT_THAT(clean, testing::HasSubstr("\n7: print"));
  for (const auto& [form, bytes] : saved_forms(kernel))
    EXPECT_EQ(linked(layout, included, bytes), clean) << form;
}

TEST(SavedSource, InLatin1IsReadAsTheCleanOne) {
  const std::string clean = linked(layout, included, kernel);
  EXPECT_EQ(linked(layout, included, "/* caf\xe9 */ " + kernel), clean);
}

}  // namespace
}  // namespace weft::paint
