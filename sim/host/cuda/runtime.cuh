// CUDA's errors as Weft's, and memory on the card.
#pragma once

#include <cuda_runtime.h>

#include <memory>

#include "host/cuda/card.hpp"

namespace weft::host {

inline void must(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next solve in this process would find it again.
  fail_card(cudaGetErrorString(status));
}

struct FreeOnCard {
  void operator()(void* memory) const { cudaFree(memory); }
};
template <class T>
using OnCard = std::unique_ptr<T, FreeOnCard>;

template <class T>
OnCard<T> zeros_on_card(Index count) {
  const std::size_t bytes = count * sizeof(T);
  T* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    fail_card_memory(static_cast<double>(bytes));
  }
  must(status);
  OnCard<T> owned{memory};
  must(cudaMemset(memory, 0, bytes));
  return owned;
}

}  // namespace weft::host
