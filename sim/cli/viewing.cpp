#include "cli/viewing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <sstream>

#include "api/state.hpp"
#include "base/strings.hpp"
#include "viewer/page.hpp"
#include "viewer/watch.hpp"

namespace weft::cli {
namespace {

/// "1,2", or "(1, 2)" as reports name a PE.
std::optional<Coord> read_centre(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("--focus");
  if (!text) return std::nullopt;
  std::string_view bare = trim(*text);
  if (bare.starts_with('(') && bare.ends_with(')')) bare = trim(bare.substr(1, bare.size() - 2));
  Coord centre;
  char comma = 0;
  std::istringstream stream{std::string(bare)};
  if (!(stream >> centre.x >> comma >> centre.y) || comma != ',' || !stream.eof()) {
    fail_value("--focus", *text, "a PE, as X,Y");
  }
  return centre;
}

/// Where a fault lies, or else the first PE with code.
Coord place_of_interest(const Result& result) {
  if (const std::optional<Fault>& fault = outcome_of(result).fault) return fault->pe;
  const Image& image = image_of(result);
  std::optional<Coord> first;
  for_each_coord(image.kind_of, [&](Coord pe) {
    if (!first && image.kernel_at(pe) != nullptr) first = pe;
  });
  return first.value_or(Coord{});
}

}  // namespace

Options viewing_options() {
  return {
      {.name = "--html",
       .value = "FILE",
       .help = "Write a page that replays the run",
       .output = true},
      {"--at", "CYCLE", "Stop at this cycle, and show where each PE stands"},
      {"--focus", "X,Y", "On a large fabric, --html and --at show the PEs around this one"},
  };
}

Viewing::Viewing(const Arguments& arguments, study::Settings& settings)
    : title_(arguments.text("PROGRAM").value_or(arguments.text("OPERATION").value_or("solve"))),
      page_file_(arguments.text("--html")),
      at_(arguments.integer("--at", 0, std::numeric_limits<Cycle>::max())),
      centre_(read_centre(arguments)),
      observed_(settings.profile || settings.trace),
      wants_output_(arguments.has("--out") || arguments.has("--get") ||
                    arguments.has("--stream-out")) {
  if (!page_file_ && !at_) {
    if (centre_) fail(Code{"bad-option"}, {}, "--focus goes with --html or --at");
    return;
  }
  if (engine::default_ranks().count() > 1) {
    fail(Code{"bad-option"}, {},
         "--html and --at need the whole fabric in one process; run them without mpirun");
  }
  if (at_) settings.run.max_cycles = std::min(*at_, settings.run.max_cycles.value_or(*at_));
  settings.review = [this, options = settings.run](const Simulation& simulation,
                                                   const Result& result) {
    review(simulation, result, options);
  };
}

void Viewing::review(const Simulation& simulation, const Result& result,
                     const RunOptions& options) {
  const Grid<std::uint32_t>& grid = image_of(result).kind_of;
  if (centre_ && !grid.contains(*centre_)) {
    fail_value("--focus", fmt::format("{},{}", centre_->x, centre_->y),
               fmt::format("a PE of this {} × {} fabric", grid.width, grid.height));
  }
  const viewer::Rerun rerun{&simulation, &result, options,
                            centre_ ? *centre_ : place_of_interest(result)};
  reached_ = result.status() == Status::cycle_limit && at_ == result.cycles();
  if (at_) state_ = viewer::last_state(rerun);
  if (page_file_) recording_ = viewer::record(rerun);
  interrupted_ = (at_ && !state_) || (page_file_ && !recording_);
}

Answer Viewing::added_to(Answer answer) {
  if (interrupted_) {
    answer.exit_code = ExitCode::interrupted;
    return answer;
  }
  report::Report& report = answer.report;
  if (reached_) {
    answer.exit_code = ExitCode::finished;
    std::erase_if(report.diagnostics,
                  [](const Diagnostic& said) { return said.code == "cycle-limit"; });
    if (wants_output_) {
      report.diagnostics.push_back(
          warning(Code{"output-kept"}, {}, "no output is saved, since --at stopped the run"));
    }
  }
  if (page_file_ && recording_) {
    answer.views.push_back(
        {*page_file_, viewer::replay_page(title_, viewer::run_data(report, recording_))});
  }
  if (state_) {
    report.text = reached_ && !observed_ ? state_->text : report.text + '\n' + state_->text;
    report.json.add("at", std::move(state_->json));
  }
  return answer;
}

}  // namespace weft::cli
