// Setting a variable for the length of a C++ scope.
#pragma once

#include <utility>

namespace weft::tungsten {

/// Gives a variable a value for as long as it lives.
template <class T>
class [[nodiscard]] Override {
 public:
  Override(T& variable, T value)
      : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = std::move(before_); }

 private:
  T& variable_;
  T before_;
};

}  // namespace weft::tungsten
