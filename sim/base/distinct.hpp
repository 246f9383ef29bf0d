// Makes a list hold each value once.
#pragma once

#include <algorithm>
#include <vector>

namespace weft {

template <class T>
void sort_distinct(std::vector<T>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace weft
