// No output of any command replaces any of its inputs. The pairs come from the commands' own tables
// of options, so a new option is tried too.
#include <algorithm>

#include "cli/harness.hpp"
#include "cli/parser.hpp"

namespace weft::cli {
namespace {

using namespace commands;
namespace fs = std::filesystem;

/// A command, or a sweep of one.
struct Subject {
  std::string name;
  Options options;
  std::string more;  ///< Gives a sweep something to plot, and a server any free port.

  bool has(std::string_view option) const {
    return std::ranges::count(options, option, &Option::name) > 0;
  }
};

std::vector<Subject> subjects() {
  std::vector<Subject> all;
  for (const Command& command : every_command()) {
    const std::string name(command.name);
    if (name != "sweep")
      all.push_back({name, command.all_options(), name == "serve" ? " --port 0" : ""});
    if (!command.sweepable) continue;
    Subject sweep{"sweep " + name, find_command(every_command(), "sweep").all_options(),
                  " --tune ramp.latency=2,3"};
    std::erase_if(sweep.options, [](const Option& option) { return option.is_operand(); });
    std::ranges::copy_if(command.options, std::back_inserter(sweep.options),
                         [](const Option& option) { return !is_written(option.file); });
    if (!sweep.has("--tune")) sweep.more = " --maxit 1,2";
    all.push_back(sweep);
  }
  return all;
}

std::string naming(const Option& option, const std::string& file) {
  if (option.is_operand()) return ' ' + file;
  return ' ' + std::string(option.name) + (option.takes == Takes::pair ? " n=" : " ") + file;
}

/// A line with every operand, on which `input` names the file.
std::string line_for(const Subject& subject, std::string_view input, const std::string& file) {
  std::string line = subject.name;
  for (const Option& option : subject.options) {
    if (option.name == input) {
      line += naming(option, file);
    } else if (option.is_operand() && !option.repeats) {
      line += option.name == "PROGRAM" ? " tutorial" : " reduce";
    }
  }
  return line + subject.more;
}

class FileClash : public InScratchFolder {
 protected:
  FileClash() {
    write("lab/e.toml",
          "format = 1\nlayout = 'p.paint'\nmachine = 'm.profile'\n"
          "inputs.n = 'n.json'\nexpect.n = 'wanted.csv'\n");
    write("lab/m.profile", "format = 1\nbase = 'wse3'\n");
    write("lab/p.paint", "include \"part.inc\"\n");
    write("lab/part.inc", "code(tile() 'k [])\n");
    write("lab/k.w", "import common; main {}");
    write("lab/common.w", "xp n;");
    write("lab/n.json", "AA");
    write("lab/wanted.csv", "16705\n");
    write("precious", "1\n");
  }

  /// Names the file for each output in turn, in three ways, on a good line and on two bad ones.
  void expect_kept(const Subject& subject, const std::string& line, const std::string& file,
                   FileUse use) {
    const std::string before = contents(file);
    fs::remove("link");
    fs::create_symlink(file, "link");
    const std::atomic<bool> stop = subject.name == "serve";
    for (const Option& output : subject.options) {
      if (!is_written(output.file) ||
          (use == FileUse::data_input && output.file == FileUse::data_output))
        continue;
      for (const std::string& spelling : {file, "lab/../" + file, std::string("link")}) {
        for (const std::string slip : {"", " --no-such-option", " --tune no.such=1"}) {
          const std::string whole = line + naming(output, spelling) + slip;
          const Reply reply = weft(whole, {.stop_request = &stop});
          ASSERT_EQ(contents(file), before) << whole;
          if (slip.empty() && !stop) {
            EXPECT_THAT(reply.err, says("error[file-clash]")) << whole;
          }
        }
      }
      ++pairs_;
    }
  }

  int pairs_ = 0;
};

TEST_F(FileClash, KeepsEveryInputOfEveryCommandFromEveryOutput) {
  ASSERT_EQ(weft("run lab/e.toml").code, 0);
  for (const Subject& subject : subjects()) {
    for (const Option& input : subject.options) {
      if (input.file == FileUse::none || is_written(input.file)) continue;
      expect_kept(subject, line_for(subject, input.name, "precious"), "precious", input.file);
    }
    if (!subject.has("PROGRAM")) continue;
    const std::string line = line_for(subject, "PROGRAM", "lab/e.toml");
    for (const char* source : {"lab/p.paint", "lab/m.profile", "lab/part.inc", "lab/common.w"})
      expect_kept(subject, line, source, FileUse::input);
    for (const char* data : {"lab/n.json", "lab/wanted.csv"})
      expect_kept(subject, line, data, FileUse::data_input);
  }
  EXPECT_GT(pairs_, 100);
}

TEST_F(FileClash, IsFoundThroughALinkToAFileThatIsYetToBeMade) {
  fs::create_symlink("new", "link");
  EXPECT_THAT(weft("solve --out new --json link").err, says("error[file-clash]"));
  EXPECT_FALSE(fs::exists("new"));
}

TEST_F(FileClash, LetsARefusalReplaceAnEarlierReport) {
  ASSERT_EQ(weft("run lab/e.toml --json report").code, 0);
  EXPECT_EQ(weft("run lab/e.toml --json report --no-such-option").code, 2);
  EXPECT_THAT(contents("report"), says("invalid"));
}

}  // namespace
}  // namespace weft::cli
