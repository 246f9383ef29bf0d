// weft solve
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text/strings.hpp"
#include "commands/shared/options.hpp"
#include "commands/shared/poisson/poisson_options.hpp"
#include "commands/shared/poisson/solution_plot.hpp"
#include "commands/shared/run_report.hpp"
#include "commands/solve/solve.hpp"
#include "commands/watching/watching.hpp"

namespace weft::commands {
namespace {

/// With none of these, the problem is the tutorial's.
constexpr std::array problem_options{"--grid", "--block", "--u0",       "--f",
                                     "--tol2", "--maxit", "--boundary", "--rtol"};

SolveRequest read_problem(const Arguments& arguments) {
  if (std::ranges::none_of(problem_options,
                           [&](const char* name) { return arguments.has(name); })) {
    return tutorial_problem();
  }
  SolveRequest request{.grid = arguments.extent("--grid"), .block = arguments.extent("--block")};
  request.start = arguments.data("--u0");
  request.source = arguments.data("--f").value_or(request.source);
  request.boundary = read_boundary(arguments);
  const auto [rtol, tol2, maxit] = read_stopping(arguments);
  request.rtol = rtol;
  request.tol2 = tol2;
  request.maxit = maxit;
  return request;
}

std::optional<double> read_omega(const Arguments& arguments) {
  const std::optional<double> omega = arguments.number("--omega");
  if (omega && (*omega <= 0 || *omega >= 2)) {
    fail_value("--omega", arguments.text("--omega").value_or(""), "a number above 0 and below 2");
  }
  return omega;
}

void read_kernel(const Arguments& arguments, SolveRequest& request) {
  const auto kernel = arguments.text("--kernel");
  if (!kernel) return;
  if (kernel == "lesson") {
    request.style = KernelStyle::lesson;
  } else if (kernel == "fast") {
    request.style = KernelStyle::fast;
  } else if (lower_case(*kernel).ends_with(".w")) {
    request.kernel = *kernel;
  } else {
    fail_value("--kernel", *kernel, "`lesson`, `fast` or a .w file");
  }
}

std::optional<Algorithm> read_allreduce(const Arguments& arguments) {
  std::vector<std::string_view> names(algorithm_names.begin(), algorithm_names.end());
  names.emplace_back("scalar");
  if (arguments.text("--allreduce") == names.back()) return std::nullopt;
  return arguments.choice<Algorithm>("--allreduce", names);
}

SolveRequest read_solve_request(const Arguments& arguments, const Context& context) {
  SolveRequest request = read_problem(arguments);
  request.check_every = read_check_every(arguments);
  request.method = read_method(arguments, all_methods);
  request.wants_history = arguments.has(solution_plot_option.name);
  request.omega = read_omega(arguments);
  read_kernel(arguments, request);
  request.allreduce = read_allreduce(arguments);
  if (const auto layout = arguments.text("--layout")) request.layout = *layout;
  if (!is_relaxation(request.method) && !arguments.has("--allreduce") && !request.layout &&
      request.style != KernelStyle::fast)
    request.allreduce = Algorithm::automatic;
  read_settings(arguments, context, request.settings);
  read_watching_options(arguments, request.settings);
  return request;
}

void read_solve_files(const Arguments& arguments, const Context& context) {
  rehearse_solve(read_solve_request(arguments, context));
}

/// The PEs keep no history, so all but its last point are the host's.
SolutionPlot plot_of(const SolveRequest& request, const SolveResult& solved) {
  const FabricAnswer& fabric = *solved.fabric;
  std::vector<host::Measurement> history = solved.host->history;
  std::erase_if(history, [&](const host::Measurement& it) { return it.sweep >= fabric.sweeps; });
  history.push_back({fabric.sweeps, fabric.relative_residual});
  return {fabric.field,
          solved.method,
          request.rtol,
          std::move(history),
          modelled_seconds(solved.run),
          "Modelled",
          fmt::format("{} points on {}x{} PEs of {}.", to_string(solved.size()),
                      solved.grid.columns, solved.grid.rows, machine_text(solved.run.program))};
}

Answer answer_solve(const Arguments& arguments, const Context& context) {
  const SolveRequest request = read_solve_request(arguments, context);
  SolveResult solved = solve(request);
  Answer answer{exit_code_of(solved.run), solve_report(solved)};
  if (solved.fabric && request.wants_history)
    answer.views.push_back(draw_solution(plot_of(request, solved), arguments, answer.report));
  if (solved.fabric) answer.field = std::move(solved.fabric->field);
  return with_views(std::move(answer), arguments, solved.run, "solve");
}

}  // namespace

Command solve_command() {
  const Options sizes{
      {"--grid", "WxH", "Columns and rows of PEs (3x3)"},
      {"--block", "B|BXxBY", "Columns and rows of points on each PE (4, or as a file implies)"},
  };
  const Options program{
      {"--kernel", "lesson|fast|FILE.w", "The solver's kernel (lesson)", FileUse::input},
      {"--layout", "NAME|FILE.paint", "A bundled layout, such as corner, or your own variant",
       FileUse::input},
      {"--allreduce", "ALGORITHM",
       "Sum by an algorithm of `weft collective` (scalar; auto for conjugate gradients)"},
  };
  return {.name = "solve",
          .summary = "Solve a Poisson problem on the fabric, and check it against the host",
          .example = "weft solve --grid 16x16 --block 6 --maxit 20 --out u.npy",
          .options = join({sizes, poisson_options(), program, compile_options(), run_options(),
                           watching_options()}),
          .run = answer_solve,
          .simulates = true,
          .sweepable = Sweepable{solve_report({}).figures, read_solve_files}};
}

}  // namespace weft::commands
