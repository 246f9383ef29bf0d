// Runs the tiny programs in this folder, which carry their own expectations in comments.
//
// A `.paint` runs as it is. A `.w` runs alone on one PE, with each socket looped back to its core,
// unless it lies beside a `.paint` of its name or under a folder named `parts`. A program checks
// its results with `assert`, and must finish with no warning unless it says otherwise:
//
//   expect-error: CODE, expect-warning: CODE, expect-note: CODE    on the line pointed at
//   expect-status: deadlock|fault|cycle-limit      expect-print: TEXT
//   expect-phase: NAME CYCLES      params: N=3 X=0.5      machine: wse2      lenient: yes
//   expect-words: TEXT             somewhere in what the diagnostics say
//   tune: KEY=VALUE KEY=VALUE
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <set>
#include <sstream>

#include "analysis/explain.hpp"
#include "base/text/strings.hpp"
#include "languages/paint/paint.hpp"
#include "languages/tungsten/compiler.hpp"
#include "machine/profile.hpp"
#include "support/plain_stepper.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr Cycle max_cycles = 200'000;

struct Remark {
  std::string value;
  std::string file;
  int line = 0;
};

/// The comments of a program's files.
class Remarks {
 public:
  void read(const Source& source) {
    if (source && names_.insert(fs::path(source->name).filename()).second)
      sources_.push_back(source);
  }

  std::vector<Remark> all(const std::string& key) const {
    std::vector<Remark> found;
    for (const Source& source : sources_) {
      std::istringstream lines(source->text);
      int number = 1;
      for (std::string line; std::getline(lines, line); ++number) {
        for (auto at = line.find(key + ':'); at != std::string::npos;
             at = line.find(key + ':', at + 1)) {
          std::string value = line.substr(at + key.size() + 1);
          for (const char* end : {"*)", "*/", "//", "expect-"})
            value.resize(std::min(value.size(), value.find(end)));
          found.push_back({std::string(trim(value)), fs::path(source->name).filename(), number});
        }
      }
    }
    return found;
  }

  std::string one(const std::string& key, const std::string& otherwise = "") const {
    const std::vector<Remark> found = all(key);
    return found.empty() ? otherwise : found.front().value;
  }

 private:
  std::set<std::string> names_;
  std::vector<Source> sources_;
};

std::vector<std::string> words_of(const Remarks& remarks, const std::string& key) {
  std::vector<std::string> found;
  for (const Remark& remark : remarks.all(key)) {
    std::istringstream words(remark.value);
    for (std::string word; words >> word;) found.push_back(word);
  }
  return found;
}

std::map<std::string, std::string> parameters_of(const Remarks& remarks) {
  std::map<std::string, std::string> parameters;
  for (const std::string& word : words_of(remarks, "params")) {
    parameters[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  }
  return parameters;
}

Source loopback_layout(const Source& kernel, const std::map<std::string, std::string>& parameters) {
  std::string text = "let pe = tile()\n";
  std::string bindings;
  const auto parsed = tungsten::parse_kernel(kernel, {});
  const tungsten::KernelInterface interface = tungsten::interface_of(*parsed);
  for (int i = 0; const auto& socket : interface.sockets) {
    text += fmt::format("let c{0} = color()  pe : paint(c{0} [C>C])\n", i);
    bindings += fmt::format("{}:c{} ", socket.name, i++);
  }
  for (const auto& [name, value] : parameters) bindings += fmt::format("{0}:{0} ", name);
  const fs::path path = kernel->name;
  text += fmt::format("pe : code(\"{}\" [{}])\n", path.stem().string(), bindings);
  return make_source(path.parent_path() / "loopback.paint", text);
}

std::string to_string(engine::Ending ending) {
  constexpr std::array names{"finished", "deadlock", "fault", "cycle-limit", "interrupted"};
  return names.at(static_cast<std::size_t>(ending));
}

void check_outcome(const Remarks& remarks, const Image& image, const engine::Outcome& outcome) {
  EXPECT_EQ(to_string(outcome.ending), remarks.one("expect-status", "finished"));
  std::vector<std::string> printed = image.layout_prints;
  for (const Print& print : outcome.prints) printed.push_back(print.text);
  for (const Remark& print : remarks.all("expect-print")) {
    EXPECT_THAT(printed, testing::Contains(print.value));
  }
  std::vector<std::string> timed;
  for (const PhaseTimes& phase : outcome.phases) {
    timed.push_back(fmt::format("{} {}", phase.name, phase.last.max));
  }
  for (const Remark& phase : remarks.all("expect-phase")) {
    EXPECT_THAT(timed, testing::Contains(phase.value));
  }
}

void check_diagnostics(const Remarks& remarks, const std::vector<Diagnostic>& diagnostics) {
  const auto matches = [](const Diagnostic& diagnostic, const Remark& remark) {
    if (diagnostic.code != remark.value) return false;
    if (!diagnostic.span) return true;
    const std::string file = fs::path(diagnostic.span.file->name).filename();
    return file == "loopback.paint" ||
           (file == remark.file && diagnostic.span.line() == remark.line);
  };
  std::string said;
  for (const Diagnostic& diagnostic : diagnostics) {
    said += diagnostic.message + '\n';
    for (const Note& note : diagnostic.notes) said += note.message + '\n';
  }
  for (const Remark& words : remarks.all("expect-words")) {
    EXPECT_THAT(said, testing::HasSubstr(words.value));
  }
  const bool ends_badly = !remarks.one("expect-status").empty();
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    const std::vector<Remark> expected = remarks.all(fmt::format("expect-{}", to_string(severity)));
    for (const Remark& remark : expected) {
      EXPECT_TRUE(std::ranges::any_of(diagnostics,
                                      [&](const Diagnostic& diagnostic) {
                                        return diagnostic.severity == severity &&
                                               matches(diagnostic, remark);
                                      }))
          << "no " << remark.value << " at " << remark.file << ':' << remark.line;
    }
    if (severity == Severity::note || (severity == Severity::error && ends_badly)) continue;
    for (const Diagnostic& diagnostic : diagnostics) {
      if (diagnostic.severity != severity) continue;
      EXPECT_TRUE(std::ranges::any_of(
          expected, [&](const Remark& remark) { return matches(diagnostic, remark); }))
          << "unexpected " << diagnostic.code;
    }
  }
}

