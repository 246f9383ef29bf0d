#include "commands/solve/solver_program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "api/internal.hpp"
#include "api/mapping.hpp"
#include "commands/collective/collective.hpp"

namespace weft::commands {
namespace {

constexpr std::string_view start_symbol = "grid.u";
constexpr std::string_view source_symbol = "grid.f";
constexpr std::string_view tol2_symbol = "grid.params.tol2";
constexpr std::string_view maxit_symbol = "grid.params.maxit";
constexpr std::string_view sweeps_symbol = "grid.sweeps";
constexpr std::string_view stop_symbol = "grid.stop";
constexpr std::string_view residual_symbol = "grid.residual";
constexpr std::string_view rtol_symbol = "grid.tolerance.rtol";

[[noreturn]] void fail_contract(Span span, std::string message) {
  throw Error(error(Code{"solver-contract"}, std::move(span), std::move(message))
                  .with_note("a solver's region `grid` has the arrays u and f, and the scalars "
                             "params.tol2, params.maxit, sweeps, stop and residual"));
}

std::map<std::string, std::string> parameters_for(Extent grid, Extent block, std::int64_t every) {
  std::map<std::string, std::string> parameters{{"W", std::to_string(grid.columns)},
                                                {"H", std::to_string(grid.rows)},
                                                {"BX", std::to_string(block.columns)},
                                                {"BY", std::to_string(block.rows)},
                                                {"CHECK_EVERY", std::to_string(every)}};
  if (block.columns == block.rows) parameters["B"] = std::to_string(block.rows);
  return parameters;
}

/// A solver's layout need not take every parameter.
Program compile_offering(const Source& layout, CompileOptions options, const SourceSearch& search) {
  try {
    return compile(layout, options, search);
  } catch (const Error& refusal) {
    if (refusal.diagnostics().front().code != "unused-parameter") throw;
  }
  drop_unused_parameters(layout, options, search);
  return compile(layout, options, search);
}

void check_kernel_is_used(const Image& image, const Source& kernel) {
  const auto is_it = [&](const Kernel& it) { return it.source->name == kernel->name; };
  if (std::ranges::any_of(image.kernels, is_it)) return;
  fail(Code{"solver-contract"}, {},
       "the layout has no kernel `'jacobi`, `'red_black` or `'fast` for `{}` to replace",
       kernel->name);
}

CompileOptions options_for(const SolveRequest& request, const SolveResult& sized) {
  CompileOptions options = request.settings.compile;
  options.parameters = parameters_for(sized.grid, sized.block, request.check_every);
  if (request.method != host::Method::jacobi)
    options.parameters["METHOD"] = to_string(request.method);
  if (sized.omega) options.parameters["OMEGA"] = fmt::format("{}", double{*sized.omega});
  return options;
}

/// Puts the kernels that --rtol or the method needs in place of the released ones: of those that
/// `image` runs, or of all. Returns whether there were any.
bool use_stand_ins(const SolveRequest& request, const Image* image, SourceSearch& search) {
  bool any = false;
  for (const std::string_view name : solver_kernels) {
    const Source stand_in = kernel_in_place_of(name, request);
    if (!stand_in || (image != nullptr && !runs_bundled(*image, name))) continue;
    search.overrides[fmt::format("{}.w", name)] = stand_in;
    any = true;
  }
  return any;
}

Program compile_solver(const SolveRequest& request, const SolveResult& sized) {
  const Source layout = choose_layout(request);
  SourceSearch search = request.settings.search();
  const Source kernel = request.kernel ? search.read(*request.kernel) : nullptr;
  if (kernel) {
    for (const std::string_view name : solver_kernels)
      search.overrides[fmt::format("{}.w", name)] = kernel;
    search.folders.push_back(request.kernel->parent_path());
  }
  CompileOptions options = options_for(request, sized);
  if (request.allreduce) replace_scalar_allreduce(*request.allreduce, options, search);
  if (request.allreduce && request.allreduce != Algorithm::in_router) {
    search.strings["solvers/grid_sums.w"] =
        fmt::format(R"(import "{}kernels/solvers/vector_sums.w";)", bundled_prefix);
  }
  if (!request.layout && !kernel && use_stand_ins(request, nullptr, search))
    return compile_offering(layout, options, search);

  // What a user's layout runs, and so whether a bundled kernel may stand in, shows only once it is
  // compiled.
  Program program = compile_offering(layout, options, search);
  if (kernel) check_kernel_is_used(image_of(program), kernel);
  check_choice(request, image_of(program));
  if (!use_stand_ins(request, &image_of(program), search)) return program;
  return compile_offering(layout, options, search);
}

Array to_field(const host::Values& values, const host::Size& size) {
  const Shape shape{static_cast<std::size_t>(size.rows), static_cast<std::size_t>(size.columns)};
  if (const auto* random = std::get_if<host::Random>(&values)) {
    return Array::of(host::random_field(size, random->seed), shape);
  }
  if (const auto* number = std::get_if<double>(&values)) {
    return Array::of(std::vector(size.cells(), static_cast<float>(*number)), shape);
  }
  return Array::of(std::get<std::vector<float>>(values), shape);
}

}  // namespace

SolverProgram::SolverProgram(const SolveRequest& request, const SolveResult& sized)
    : program_(compile_solver(request, sized)),
      block_{static_cast<std::size_t>(sized.block.columns),
             static_cast<std::size_t>(sized.block.rows)} {
  check_contract(sized.grid);
  if ((request.rtol || !is_relaxation(request.method)) &&
      !has_symbol(symbols_of(program_), rtol_symbol)) {
    throw Error(
        error(Code{"solver-contract"}, {}, "the kernel cannot do {}: it has no `{}`",
              is_relaxation(request.method) ? "--rtol" : "conjugate gradients", rtol_symbol)
            .with_note("start from a kernel of kernels/solvers, which measure the true residual"));
  }
}

void SolverProgram::check_contract(Extent grid) const {
  for (const std::string_view name : {start_symbol, source_symbol, tol2_symbol, maxit_symbol,
                                      sweeps_symbol, stop_symbol, residual_symbol}) {
    if (!has_symbol(symbols_of(program_), name))
      fail_contract({}, fmt::format("the solver has no `{}`", name));
    const PlacedSymbol symbol = find_symbol(symbols_of(program_), name);
    const Symbol& declared = symbol.declaration();
    if (std::ssize(symbol.xs) != grid.columns || std::ssize(symbol.ys) != grid.rows) {
      fail_contract(declared.span,
                    fmt::format("`{}` lies on {}x{} PEs, but the grid is {}x{}", name,
                                symbol.xs.size(), symbol.ys.size(), grid.columns, grid.rows));
    }
    if (name == start_symbol && declared.type != Type::f32) {
      fail_contract(declared.span, fmt::format("`{}` is not of type `sp`", name));
    }
    if (name != start_symbol && name != source_symbol && element_addresses(declared).size() != 1) {
      fail_contract(declared.span, fmt::format("`{}` is not a single number", name));
    }
  }
}

Simulation SolverProgram::load(const host::Problem& problem) const {
  Simulation simulation(program_);
  simulation.set_field(start_symbol, to_field(problem.start, problem.size));
  if (const auto* number = std::get_if<double>(&problem.source)) {
    simulation.set(source_symbol, *number);
  } else {
    simulation.set_field(source_symbol, to_field(problem.source, problem.size));
  }
  simulation.set(tol2_symbol, problem.tol2.value_or(-1));
  simulation.set(maxit_symbol, static_cast<double>(problem.maxit));
  if (has_symbol(symbols_of(program_), rtol_symbol)) load_tolerance(problem, simulation);
  return simulation;
}

void SolverProgram::load_tolerance(const host::Problem& problem, Simulation& simulation) const {
  using Limits = std::numeric_limits<float>;
  const double start = host::starting_residual(problem);
  const int exponent = std::isnormal(start) ? std::clamp(std::ilogb(start), Limits::min_exponent,
                                                         -Limits::min_exponent)
                                            : 0;
  const host::StallRule stall = host::stall_rule(problem);
  for (const auto& [name, value] :
       {std::pair{"rtol", double{static_cast<float>(std::min(problem.rtol.value_or(-1), 1e9))}},
        {"scale", std::ldexp(1.0, -exponent)},
        {"window", static_cast<double>(std::min<std::int64_t>(stall.window, 1 << 30))},
        {"rounding", double{static_cast<float>(stall.last_places * Limits::epsilon())}}}) {
    const std::string symbol = fmt::format("grid.tolerance.{}", name);
    if (has_symbol(symbols_of(program_), symbol)) simulation.set(symbol, value);
  }
}

std::optional<engine::Gauge> SolverProgram::sweep_gauge() const {
  const PlacedSymbol symbol = find_symbol(symbols_of(program_), sweeps_symbol);
  const Coord first{symbol.xs.front(), symbol.ys.front()};
  const Kernel* kernel = image_of(program_).kernel_at(first);
  if (kernel == nullptr) return std::nullopt;
  const auto found = std::ranges::find(kernel->symbols, "sweeps", &Symbol::name);
  if (found == kernel->symbols.end() || (found->type != Type::u32 && found->type != Type::i32))
    return std::nullopt;
  return engine::Gauge{first, found->address};
}

PeAnswers SolverProgram::read(const Result& result) const {
  PlacedSymbol place = find_symbol(symbols_of(program_), sweeps_symbol);
  return {.field = result.get_field(start_symbol, block_),
          .sweeps = result.get(sweeps_symbol),
          .stops = result.get(stop_symbol),
          .residuals = result.get(residual_symbol),
          .xs = std::move(place.xs),
          .ys = std::move(place.ys)};
}

}  // namespace weft::commands
