#include "commands/shared/options.hpp"

#include <limits>

#include "api/internal.hpp"

namespace weft::commands {
namespace {

constexpr int most_shakes = 1'000'000;

void read_compile_options(const Arguments& arguments, CompileOptions& options) {
  const std::vector<std::string> folders = arguments.all("-I");
  for (const std::string& folder : folders) {
    std::error_code problem;
    if (!std::filesystem::is_directory(folder, problem)) fail_value("-I", folder, "a folder");
  }
  options.folders.insert(options.folders.begin(), folders.begin(), folders.end());
  options.machine = arguments.text("--machine").value_or(options.machine);
  for (const std::string& tuning : arguments.all("--tune")) options.tunings.push_back(tuning);
}

}  // namespace

Option tune_option() { return pairs({"--tune", "KEY=VALUE", "Change one number of the profile"}); }

Options compile_options() {
  return {repeated({"-I", "DIR", "Look here too for kernels and included files"}),
          {"--machine", "NAME|FILE",
           "The machine's profile: wse3 (the default), wse3-carbide or wse2", FileUse::input},
          tune_option()};
}

int read_threads(const Arguments& arguments) {
  return static_cast<int>(arguments.integer("--threads", 0, max_run_threads).value_or(0));
}

Option every_cycle_option() {
  return flag("--every-cycle", "Step every cycle, even where the run repeats");
}

Options run_options() {
  return {
      threads_option,
      {"--max-cycles", "N", "Stop after this many cycles"},
      every_cycle_option(),
      flag("--counts", "Show the flops, memory accesses, wavelets and energy of each phase"),
      flag("--strict", "Make a fault of wavelets that are left over or lost"),
      {"--shake", "N", "Rerun N times with seeded delays and shallow queues; report any change"},
  };
}

void read_settings(const Arguments& arguments, const Context& context, Settings& settings) {
  settings.context = context;
  read_compile_options(arguments, settings.compile);
  RunOptions& run = settings.run;
  run.threads = context.ranks->threads(read_threads(arguments));
  if (const auto limit = arguments.integer("--max-cycles", 0, std::numeric_limits<Cycle>::max())) {
    run.max_cycles = limit;
  }
  run.every_cycle = arguments.is_on("--every-cycle");
  settings.shows_counts = arguments.is_on("--counts");
  run.strict = arguments.is_on("--strict") || run.strict;
  settings.shakes = static_cast<int>(arguments.integer("--shake", 0, most_shakes).value_or(0));
}

ExitCode exit_code_of(Status status, bool differs) {
  switch (status) {
    case Status::finished: return differs ? ExitCode::differs : ExitCode::finished;
    case Status::deadlock: return ExitCode::deadlock;
    case Status::fault: return ExitCode::fault;
    case Status::cycle_limit: return ExitCode::cycle_limit;
    case Status::interrupted: break;
  }
  return ExitCode::interrupted;
}

}  // namespace weft::commands
