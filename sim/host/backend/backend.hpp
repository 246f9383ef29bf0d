// What the methods need of a device. Only the CPU implements it.
#pragma once

#include <memory>
#include <vector>

#include "host/backend/passes.hpp"

namespace weft::host {

/// Jacobi or red-black sweeps from the problem's start, however the device does them fastest.
template <class T>
class Sweeper {
 public:
  virtual ~Sweeper() = default;

  /// Does one sweep or more, and adds their residuals. It goes no further than sweep `until`, nor
  /// past a sweep that has a verdict().
  virtual void advance(std::vector<double>& residuals, Index until) = 0;

  /// As an array of the back end, which holds until the next call of any of these.
  virtual const T* field() = 0;
  virtual void set_field(const T* array) = 0;
};

/// It serves one problem, which must outlive it. An array has a value for each cell, lies in the
/// device's memory, and lasts as long as the back end.
template <class T>
class Backend {
 public:
  virtual ~Backend() = default;

  virtual T* zeros() = 0;
  virtual T* array_of(const Values& values) = 0;
  virtual SourceTerm<T> source() const = 0;
  virtual void copy(const T* from, T* to) = 0;
  /// In the order of Values. The array may not be used again.
  virtual std::vector<T> take(const T* array) = 0;

  /// A batch is begin(), any number of passes, and end(), which waits for them.
  virtual void begin(const Tally& tally) = 0;
  virtual void run(const Pass<T>& pass) = 0;
  virtual Tally end() = 0;

  virtual std::unique_ptr<Sweeper<T>> sweeper() = 0;
};

template <class T>
std::unique_ptr<Backend<T>> cpu_backend(const Problem& problem, int threads);

}  // namespace weft::host
