// Names, checks and defaults of a problem.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/computer.hpp"
#include "base/diagnostic.hpp"
#include "host/field/random.hpp"
#include "host/solver.hpp"

namespace weft::host {
namespace {

[[noreturn]] void refuse(std::string message) { fail(Code{"bad-problem"}, {}, std::move(message)); }

void check_fits(const Size& size, double bytes) {
  constexpr double gib = 1 << 30;
  const auto memory = static_cast<double>(usable_memory());
  if (bytes <= memory) return;
  fail(Code{"host-memory"}, {},
       "a field of {} needs about {:.1f} GiB on the host, which has {:.1f} GiB", to_string(size),
       bytes / gib, memory / gib);
}

void check_count(const Values& values, std::string_view name, const Size& size) {
  std::int64_t count = size.cells();
  if (const auto* list = std::get_if<std::vector<float>>(&values)) count = std::ssize(*list);
  if (const auto* list = std::get_if<std::vector<double>>(&values)) count = std::ssize(*list);
  if (count == size.cells()) return;
  refuse(fmt::format("the {} has {} values, but a field of {} has {} cells", name, count,
                     to_string(size), size.cells()));
}

void check_settings(const Problem& problem) {
  const Size& size = problem.size;
  if (size.columns < 1 || size.rows < 1 || size.planes.value_or(1) < 1) {
    refuse(
        fmt::format("a field of {} has no cells; every side must be at least 1", to_string(size)));
  }
  if (problem.omega && problem.method != Method::sor) {
    refuse(fmt::format("omega belongs to the method sor, not {}", to_string(problem.method)));
  }
  if (problem.omega && !(*problem.omega > 0 && *problem.omega < 2)) {
    refuse(fmt::format("omega is {}; SOR converges only above 0 and below 2", *problem.omega));
  }
  if (problem.omega && problem.rtol && problem.precision == Precision::f32 &&
      static_cast<float>(*problem.omega) == 2) {
    refuse(fmt::format("omega is {}, which is 2 in f32, so SOR would never reach rtol",
                       *problem.omega));
  }
  if (problem.tol2 && std::isnan(*problem.tol2)) refuse("tol2 is not a number");
  if (problem.rtol && !(*problem.rtol >= 0)) {
    refuse(fmt::format("rtol is {}; it must be 0 or more", *problem.rtol));
  }
  if (problem.plain && !is_relaxation(problem.method)) {
    refuse(
        fmt::format("the plain loop does jacobi, rbgs and sor, not {}", to_string(problem.method)));
  }
  if (problem.maxit < 0) refuse(fmt::format("maxit is {}; it cannot be negative", problem.maxit));
  if (problem.check_every < 1) {
    refuse(fmt::format("check_every is {}; it must be at least 1", problem.check_every));
  }
  if (problem.threads < 0 || problem.threads > max_threads) {
    refuse(fmt::format("{} threads were asked for; give 1 to {}, or 0 for one on each core",
                       problem.threads, max_threads));
  }
}

}  // namespace

std::string_view to_string(Method method) {
  return std::array{"jacobi", "rbgs", "sor", "cg", "pipelined-cg"}.at(
      static_cast<std::size_t>(method));
}

std::string_view to_string(Precision precision) {
  return precision == Precision::f32 ? "f32" : "f64";
}

std::string_view to_string(Stop stop) {
  return std::array{"converged", "maxit", "diverged", "interrupted", "stalled"}.at(
      static_cast<std::size_t>(stop));
}

std::string to_string(const Size& size) {
  const std::string plane = fmt::format("{}x{}", size.columns, size.rows);
  return size.planes ? fmt::format("{}x{}", plane, *size.planes) : plane;
}

void check(const Problem& problem) {
  check_settings(problem);
  check_fits(problem.size, bytes_needed(problem));
  check_count(problem.start, "start field", problem.size);
  check_count(problem.source, "source term", problem.size);
}

double jacobi_radius(const Size& size) {
  const auto slowest_mode = [](std::int64_t side) {
    return std::cos(std::numbers::pi / (static_cast<double>(side) + 1));
  };
  const double in_plane = slowest_mode(size.columns) + slowest_mode(size.rows);
  return size.planes ? (in_plane + slowest_mode(*size.planes)) / 3 : in_plane / 2;
}

double optimal_omega(const Size& size) {
  const double radius = jacobi_radius(size);
  return 2 / (1 + std::sqrt(1 - radius * radius));
}

StallRule stall_rule(const Problem& problem) {
  const double best_omega = optimal_omega(problem.size);
  const double omega = problem.method == Method::sor ? problem.omega.value_or(best_omega) : 1;
  // From the best omega upwards, a sweep leaves omega - 1 of the error, so this many leave a
  // fifth.
  const double swinging = 1.5 / (2 - omega);
  // Below it the residual falls steadily but slowly, and must be seen through the noise. That
  // takes about twice the side of a square field.
  const double creeping = omega < best_omega ? 4.5 / std::sqrt(1 - jacobi_radius(problem.size)) : 0;
  const auto window =
      static_cast<std::int64_t>(std::clamp(std::max(swinging, creeping), 32.0, 1e15));
  // A small omega leaves larger errors unmended, and a large one piles them up.
  return {window, 64 / (omega * (2 - omega))};
}

std::vector<float> random_field(const Size& size, std::uint64_t seed) {
  check({.size = size, .plain = true});
  std::vector<float> field(size.cells());
  for (std::size_t cell = 0; cell < field.size(); ++cell) field[cell] = random_value(seed, cell);
  return field;
}

}  // namespace weft::host
