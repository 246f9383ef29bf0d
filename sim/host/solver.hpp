// The Poisson equation solved natively: the answer that the fabric must match, and its cost on
// this computer. The stencil has five points in 2-D and seven in 3-D, and u = 0 outside the field.
//
// With r the row, c the column and p the plane, a cell's relaxed value is, in exactly this order,
//
//   2-D: g = 0.25 * ((((u[r-1] + u[r+1]) + u[c-1]) + u[c+1]) + f)
//   3-D: g = (1/6) * ((((((u[p-1] + u[p+1]) + u[r-1]) + u[r+1]) + u[c-1]) + u[c+1]) + f)
//
// Every operation and constant, omega included, is rounded to the field's precision.
//
// As a matrix the problem is A u = f, where A u is 4 u, or 6 u, less the neighbours. The "true
// residual" is the norm of f - A u. A sweep's plain "residual" is the sum of its squared changes.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace weft::host {

enum class Method : std::uint8_t {
  jacobi,        ///< u = g, in every cell at once.
  rbgs,          ///< u = g, first where plane + row + column, each from 0, is even, then elsewhere.
  sor,           ///< u = u + omega * (g - u), in the order of rbgs.
  cg,            ///< Conjugate gradients. An iteration counts as a sweep.
  pipelined_cg,  ///< Their form with one sum over the field an iteration (Ghysels and Vanroose).
};
constexpr bool is_relaxation(Method method) { return method <= Method::sor; }

enum class Precision : std::uint8_t { f32, f64 };
enum class Stop : std::uint8_t {
  converged,
  maxit,
  diverged,  ///< The residual is not finite.
  interrupted,
  stalled,  ///< Rounding keeps the true residual above `rtol`.
};

std::string_view to_string(Method method);
std::string_view to_string(Precision precision);
std::string_view to_string(Stop stop);

struct Size {
  std::int64_t columns = 0;
  std::int64_t rows = 0;
  std::optional<std::int64_t> planes;  ///< Only in 3-D.

  std::int64_t cells() const { return columns * rows * planes.value_or(1); }
};

/// "512x256" or "64x64x32": columns first.
std::string to_string(const Size& size);

/// Stands for the field that random_field() gives.
struct Random {
  std::uint64_t seed = 0;
};

/// A value for each cell: one number for all, or row by row and then plane by plane. The solver
/// rounds them to the problem's precision.
using Values = std::variant<double, Random, std::vector<float>, std::vector<double>>;
using Field = std::variant<std::vector<float>, std::vector<double>>;

inline constexpr int max_threads = 1024;

/// The true residual after a sweep, over that of the start.
struct Measurement {
  std::int64_t sweep = 0;
  double relative_residual = 0;

  bool operator==(const Measurement&) const = default;
};

struct Problem {
  Size size;
  Method method = Method::jacobi;
  std::optional<double> omega;  ///< For sor, above 0 and below 2. By default optimal_omega().
  Precision precision = Precision::f32;
  Values start = 0.0;
  Values source = 1.0;  ///< f

  /// Sweeps go on while the residual is above this. With no tolerance, exactly `maxit` are done.
  std::optional<double> tol2;
  /// And while the true residual is above this share of its starting value, and can still fall.
  std::optional<double> rtol;
  std::int64_t maxit = 100;
  std::int64_t check_every = 1;  ///< Tolerances are tested only after multiples of this sweep.
  bool wants_history = false;    ///< Makes a relaxation measure its way even without `rtol`.

  bool plain = false;  ///< Use the textbook loop, which is slower and gives the same answer.
  int threads = 0;     ///< 0 for one on each core. It changes no bit of the solution.
  const std::atomic<bool>* interrupt = nullptr;  ///< Set it, from any thread, to stop early.
  /// Called often, on the calling thread, with the latest sweep's residual and the latest
  /// measurement.
  std::function<void(std::int64_t sweeps, double residual, const Measurement& latest)> progress;
};

struct Solution {
  Field field;  ///< In the problem's precision, and in the order of Values.
  std::int64_t sweeps = 0;
  Stop stop = Stop::maxit;
  /// For each sweep, the sum of the squared changes. A change is taken in the field's precision,
  /// then squared and summed in f64.
  std::vector<double> residuals;
  /// Of the final field, worked out in f64. Zero if that field is exact, whatever the start was.
  double relative_residual = 0;
  /// In order, from sweep 0 to the last. A relaxation has only those two, unless it has `rtol` or
  /// `wants_history`. Conjugate gradients have every iteration, most by their own recurrence.
  std::vector<Measurement> history;
  double seconds = 0;  ///< Of the sweeps, and of the tests between them.
  int threads = 1;     ///< How many were used: a small field cannot feed them all.
};

/// Whether the textbook loop is used: if it was asked for, or if the field is large and so narrow
/// that the blocked loop would fill memory with the padding of its rows.
bool uses_plain_loop(const Problem& problem);

/// The memory that solving takes, the answer included, for a problem that is well formed.
double bytes_needed(const Problem& problem);

/// Throws an Error for a problem that is ill-formed or would not fit in memory.
void check(const Problem& problem);

/// Checks the problem, then solves it.
Solution solve(const Problem& problem);

/// The true residual of a problem's start, in f64.
double starting_residual(const Problem& problem);

/// How a relaxation tells that it has stalled.
struct StallRule {
  std::int64_t window = 0;  ///< Sweeps that would lower the true residual, but for rounding.
  double last_places = 0;   ///< Rounding can explain a residual of so many, in every cell.
};
StallRule stall_rule(const Problem& problem);

/// The instruction set that the solver uses on this computer, such as "AVX2".
const char* vector_instruction_set();

/// The share of the slowest error that a Jacobi sweep leaves.
double jacobi_radius(const Size& size);

/// The omega with which SOR converges fastest on a field of this size.
double optimal_omega(const Size& size);

/// Values between 0 and 1, both excluded, exact in f32 and the same on every platform.
std::vector<float> random_field(const Size& size, std::uint64_t seed);

}  // namespace weft::host