std::vector<Diagnostic> link_and_run(const Source& source, Remarks& remarks) {
  const auto parameters = parameters_of(remarks);
  const bool alone = source->name.ends_with(".w");
  const Image image =
      paint::link(alone ? loopback_layout(source, parameters) : source, parameters,
                  load_machine(remarks.one("machine", "wse3"), words_of(remarks, "tune")), {},
                  remarks.one("lenient") == "yes");
  for (const Kernel& kernel : image.kernels) remarks.read(kernel.source);
  const engine::Outcome outcome = engine::run(image, {}, {.threads = 1, .max_cycles = max_cycles});
  check_outcome(remarks, image, outcome);
  EXPECT_EQ(test::differences_from_plain(image, {}, max_cycles), "");

  std::vector<Diagnostic> diagnostics = analysis::explain(image, {}, outcome);
  diagnostics.insert(diagnostics.end(), image.diagnostics.begin(), image.diagnostics.end());
  return diagnostics;
}

class Program : public testing::TestWithParam<std::string> {};

TEST_P(Program, DoesWhatItsCommentsSay) {
  const Source source = read_source(GetParam());
  Remarks remarks;
  remarks.read(source);
  const fs::path kernel = fs::path(GetParam()).replace_extension(".w");
  if (fs::exists(kernel)) remarks.read(read_source(kernel));

  std::vector<Diagnostic> diagnostics;
  try {
    diagnostics = link_and_run(source, remarks);
  } catch (const Error& error) {
    diagnostics = error.diagnostics();
    EXPECT_EQ(remarks.one("expect-status"), "") << "it did not get as far as a run";
  }
  for (const Diagnostic& diagnostic : diagnostics) remarks.read(diagnostic.span.file);
  check_diagnostics(remarks, diagnostics);
  if (!HasFailure()) return;
  for (const Diagnostic& diagnostic : diagnostics) std::cout << render(diagnostic);
}

std::set<std::string> find_programs() {
  std::set<std::string> programs;
  for (const auto& entry : fs::recursive_directory_iterator("tests/programs")) {
    const fs::path& path = entry.path();
    if (std::ranges::count(path, "parts") > 0) continue;
    const bool has_layout = fs::exists(fs::path(path).replace_extension(".paint"));
    if (path.extension() == (has_layout ? ".paint" : ".w")) programs.insert(path);
  }
  return programs;
}

std::string name_of(const testing::TestParamInfo<std::string>& program) {
  std::string name =
      fs::path(program.param).lexically_relative("tests/programs").replace_extension();
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(All, Program, testing::ValuesIn(find_programs()), name_of);

}  // namespace
}  // namespace weft
