// The options that several commands have, each group with the function that reads it.
#pragma once

#include <initializer_list>

#include "cli/command.hpp"
#include "study/experiment.hpp"

namespace weft::cli {

Options join(std::initializer_list<Options> groups);

/// -I, --machine and --tune.
Options compile_options();
void read_compile_options(const Arguments& arguments, CompileOptions& options);

inline constexpr Option threads_option{"--threads", "N",
                                       "Host threads; they change no result (one for each core)"};
int read_threads(const Arguments& arguments);

/// --threads, --max-cycles, --strict and --shake. Also connects progress and Ctrl-C.
Options run_options();
void read_run_options(const Arguments& arguments, Console& console, study::Settings& settings);

/// PROGRAM and NAME=VALUE, with the compile options. What is typed overrides an experiment file.
Options program_options();
study::Experiment read_program(const Arguments& arguments);

ExitCode exit_code_of(const study::RunSummary& run);

}  // namespace weft::cli
