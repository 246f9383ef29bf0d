// Highway compiles this file once for each instruction set, and the compiler makes the vectors.
#include "host/simd/pass_loops.hpp"

#include "host/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/simd/pass_loops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::host::HWY_NAMESPACE {
namespace {

/// For each sum, the terms of one group.
template <class OnePass>
using GroupTerms = std::array<std::array<double, group_cells>, sums_of<OnePass>>;

template <class OnePass>
HWY_INLINE void visit_cell(const OnePass& pass, const Cell& cell, Coefficients coefficients,
                           GroupTerms<OnePass>& terms, Index place) {
  const auto found = pass(cell, coefficients);
  if constexpr (sums_of<OnePass> != 0) {
    for (std::size_t sum = 0; sum < found.size(); ++sum) terms[sum][place] = found[sum];
  }
}

/// The cell `along` after `first`, where it is known to have all its neighbours.
template <bool solid, class OnePass>
HWY_INLINE void visit_inner_cell(const OnePass& pass, const Cell& first, Index along,
                                 Coefficients coefficients, GroupTerms<OnePass>& terms,
                                 Index place) {
  const Cell cell{first.at + along,
                  first.row_stride,
                  first.slab_stride,
                  solid,
                  true,
                  true,
                  true,
                  true,
                  true,
                  true};
  visit_cell(pass, cell, coefficients, terms, place + along);
}

template <bool solid, bool uniform, class OnePass>
HWY_NOINLINE void visit_inner_cells(const OnePass& given, const Cell first, Index count,
                                    Coefficients coefficients, GroupTerms<OnePass>& terms,
                                    Index place) {
  OnePass pass = given;  // A store might alias the original, forcing reloads.
  if constexpr (uniform) pass.f.cells = nullptr;
#pragma omp simd
  for (Index along = 0; along < count; ++along) {
    visit_inner_cell<solid>(pass, first, along, coefficients, terms, place);
  }
}

/// A source of one number gets a loop of its own. One loop for both kinds would make masked loads
/// from a null pointer, which are allowed but ten times slower.
template <bool solid, class OnePass>
auto inner_loop_for(const OnePass& pass) {
  if constexpr (requires { pass.f; }) {
    if (pass.f.cells == nullptr) return &visit_inner_cells<solid, true, OnePass>;
  }
  return &visit_inner_cells<solid, false, OnePass>;
}

/// Some columns of one line, whose terms start at `place`.
template <class OnePass>
void visit_line(const OnePass& pass, const GroupRun& run, Index line, Range columns,
                GroupTerms<OnePass>& terms, Index place) {
  const Grid& grid = run.grid;
  const auto inner_loop = grid.solid ? inner_loop_for<true>(pass) : inner_loop_for<false>(pass);
  const Index slab = line / grid.rows;
  const Index row = line % grid.rows;
  for (Index column = columns.begin, count = 0; column < columns.end; column += count) {
    const Cell cell = grid.cell(slab, row, column);
    const Index here = place + column - columns.begin;
    const bool inner = cell.left && cell.right && cell.behind && cell.ahead &&
                       (!cell.solid || (cell.above && cell.below));
    count = inner ? std::min(columns.end, grid.columns - 1) - column : 1;
    if (inner) {
      inner_loop(pass, cell, count, run.coefficients, terms, here);
    } else {
      visit_cell(pass, cell, run.coefficients, terms, here);
    }
  }
}

template <class OnePass>
HWY_FLATTEN void visit_groups(const OnePass& pass, const GroupRun& run) {
  const Grid& grid = run.grid;
  GroupTerms<OnePass> terms;
  for (Index group = run.groups.begin; group < run.groups.end; ++group) {
    const Index first = group * group_cells;
    const Index count = std::min<Index>(group_cells, grid.cells() - first);
    Index column = first % grid.columns;
    for (Index line = first / grid.columns, place = 0; place < count; ++line, column = 0) {
      const Range columns{column, std::min(grid.columns, column + count - place)};
      visit_line(pass, run, line, columns, terms, place);
      place += columns.size();
    }
    for (Index sum = 0; sum < std::ssize(terms); ++sum) {
      run.sums[sum * grid.groups() + group] = ordered_sum(terms[sum].data(), count);
    }
  }
}

void groups_f32(const Pass<float>& pass, const GroupRun& run) {
  std::visit([&](const auto& one) { visit_groups(one, run); }, pass);
}

void groups_f64(const Pass<double>& pass, const GroupRun& run) {
  std::visit([&](const auto& one) { visit_groups(one, run); }, pass);
}

}  // namespace
}  // namespace weft::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::host {

HWY_EXPORT(groups_f32);
HWY_EXPORT(groups_f64);

void run_groups(const Pass<float>& pass, const GroupRun& run) {
  HWY_DYNAMIC_DISPATCH(groups_f32)(pass, run);
}

void run_groups(const Pass<double>& pass, const GroupRun& run) {
  HWY_DYNAMIC_DISPATCH(groups_f64)(pass, run);
}

}  // namespace weft::host
#endif
