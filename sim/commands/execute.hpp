// What is done for every command, whoever calls it: its arguments are checked, its files are
// guarded, and what it has made is written.
#pragma once

#include <string>

#include "commands/command.hpp"

namespace weft::commands {

/// Where --json puts a report in place of the text.
inline constexpr std::string_view standard_output = "-";

/// Each throws the Error for a command line of the wrong form.
[[noreturn]] void fail_usage(const Command& command, std::string message);
[[noreturn]] void fail_unknown_option(const Command& command, const Options& options,
                                      const std::string& name);

/// Does all but write the JSON report. Bad input gives an answer too.
Answer execute(const Command& command, const Options& options, const Arguments& arguments,
               const Context& context);

/// The answer for input that could not be run.
Answer refusal(const Error& problem, const Context& context);

}  // namespace weft::commands
