#include <fmt/core.h>

#include <limits>

#include "viewer/serve/server.hpp"

namespace weft::serve {
namespace {

using namespace commands;

constexpr int default_port = 8417;
constexpr int default_seconds = 60;
constexpr int most_seconds = 86'400;

Answer answer(const Arguments& arguments, const Context& context) {
  if (arguments.all("PROGRAM").size() > 1) fail(Code{"bad-option"}, {}, "give at most one PROGRAM");
  const auto port = arguments.integer("--port", 0, std::numeric_limits<std::uint16_t>::max());
  const auto seconds = arguments.integer("--max-seconds", 1, most_seconds);
  const auto announce = [&](std::uint16_t taken) {
    context.announce(fmt::format("Open http://127.0.0.1:{}/ in a browser. Ctrl-C stops.", taken));
  };
  serve(Playground(arguments.text("PROGRAM"), context),
        {.port = static_cast<std::uint16_t>(port.value_or(default_port)),
         .run_time = std::chrono::seconds(seconds.value_or(default_seconds)),
         .stop = context.stop,
         .listening = announce});
  // The playground reads its files for itself, so the ledger does not know them all.
  return {.report = {.json = json_heading("finished")}, .refused = true};
}

}  // namespace

Command serve_command() {
  return {.name = "serve",
          .summary = "Edit, run and replay programs in a browser",
          .example = "weft serve poisson/tutorial",
          .options = {repeated({"PROGRAM", "", "The layout, experiment or bundled example to open",
                                FileUse::input}),
                      {"--port", "N", "The port, on this computer alone; 0 takes any (8417)"},
                      {"--max-seconds", "N", "Stop a run after this long (60)"}},
          .run = answer};
}

}  // namespace weft::serve
