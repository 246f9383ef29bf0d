// weft host
#include <fmt/core.h>

#include "commands/host/host_solve.hpp"
#include "commands/shared/options.hpp"
#include "commands/shared/plot_options.hpp"
#include "commands/shared/poisson/convergence.hpp"
#include "commands/shared/poisson/poisson_options.hpp"
#include "commands/shared/poisson/solution_plot.hpp"

namespace weft::commands {
namespace {

HostRequest read_host_request(const Arguments& arguments, const Context& context) {
  HostRequest request{.size = read_size(arguments), .start = arguments.data("--u0")};
  request.source = arguments.data("--f").value_or(request.source);
  request.boundary = read_boundary(arguments);
  host::Problem& settings = request.settings;
  settings.method = read_method(arguments, all_methods);
  settings.omega = arguments.number("--omega");
  settings.precision = read_precision(arguments, settings.precision);
  const auto [rtol, tol2, maxit] = read_stopping(arguments);
  settings.rtol = rtol;
  settings.tol2 = tol2;
  settings.maxit = maxit;
  settings.check_every = read_check_every(arguments);
  settings.wants_history = arguments.has(solution_plot_option.name);
  if (!settings.wants_history) refuse_options(arguments, page_options(), "without --plot");
  read_plot_look(arguments);  // So that a mistake is found before the solve.
  settings.plain = arguments.is_on("--plain");
  settings.threads = read_threads(arguments);
  settings.interrupt = context.stop;
  settings.progress = [&context, measures = rtol || !is_relaxation(settings.method)](
                          std::int64_t sweeps, double residual, const host::Measurement& latest) {
    context.progress([&] {
      return progress_text(sweeps, measures, measures ? latest.relative_residual : residual);
    });
  };
  return request;
}

void read_host_files(const Arguments& arguments, const Context& context) {
  for (const char* option : {"--u0", "--f"}) {
    if (const std::optional<Data> data = arguments.data(option))
      DataReader{*context.files}.load(*data);
  }
  const BoundaryData boundary = read_boundary(arguments);
  if (const auto* data = std::get_if<Data>(&boundary)) DataReader{*context.files}.load(*data);
}

Answer answer_host(const Arguments& arguments, const Context& context) {
  const HostResult result = solve_on_host(read_host_request(arguments, context), *context.files);
  const Report report = host_report(result);
  Answer answer{exit_code_of(report.status, result.solution.stop == host::Stop::diverged), report};
  if (report.status == Status::finished && arguments.has("--out")) answer.field = result.field();
  if (report.status == Status::finished && arguments.has(solution_plot_option.name)) {
    const host::Problem& problem = result.problem;
    const std::string caption = fmt::format("{} points in {}, on {}.", to_string(problem.size),
                                            to_string(problem.precision), report.made_on);
    answer.views.push_back(
        draw_solution({result.field(), problem.method, problem.rtol, result.solution.history,
                       result.solution.seconds, "Measured", caption},
                      arguments, answer.report));
  }
  return answer;
}

}  // namespace

Command host_command() {
  const Options own{
      {"--size", "NXxNY[xNZ]", "Columns, rows and planes (512x512, or as in a file)"},
      {"--precision", "f32|f64", "Of the field and its arithmetic (f32)"},
      flag("--plain", "Use the textbook loop: slower, with the same answer"),
      threads_option,
  };
  return {.name = "host",
          .summary = "Solve a Poisson problem natively, on this computer",
          .example = "weft host --size 1024x1024 --method sor --precision f64 --rtol 1e-6",
          .options = join({own, poisson_options(), page_options()}),
          .run = answer_host,
          .sweepable = Sweepable{host_report({}).figures, read_host_files, true}};
}

}  // namespace weft::commands
