#include "study/solver_program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "api/mapping.hpp"
#include "api/state.hpp"
#include "study/collective_program.hpp"
#include "study/solver_choice.hpp"

namespace weft::study {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view start_symbol = "grid.u";
constexpr std::string_view source_symbol = "grid.f";
constexpr std::string_view tol2_symbol = "grid.params.tol2";
constexpr std::string_view maxit_symbol = "grid.params.maxit";
constexpr std::string_view sweeps_symbol = "grid.sweeps";
constexpr std::string_view stop_symbol = "grid.stop";
constexpr std::string_view residual_symbol = "grid.residual";

[[noreturn]] void fail_contract(Span span, std::string message) {
  throw Error(error(Code{"solver-contract"}, std::move(span), std::move(message))
                  .with_note("a solver's region `grid` has the arrays u and f, and the scalars "
                             "params.tol2, params.maxit, sweeps, stop and residual"));
}

/// Says whether the word was there.
bool replace_word(std::string& text, const std::string& word, const std::string& with) {
  bool found = false;
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at)) {
    const bool whole = text.find_first_of(" \t\n[)", at) == at + word.size();
    if (whole) text.replace(at, word.size(), with);
    at += whole ? with.size() : word.size();
    found |= whole;
  }
  return found;
}

/// The layout, with the user's file named wherever it puts a bundled solver. Naming the file,
/// rather than lending its text, keeps its own name in messages and its own folder for imports.
Source with_kernel(const Source& layout, const fs::path& kernel) {
  const std::string file = read_source(kernel)->name;
  if (!file.ends_with(".w") || file.find('"') != std::string::npos) {
    fail(Code{"solver-contract"}, {},
         fmt::format("`{}`: a kernel's name ends in `.w` and has no double quote", file));
  }
  const std::string name = '"' + fs::absolute(file).string() + '"';
  std::string text = layout->text;
  for (const std::string_view bundled : solver_kernels) {
    if (replace_word(text, fmt::format("'{}", bundled), name)) break;
  }
  return make_source(layout->name, text);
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

/// Removes the parameters that the linker refused as unused, and says whether there were any.
bool withdraw_unused(const Error& refusal, std::map<std::string, std::string>& parameters) {
  return std::erase_if(parameters, [&](const auto& parameter) {
           return std::ranges::any_of(refusal.diagnostics(), [&](const Diagnostic& said) {
             return said.code == "unused-parameter" &&
                    said.message.starts_with("`" + parameter.first + "`");
           });
         }) > 0;
}

Program compile_solver(const SolveRequest& request, Extent grid, Extent block) {
  Source layout = choose_layout(request);
  CompileOptions options = request.settings.compile;
  if (request.kernel) {
    layout = with_kernel(layout, *request.kernel);
    options.folders.push_back(request.kernel->parent_path());  // Lets a bundled layout reach it.
  }
  options.parameters = parameters_for(grid, block, request.check_every);
  if (request.method != host::Method::jacobi) {
    options.parameters["METHOD"] = to_string(request.method);
  }
  if (request.method == host::Method::sor) {
    options.parameters["OMEGA"] = fmt::format("{}", double{omega_for(request, grid, block)});
  }
  if (request.allreduce) replace_scalar_allreduce(*request.allreduce, options);
  for (;;) {
    try {
      return compile(layout, options);
    } catch (const Error& refusal) {
      if (!withdraw_unused(refusal, options.parameters)) throw;
    }
  }
}

void check_kernel_is_used(const Image& image, const fs::path& kernel) {
  const std::string name = read_source(kernel)->name;
  if (std::ranges::none_of(image.kernels,
                           [&](const Kernel& k) { return k.source->name == name; })) {
    fail(Code{"solver-contract"}, {},
         fmt::format(
             "the layout has no kernel `'jacobi`, `'red_black` or `'fast` for `{}` to replace",
             name));
  }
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

SolverProgram::SolverProgram(const SolveRequest& request, Extent grid, Extent block)
    : program_(compile_solver(request, grid, block)),
      block_{static_cast<std::size_t>(block.columns), static_cast<std::size_t>(block.rows)} {
  if (request.kernel) check_kernel_is_used(image_of(program_), *request.kernel);
  check_choice(request, image_of(program_));
  check_contract(grid);
}

void SolverProgram::check_contract(Extent grid) const {
  const Image& image = image_of(program_);
  for (const std::string_view name : {start_symbol, source_symbol, tol2_symbol, maxit_symbol,
                                      sweeps_symbol, stop_symbol, residual_symbol}) {
    if (!has_symbol(image, name)) fail_contract({}, fmt::format("the solver has no `{}`", name));
    const PlacedSymbol symbol = find_symbol(image, name);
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
  simulation.set(tol2_symbol, problem.tol2.value_or(0));
  simulation.set(maxit_symbol, static_cast<double>(problem.maxit));
  return simulation;
}

PeAnswers SolverProgram::read(const Result& result) const {
  PlacedSymbol place = find_symbol(image_of(program_), sweeps_symbol);
  return {.field = result.get_field(start_symbol, block_),
          .sweeps = result.get(sweeps_symbol),
          .stops = result.get(stop_symbol),
          .residuals = result.get(residual_symbol),
          .xs = std::move(place.xs),
          .ys = std::move(place.ys)};
}

}  // namespace weft::study
