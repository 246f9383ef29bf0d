// weft solve
#include <algorithm>
#include <array>
#include <limits>

#include "arrays/array_files.hpp"
#include "cli/observer_options.hpp"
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
  request.maxit = arguments.integer("--maxit", 0, std::numeric_limits<std::uint32_t>::max())
                      .value_or(request.maxit);
  return request;
}

void read_method(const Arguments& arguments, study::SolveRequest& request) {
  if (const auto name = arguments.text("--method")) {
    constexpr std::array methods{host::Method::jacobi, host::Method::rbgs, host::Method::sor};
    const auto* method =
        std::ranges::find(methods, *name, [](host::Method m) { return to_string(m); });
    if (method == methods.end()) fail_value("--method", *name, "`jacobi`, `rbgs` or `sor`");
    request.method = *method;
  }
  request.omega = arguments.number("--omega");
  if (request.omega && (*request.omega <= 0 || *request.omega >= 2)) {
    fail_value("--omega", arguments.text("--omega").value_or(""), "a number above 0 and below 2");
  }
}

void read_kernel(const Arguments& arguments, study::SolveRequest& request) {
  const auto kernel = arguments.text("--kernel");
  if (!kernel) return;
  if (kernel == "lesson") {
    request.style = study::KernelStyle::lesson;
  } else if (kernel == "fast") {
    request.style = study::KernelStyle::fast;
  } else if (kernel->ends_with(".w")) {
    request.kernel = *kernel;
  } else {
    fail_value("--kernel", *kernel, "`lesson`, `fast` or a .w file");
  }
}

std::optional<study::Algorithm> read_allreduce(const Arguments& arguments) {
  const std::string name = arguments.text("--allreduce").value_or("scalar");
  if (name == "scalar") return std::nullopt;
  const auto* found = std::ranges::find(study::algorithm_names, name);
  if (found == study::algorithm_names.end()) {
    fail_value("--allreduce", name,
               "one of scalar, chain, star, tree, two-phase, auto, ring, snake");
  }
  return static_cast<study::Algorithm>(found - study::algorithm_names.begin());
}

study::SolveRequest read_request(const Arguments& arguments, Console& console) {
  study::SolveRequest request = read_problem(arguments);
  request.check_every =
      arguments.integer("--check-every", 1, std::numeric_limits<std::int32_t>::max()).value_or(1);
  read_method(arguments, request);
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
  const Options own{
      {"--grid", "WxH", "Columns and rows of PEs (3x3)"},
      {"--block", "B|BXxBY", "Columns and rows of points on each PE (4, or as a file implies)"},
      {"--u0", "FILE|NUMBER", "The starting field, as .npy or CSV (seeded random values)"},
      {"--f", "FILE|NUMBER", "The source term (1)"},
      {"--tol2", "X", "Stop once the sum of squared changes is no more than this (0)"},
      {"--maxit", "N", "Stop after this many sweeps (50)"},
      {"--check-every", "K", "Test convergence every K sweeps (1)"},
      {"--allreduce", "ALGORITHM",
       "Sum the residual by an algorithm of `weft collective` (scalar)"},
      {"--method", "jacobi|rbgs|sor", "Jacobi, red-black Gauss-Seidel or over-relaxation (jacobi)"},
      {"--omega", "X", "The factor of sor, above 0 and below 2 (the best for the size)"},
      {"--kernel", "lesson|fast|FILE.w", "The solver's kernel (lesson)"},
      {"--layout", "NAME|FILE.paint", "A bundled layout, such as corner, or your own variant"},
      {.name = "--out", .value = "FILE", .help = "Save the final field", .output = true},
  };
  return {.name = "solve",
          .summary = "Solve a Poisson problem on the fabric, and check it against the host",
          .example = "weft solve --grid 16x16 --block 6 --maxit 20 --out u.npy",
          .options =
              join({own, compile_options(), run_options(), observer_options(), viewing_options()}),
          .run = solve};
}

}  // namespace weft::cli
