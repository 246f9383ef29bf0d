#include "study/solver_program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "api/mapping.hpp"
#include "api/state.hpp"
#include "base/unicode.hpp"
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

/// The text, less what could not stand between a layout's double quotes.
std::string quotable(std::string_view text) {
  std::string kept;
  while (!text.empty()) {
    const CodePoint next = decode_utf8(text);
    const bool fits = next.valid && next.value >= ' ' && !is_double_quote(next.value);
    kept += fits ? text.substr(0, next.length) : "?";
    text.remove_prefix(next.length);
  }
  return kept;
}

/// Lets a layout reach the user's kernel, and gives the name by which it does. That is the file's
/// own, for the sake of messages; only a file that no layout could name is lent as a text.
std::string offer_kernel(const fs::path& kernel, CompileOptions& options) {
  const Source source = read_source(kernel);
  std::error_code problem;
  const std::string file = fs::absolute(source->name, problem);
  std::string name = quotable(fs::path(file).replace_extension(".w").string());
  if (name != file) options.texts[name] = source->text;
  options.folders.push_back(kernel.parent_path());
  return name;
}

/// The layout, with that name wherever it puts a bundled solver.
Source with_kernel(const Source& layout, const std::string& kernel) {
  std::string text = layout->text;
  for (const std::string_view bundled : solver_kernels) {
    if (replace_word(text, fmt::format("'{}", bundled), '"' + kernel + '"')) {
      return make_source(layout->name, text);
    }
  }
  return layout;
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
Program compile_offering(const Source& layout, CompileOptions options) {
  try {
    return compile(layout, options);
  } catch (const Error& refusal) {
    if (refusal.diagnostics().front().code != "unused-parameter") throw;
  }
  drop_unused_parameters(layout, options);
  return compile(layout, options);
}

void check_kernel_is_used(const Image& image, const std::string& name, const fs::path& kernel) {
  const std::string on_disk = read_source(kernel)->name;
  const auto is_it = [&](const Kernel& k) {
    return k.source->name == name || k.source->name == on_disk;
  };
  if (std::ranges::any_of(image.kernels, is_it)) return;
  fail(
      Code{"solver-contract"}, {},
      fmt::format("the layout has no kernel `'jacobi`, `'red_black` or `'fast` for `{}` to replace",
                  on_disk));
}

Program compile_solver(const SolveRequest& request, Extent grid, Extent block) {
  Source layout = choose_layout(request);
  CompileOptions options = request.settings.compile;
  const std::string kernel = request.kernel ? offer_kernel(*request.kernel, options) : "";
  if (request.kernel) layout = with_kernel(layout, kernel);
  options.parameters = parameters_for(grid, block, request.check_every);
  if (request.method != host::Method::jacobi) {
    options.parameters["METHOD"] = to_string(request.method);
  }
  if (request.method == host::Method::sor) {
    options.parameters["OMEGA"] = fmt::format("{}", double{omega_for(request, grid, block)});
  }
  if (request.allreduce) replace_scalar_allreduce(*request.allreduce, options);
  Program program = compile_offering(layout, std::move(options));
  if (request.kernel) check_kernel_is_used(image_of(program), kernel, *request.kernel);
  return program;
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
