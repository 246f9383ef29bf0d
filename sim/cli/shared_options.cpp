#include "cli/shared_options.hpp"

#include <limits>

#include "api/state.hpp"

namespace weft::cli {
namespace {

constexpr int most_shakes = 1'000'000;

}  // namespace

Options join(std::initializer_list<Options> groups) {
  Options all;
  for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

Options compile_options() {
  return {
      {"-I", "DIR", "Look here too for kernels and included files", true},
      {.name = "--machine",
       .value = "wse3|wse2|FILE",
       .help = "The machine's profile (wse3)",
       .input = true},
      {"--tune", "KEY=VALUE", "Change one number of the profile", true},
  };
}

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

int read_threads(const Arguments& arguments) {
  return static_cast<int>(arguments.integer("--threads", 0, max_run_threads).value_or(0));
}

Options run_options() {
  return {
      threads_option,
      {"--max-cycles", "N", "Stop after this many cycles"},
      {"--strict", "", "Make a fault of wavelets that are left over or lost"},
      {"--shake", "N", "Rerun N times with seeded delays and shallow queues; report any change"},
  };
}

void read_run_options(const Arguments& arguments, Console& console, study::Settings& settings) {
  RunOptions& run = settings.run;
  run.threads = read_threads(arguments);
  if (const auto limit = arguments.integer("--max-cycles", 0, std::numeric_limits<Cycle>::max())) {
    run.max_cycles = limit;
  }
  run.strict = run.strict || arguments.has("--strict");
  run.stop = console.stop_request();
  run.progress = [&console](Cycle cycle) { console.show_cycle(cycle); };
  settings.shakes = static_cast<int>(arguments.integer("--shake", 0, most_shakes).value_or(0));
}

Options program_options() {
  return join({{{.name = "PROGRAM",
                 .help = "A .paint layout, a .toml experiment, or a bundled example's name",
                 .input = true},
                {"parameters", "NAME=VALUE", "The layout's parameters", true}},
               compile_options()});
}

study::Experiment read_program(const Arguments& arguments) {
  const std::string program = arguments.text("PROGRAM").value_or("");
  std::error_code problem;
  if (program.find('=') != std::string::npos && program.find('/') == std::string::npos &&
      !std::filesystem::exists(program, problem)) {
    fail_value("PROGRAM", program, "the program before its parameters");
  }
  study::Experiment experiment = study::open_experiment(program);
  CompileOptions& options = experiment.settings.compile;
  for (const auto& [name, value] : arguments.pairs("parameters", "NAME=VALUE")) {
    options.parameters[name] = value;
  }
  read_compile_options(arguments, options);
  return experiment;
}

ExitCode exit_code_of(const study::RunSummary& run) {
  switch (run.status) {
    case Status::finished: return run.differs ? ExitCode::differs : ExitCode::finished;
    case Status::deadlock: return ExitCode::deadlock;
    case Status::fault: return ExitCode::fault;
    case Status::cycle_limit: return ExitCode::cycle_limit;
    case Status::interrupted: break;
  }
  return ExitCode::interrupted;
}

}  // namespace weft::cli
