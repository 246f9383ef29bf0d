// Runs each tiny CSL program in programs/, on both machines, and holds it to what its comments say:
//
//   // arch: wse3                 only on this machine
//   // params: N:4,M:2            as --params
//   // expect: total = 1 2 3      an `export var`, over the PEs that have it, row by row
//   // expect-error: CODE WORDS   from compiling or running. With code before it, on that very line
//   // expect-warning: CODE WORDS
//   // expect-print: TEXT         within what the layout and the kernels print
//
// A program without a `layout` block runs on one PE. If it has a `fn main`, that is called once,
// and must return. Files whose names start with `_` are only imported.
#include <gmock/gmock.h>

#include <filesystem>
#include <regex>
#include <sstream>

#include "analysis/explain.hpp"
#include "fabric/core/frame.hpp"
#include "languages/csl/csl.hpp"
#include "machine/profile.hpp"
#include "support/plain_stepper.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

const fs::path folder = "tests/languages/csl/programs";

struct Claim {
  std::string kind;
  std::string text;
  int line = 0;  ///< 0 if the comment stands alone.
};

std::vector<Claim> claims_of(const std::string& text) {
  std::vector<Claim> claims;
  std::istringstream lines(text);
  int number = 0;
  for (std::string line; ++number, std::getline(lines, line);) {
    static const std::regex claim(R"(// (arch|params|expect[-\w]*): (.*))");
    if (std::smatch found;
        line.find("// ") != std::string::npos && regex_search(line, found, claim))
      claims.push_back({found[1], found[2], line.starts_with("//") ? 0 : number});
  }
  return claims;
}

std::string completed(std::string text, std::vector<Claim>& claims) {
  if (("\n" + text).find("\nlayout {") == std::string::npos)
    text += "\nlayout { @set_rectangle(1, 1); @set_tile_code(0, 0); }";
  if (text.find("fn main()") == std::string::npos) return text;
  if (text.find("expect-error") == std::string::npos) claims.push_back({"expect", "returned = 1"});
  return text + R"(
    export var returned: u16;
    task call_main() void { main(); returned += 1; }
    comptime { @bind_local_task(call_main, @get_local_task_id(20)); @activate(call_main); })";
}

std::vector<double> values_of(const std::string& name, const Image& image,
                              const engine::Outcome& outcome) {
  std::vector<double> values;
  for_each_coord(image.kind_of, [&](Coord pe) {
    for (const Symbol& symbol : image.kernel_at(pe)->symbols) {
      if (symbol.name != name) continue;
      const int size =
          symbol.shape.empty() ? symbol.element_words : symbol.shape[0] * symbol.strides[0];
      const std::vector<Word> words = outcome.memories->read({{{pe, symbol.address, size}}});
      for (int i = 0; i < size; i += symbol.element_words)
        values.push_back(as_number(*symbol.type, fabric::load(&words[i], *symbol.type)));
    }
  });
  return values;
}

void check_values(const Claim& claim, const Image& image, const engine::Outcome& outcome) {
  std::istringstream words(claim.text);
  std::string name;
  std::string equals;
  words >> name >> equals;
  const std::vector<double> wanted{std::istream_iterator<double>(words), {}};
  ASSERT_FALSE(wanted.empty());
  std::vector<double> found = values_of(name, image, outcome);
  if (wanted.size() == 1) found.erase(std::unique(found.begin(), found.end()), found.end());
  EXPECT_EQ(found, wanted) << name;
}

/// Each diagnostic must be claimed, and each claim met.
void check_diagnostics(const std::vector<Claim>& claims, std::vector<Diagnostic> said) {
  std::erase_if(said, [](const Diagnostic& one) { return one.severity == Severity::note; });
  std::vector<Diagnostic> unclaimed = said;
  for (const Claim& claim : claims) {
    if (claim.kind != "expect-error" && claim.kind != "expect-warning") continue;
    const std::size_t blank = std::min(claim.text.find(' '), claim.text.size());
    const std::string words = claim.text.substr(std::min(blank + 1, claim.text.size()));
    const auto meets = [&](const Diagnostic& one) {
      std::string text = one.message;
      for (const Note& note : one.notes) text += "\n" + note.message;
      return claim.kind.ends_with(to_string(one.severity)) &&
             one.code == claim.text.substr(0, blank) && text.find(words) != std::string::npos &&
             (claim.line == 0 || claim.line == one.span.line());
    };
    std::erase_if(unclaimed, meets);
    EXPECT_TRUE(std::ranges::any_of(said, meets))
        << claim.kind << ": " << claim.text << (said.empty() ? "" : "\n" + render(said.front()));
  }
  for (const Diagnostic& one : unclaimed) ADD_FAILURE() << render(one);
}

csl::Options options_of(const std::vector<Claim>& claims) {
  csl::Options options;
  for (const Claim& claim : claims) {
    std::istringstream pairs(claim.kind == "params" ? claim.text : "");
    for (std::string name; std::getline(pairs, name, ':');)
      std::getline(pairs, options.params[name], ',');
  }
  return options;
}

void check_on(const std::string& arch, const Source& source, const std::vector<Claim>& claims) {
  SCOPED_TRACE(arch);
  Image image;
  try {
    image = csl::compile(source, options_of(claims), {}, load_machine(arch));
  } catch (const Error& problem) {
    return check_diagnostics(claims, problem.diagnostics());
  }
  const engine::Outcome outcome = engine::run(image, {}, {.threads = 1, .max_cycles = 1'000'000});
  std::vector<Diagnostic> said = analysis::explain(image, {}, outcome);
  said.insert(said.end(), image.diagnostics.begin(), image.diagnostics.end());
  check_diagnostics(claims, said);
  EXPECT_EQ(test::differences_from_plain(image), "");

  std::string printed;
  for (const std::string& line : image.layout_prints) printed += line + "\n";
  for (const Print& print : outcome.prints) printed += print.text;
  for (const Claim& claim : claims) {
    if (claim.kind == "expect") check_values(claim, image, outcome);
    if (claim.kind != "expect-print") continue;
    EXPECT_THAT(printed, testing::HasSubstr(claim.text));
  }
}

class Programs : public testing::TestWithParam<std::string> {};

TEST_P(Programs, DoWhatTheySay) {
  const Source file = read_source(folder / GetParam());
  std::vector<Claim> claims = claims_of(file->text);
  const Source source = make_source(file->name, completed(file->text, claims));
  const auto arch = std::ranges::find(claims, "arch", &Claim::kind);
  ASSERT_TRUE(
      std::ranges::any_of(claims, [](const Claim& one) { return one.kind.starts_with("expect"); }));
  for (const std::string machine : {"wse2", "wse3"}) {
    if (arch == claims.end() || arch->text == machine) check_on(machine, source, claims);
  }
}

std::vector<std::string> all_programs() {
  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path& path = entry.path();
    if (path.extension() == ".csl" && !path.filename().string().starts_with('_'))
      names.push_back(path.lexically_relative(folder));
  }
  std::ranges::sort(names);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Csl, Programs, testing::ValuesIn(all_programs()), [](const auto& test) {
  return std::regex_replace(fs::path(test.param).replace_extension().string(), std::regex(R"(\W)"),
                            "_");
});

}  // namespace
}  // namespace weft
