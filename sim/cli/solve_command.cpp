// weft solve
#include <algorithm>
#include <array>

#include "arrays/array_files.hpp"
#include "base/strings.hpp"
#include "cli/observer_options.hpp"
#include "cli/poisson_options.hpp"
#include "cli/shared_options.hpp"
#include "cli/viewing.hpp"
#include "report/solve_report.hpp"
#include "study/collective.hpp"

namespace weft::cli {
namespace {

/// With none of these, the problem is the tutorial's.
constexpr std::array problem_options{"--grid", "--block", "--u0", "--f", "--tol2", "--maxit"};

study::SolveRequest read_problem(const Arguments& arguments) {
  if (std::ranges::none_of(problem_options,
                           [&](const char* name) { return arguments.has(name); })) {
    return study::tutorial_problem();
  }
  study::SolveRequest request{.grid = arguments.extent("--grid"),
                              .block = arguments.extent("--block")};
  if (const auto start = arguments.text("--u0")) request.start = study::parse_data(*start);
  if (const auto source = arguments.text("--f")) request.source = study::parse_data(*source);
  request.tol2 = arguments.number("--tol2").value_or(request.tol2);
  request.maxit = arguments.integer("--maxit", 0, most_sweeps).value_or(request.maxit);
  return request;
}

std::optional<double> read_omega(const Arguments& arguments) {
  const std::optional<double> omega = arguments.number("--omega");
  if (omega && (*omega <= 0 || *omega >= 2)) {
    fail_value("--omega", arguments.text("--omega").value_or(""), "a number above 0 and below 2");
  }
  return omega;
}

void read_kernel(const Arguments& arguments, study::SolveRequest& request) {
  const auto kernel = arguments.text("--kernel");
  if (!kernel) return;
  if (kernel == "lesson") {
    request.style = study::KernelStyle::lesson;
  } else if (kernel == "fast") {
    request.style = study::KernelStyle::fast;
  } else if (lower_case(*kernel).ends_with(".w")) {
    request.kernel = *kernel;
  } else {
    fail_value("--kernel", *kernel, "`lesson`, `fast` or a .w file");
  }
}

std::optional<study::Algorithm> read_allreduce(const Arguments& arguments) {
  std::vector<std::string_view> names(study::algorithm_names.begin(), study::algorithm_names.end());
  names.emplace_back("scalar");
  if (arguments.text("--allreduce") == names.back()) return std::nullopt;
  return arguments.choice<study::Algorithm>("--allreduce", names);
}

study::SolveRequest read_request(const Arguments& arguments, Console& console) {
  study::SolveRequest request = read_problem(arguments);
  request.check_every = read_check_every(arguments);
  request.method = read_method(arguments);
  request.omega = read_omega(arguments);
  read_kernel(arguments, request);
  request.allreduce = read_allreduce(arguments);
  if (const auto layout = arguments.text("--layout")) request.layout = *layout;
  read_compile_options(arguments, request.settings.compile);
  read_run_options(arguments, console, request.settings);
  read_observer_options(arguments, request.settings);
  return request;
}

Answer solve(const Arguments& arguments, Console& console) {
  study::SolveRequest request = read_request(arguments, console);
  Viewing viewing(arguments, request.settings);
  const study::SolveResult solved = study::solve(request);
  Answer answer{exit_code_of(solved.run), report::solve_report(solved)};
  if (const auto out = arguments.text("--out"); out && solved.fabric) {
    answer.files.push_back({*out, format_array(solved.fabric->field, array_format(*out))});
  }
  return viewing.added_to(with_observations(std::move(answer), arguments, solved.run));
}

}  // namespace

Command solve_command() {
  const Options sizes{
      {"--grid", "WxH", "Columns and rows of PEs (3x3)"},
      {"--block", "B|BXxBY", "Columns and rows of points on each PE (4, or as a file implies)"},
  };
  const Options program{
      {"--kernel", "lesson|fast|FILE.w", "The solver's kernel (lesson)"},
      {.name = "--layout",
       .value = "NAME|FILE.paint",
       .help = "A bundled layout, such as corner, or your own variant",
       .input = true},
      {"--allreduce", "ALGORITHM",
       "Sum the residual by an algorithm of `weft collective` (scalar)"},
  };
  return {.name = "solve",
          .summary = "Solve a Poisson problem on the fabric, and check it against the host",
          .example = "weft solve --grid 16x16 --block 6 --maxit 20 --out u.npy",
          .options = join({sizes, poisson_options(), program, compile_options(), run_options(),
                           observer_options(), viewing_options()}),
          .run = solve};
}

}  // namespace weft::cli
