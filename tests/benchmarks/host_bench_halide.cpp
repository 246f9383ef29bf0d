#include "benchmarks/host_bench_halide.hpp"

#include <Halide.h>

#include <array>
#include <cstdlib>
#include <string>

#include "base/stopwatch.hpp"
#include "host/field/buffer.hpp"
#include "host/field/random.hpp"

namespace weft::bench {
namespace {

using Halide::Func;

/// Zeros around the field, so that no load needs clamping. The odd cache line in the stride keeps
/// the rows in different sets.
constexpr int margin = 64;
constexpr int stride_for(int side) { return side + 2 * margin + 8; }

/// Strips run in parallel. Down each, every sweep but the last keeps a rolling window of rows.
Func fused_sweeps(const Halide::ImageParam& start, int side, HalideJacobi::Schedule schedule) {
  constexpr int strip_rows = 512;
  const int lanes = Halide::get_host_target().natural_vector_size<double>();
  const Halide::Var x, y, strip_x, strip_y, strip;
  std::vector<Func> sweeps{Func{start}};
  for (int sweep = 1; sweep <= schedule.fused_sweeps; ++sweep) {
    const Func u = sweeps.back();
    const Halide::Expr relaxed = (u(x, y - 1) + u(x, y + 1) + u(x - 1, y) + u(x + 1, y) + 1) / 4;
    const Halide::Expr inside = x >= 0 && x < side && y >= 0 && y < side;
    sweeps.emplace_back()(x, y) = select(inside, likely(relaxed), Halide::Expr{0.0});
  }
  Func last = sweeps.back();
  last.bound(x, 0, side)
      .bound(y, 0, side)
      .tile(x, y, strip_x, strip_y, x, y, schedule.strip_columns, strip_rows)
      .fuse(strip_x, strip_y, strip)
      .parallel(strip)
      .vectorize(x, 2 * lanes);
  for (int sweep = 1; sweep < schedule.fused_sweeps; ++sweep) {
    sweeps[sweep].store_at(last, strip).compute_at(last, y).fold_storage(y, 4);
    sweeps[sweep].align_storage(x, lanes).vectorize(x, 2 * lanes, Halide::TailStrategy::RoundUp);
  }
  return last;
}

}  // namespace

struct HalideJacobi::State {
  int side = 0;
  int fused_sweeps = 0;
  std::array<host::Buffer, 2> memory;  ///< On huge pages, like the solver's.
  std::array<Halide::Buffer<double>, 2> fields;
  Halide::ImageParam start{Halide::Float(64), 2};
  Func pipeline;
};

HalideJacobi::HalideJacobi(int side, Schedule schedule, int threads)
    : state_(std::make_unique<State>()) {
  setenv("HL_NUM_THREADS", std::to_string(threads).c_str(), 1);
  state_->side = side;
  state_->fused_sweeps = schedule.fused_sweeps;
  const int stride = stride_for(side);
  for (const int which : {0, 1}) {
    state_->memory.at(which) = host::Buffer{sizeof(double) * stride * stride};
    state_->fields.at(which) =
        Halide::Buffer<double>{state_->memory.at(which).as<double>(), stride, stride};
    state_->fields.at(which).fill(0.0);
    state_->fields.at(which).set_min(-margin, -margin);
  }
  state_->pipeline = fused_sweeps(state_->start, side, schedule);
  state_->pipeline.compile_jit();
}

HalideJacobi::~HalideJacobi() = default;

double HalideJacobi::run(host::Random start, int sweeps) {
  const int side = state_->side;
  auto& [current, next] = state_->fields;
  for (int y = 0; y < side; ++y) {
    double* row = &current(0, y);
    for (int x = 0; x < side; ++x)
      row[x] = host::random_value(start.seed, std::int64_t{y} * side + x);
  }
  const Stopwatch stopwatch;
  for (int done = 0; done < sweeps; done += state_->fused_sweeps) {
    state_->start.set(current);
    auto inside = next.get()->cropped({{0, side}, {0, side}});
    state_->pipeline.realize(inside);
    std::swap(current, next);
  }
  return stopwatch.seconds();
}

std::vector<double> HalideJacobi::field() const {
  std::vector<double> cells;
  for (int y = 0; y < state_->side; ++y) {
    const double* row = &state_->fields[0](0, y);
    cells.insert(cells.end(), row, row + state_->side);
  }
  return cells;
}

}  // namespace weft::bench
