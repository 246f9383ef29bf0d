// Slow or big tests run only under `./dev test --full`, which sets WEFT_FULL.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

namespace weft {

inline bool is_full_run() { return std::getenv("WEFT_FULL") != nullptr; }

}  // namespace weft

#define SKIP_UNLESS_FULL_RUN() \
  if (!::weft::is_full_run()) GTEST_SKIP() << "needs WEFT_FULL=1"
