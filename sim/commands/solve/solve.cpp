#include "commands/solve/solve.hpp"

#include <algorithm>
#include <limits>

#include "commands/shared/poisson/poisson_options.hpp"
#include "commands/solve/forecast.hpp"
#include "commands/solve/host_check.hpp"

namespace weft::commands {
namespace {

constexpr Extent tutorial_grid{3, 3};
constexpr Extent tutorial_block{4, 4};

/// The start and the source term in f32: each a field, or a single number.
struct Fields {
  std::optional<Array> start;
  Array source;
  host::Boundary boundary;
  std::optional<host::Size> bordered;  ///< The size that a file of boundary values implies.
  std::vector<Diagnostic> notes;
};

Array load_field(const Data& data, std::string_view role, DataReader& reader) {
  Array values = reader.load_as(ElementType::f32, data, role);
  if (values.shape.empty() || (values.shape.size() == 2 && values.size() > 0)) return values;
  fail(Code{"wrong-shape"}, {}, "{} has shape {}, but a field has rows and columns",
       name_of(data, role), shape_text(values.shape));
}

Fields load_fields(const SolveRequest& request) {
  DataReader reader{*request.settings.context.files};
  Fields fields{.source = load_field(request.source, "f", reader)};
  if (request.start) fields.start = load_field(*request.start, "u0", reader);
  fields.boundary = load_boundary(request.boundary, host::Precision::f32, fields.bordered, reader);
  if (fields.bordered && fields.bordered->planes)
    fail(Code{"wrong-shape"}, {},
         "the boundary has planes, but a field on the fabric has only rows and columns");
  fields.notes = std::move(reader.notes);
  return fields;
}

/// At least 1 each way. A field that does not divide evenly is refused afterwards.
Extent divide(const Shape& field, Extent by) {
  const auto part = [](std::size_t whole, int parts) {
    return static_cast<int>(std::clamp<std::size_t>(whole / parts, 1, 1U << 30));
  };
  return {part(field[1], by.columns), part(field[0], by.rows)};
}

void check_fits(const Array& field, std::string_view role, const SolveResult& sized) {
  const Shape wanted{std::size_t{1} * sized.grid.rows * sized.block.rows,
                     std::size_t{1} * sized.grid.columns * sized.block.columns};
  if (field.shape.empty() || field.shape == wanted) return;
  throw Error(
      error(Code{"wrong-shape"}, {}, "{} has shape {}, but a {}x{} grid with {}x{} blocks needs {}",
            role, shape_text(field.shape), sized.grid.columns, sized.grid.rows, sized.block.columns,
            sized.block.rows, shape_text(wanted))
          .with_note("a shape is (rows, columns), while a grid and a block are COLUMNSxROWS"));
}

SolveResult choose_sizes(const SolveRequest& request, const Fields& fields) {
  SolveResult sized{.grid = request.grid.value_or(tutorial_grid),
                    .block = request.block.value_or(tutorial_block),
                    .method = request.method};
  Shape shape =
      fields.start && !fields.start->shape.empty() ? fields.start->shape : fields.source.shape;
  if (shape.empty() && fields.bordered) shape = shape_of_field(*fields.bordered);
  if (!shape.empty() && !request.block) {
    sized.block = divide(shape, sized.grid);
  } else if (!shape.empty() && !request.grid) {
    sized.grid = divide(shape, sized.block);
  }
  if (fields.start) check_fits(*fields.start, "u0", sized);
  check_fits(fields.source, "f", sized);
  if (fields.bordered)
    check_fits(Array{.shape = shape_of_field(*fields.bordered)}, "the boundary, less its border,",
               sized);
  if (request.method == host::Method::sor)
    sized.omega = static_cast<float>(request.omega.value_or(host::optimal_omega(sized.size())));
  return sized;
}

host::Values to_values(const Array& field) {
  return field.shape.empty() ? host::Values(field.at(0)) : host::Values(field.values<float>());
}

/// The fields move into the problem, which is the only copy that outlasts the run.
host::Problem to_problem(const SolveRequest& request, Fields fields, const SolveResult& sized) {
  const double most = std::numeric_limits<float>::max();
  const auto to_f32 = [&](double number) {
    return double{static_cast<float>(std::clamp(number, -most, most))};
  };
  host::Problem problem{.size = sized.size(),
                        .method = request.method,
                        .omega = request.omega,
                        .start = fields.start ? to_values(*fields.start) : default_start,
                        .source = to_values(fields.source),
                        .tol2 = request.tol2 ? std::optional(to_f32(*request.tol2)) : std::nullopt,
                        .rtol = request.rtol,
                        .maxit = request.maxit,
                        .check_every = request.check_every,
                        .wants_history = request.wants_history,
                        .threads = request.settings.run.threads,
                        .interrupt = request.settings.context.stop};
  host::fold_boundary(fields.boundary, problem);
  return problem;
}

}  // namespace

SolveRequest tutorial_problem() {
  return {.start = std::filesystem::path("weft:examples/poisson/tutorial-u0.npy"), .tol2 = 2726.2};
}

void rehearse_solve(const SolveRequest& request) {
  const SolverProgram solver(request, choose_sizes(request, load_fields(request)));
}

SolveResult solve(const SolveRequest& request) {
  Fields fields = load_fields(request);
  const std::vector<Diagnostic> notes = std::move(fields.notes);
  SolveResult solved = choose_sizes(request, fields);
  const SolverProgram solver(request, solved);
  const host::Problem problem = to_problem(request, std::move(fields), solved);
  host::check(problem);

  const Forecast forecast(problem);
  Settings settings = request.settings;
  if (const auto advice = forecast.advice()) settings.context.advise(*advice);
  if (const auto gauge = solver.sweep_gauge())
    settings.milestone = std::make_shared<Milestone>(
        Milestone{*gauge, [&](Bits sweeps) { return forecast.progress(sweeps); }});

  std::optional<PeAnswers> answers;
  {  // The fabric is freed before the host solves, so that the two never need memory together.
    Run run = run_job(solver.load(problem), settings);
    solved.run = std::move(run.summary);
    if (solved.run.status == Status::finished) answers = solver.read(run.result);
  }
  solved.run.diagnostics.insert(solved.run.diagnostics.begin(), notes.begin(), notes.end());
  if (answers) check_against_host(problem, std::move(*answers), solved);
  return solved;
}

}  // namespace weft::commands
