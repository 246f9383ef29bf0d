// What the tests of the host solver share.
#pragma once

#include <gmock/gmock.h>

#include <array>
#include <cstring>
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

}  // namespace weft::host
