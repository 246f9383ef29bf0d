// What the tests of the host solver share.
#pragma once

#include <gmock/gmock.h>

#include <array>
#include <chrono>
#include <cstring>
#include <thread>
#include <vector>

#include "base/error.hpp"
#include "host/solver.hpp"

namespace weft::host {

inline constexpr std::array every_method{Method::jacobi, Method::rbgs, Method::sor, Method::cg,
                                         Method::pipelined_cg};

template <class T>
inline constexpr Precision precision_of = sizeof(T) == 4 ? Precision::f32 : Precision::f64;

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0;
}

inline auto refuses(const char* code, const char* words) {
  return testing::ThrowsMessage<Error>(
      testing::AllOf(testing::HasSubstr(code), testing::HasSubstr(words)));
}

/// Interrupts a solve that would go on for ever.
inline void expect_interrupt_leaves_the_sweeps_done(Problem problem) {
  std::atomic<bool> interrupt = false;
  problem.maxit = 1'000'000'000;
  problem.interrupt = &interrupt;
  const std::jthread user{[&] {
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
    interrupt = true;
  }};
  const Solution cut_short = solve(problem);
  EXPECT_EQ(cut_short.stop, Stop::interrupted);
  problem.interrupt = nullptr;
  problem.maxit = cut_short.sweeps;
  EXPECT_TRUE(solve(problem).field == cut_short.field);
}

}  // namespace weft::host
