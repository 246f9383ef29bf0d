// A PE's memory and registers, holding nodes in place of bits.
#pragma once

#include <vector>

#include "engine/forward/recipes/graph.hpp"
#include "image/kernel.hpp"

namespace weft::engine::forward {

class Storage {
 public:
  Storage(const Kernel& kernel, Graph& graph)
      : graph_(graph),
        zero_(std::ssize(kernel.registers)),
        words_(kernel.registers.size() + kernel.memory.size() + 1) {}

  NodeId load(std::int64_t address, Type type) {
    const Half low = half_at(address);
    if (words_of(type) == 1) return graph_.wrap(type, low_bits(low));
    const Half high = half_at(address + 1);
    if (low.node == high.node && !low.is_high && high.is_high) return low.node;
    return join(low_bits(low), low_bits(high));
  }

  void store(std::int64_t address, Type type, NodeId value) {
    for (int i = 0; i < words_of(type); ++i) words_[zero_ + address + i] = {value, i == 1, true};
  }

  /// The cells that were read before they were written. No others bear on what the PE does.
  const std::vector<NodeId>& cells_read() const { return cells_read_; }

  /// Adds to those the cells that were only written.
  void read_all_written() {
    for (std::int64_t even = -zero_; zero_ + even + 1 < std::ssize(words_); even += 2) {
      if (words_[zero_ + even].is_set || words_[zero_ + even + 1].is_set)
        cells_read_.push_back(graph_.leaf(Node::Kind::cell, static_cast<std::uint32_t>(even)));
    }
  }

  /// The low words of two values, as one.
  NodeId join(NodeId low, NodeId high) {
    return graph_.apply(Op::bit_or, Type::u32, graph_.wrap(Type::u16, low),
                        graph_.apply(Op::shift_left, Type::u32, high, graph_.constant(16)));
  }
  /// One word of a value, in the low half of the result.
  NodeId word_of(NodeId value, int word) {
    return word == 0 ? value : graph_.apply(Op::shift_right, Type::u32, value, graph_.constant(16));
  }

 private:
  /// A word is half of a node, since arrays of both widths may share it.
  struct Half {
    NodeId node : 30 = 0;
    bool is_high : 1 = false;
    bool is_set : 1 = false;
  };

  NodeId low_bits(Half half) { return word_of(half.node, half.is_high ? 1 : 0); }

  Half half_at(std::int64_t address) {
    if (const Half half = words_[zero_ + address]; half.is_set) return half;
    const std::int64_t even = address & ~1;
    const NodeId cell = graph_.leaf(Node::Kind::cell, static_cast<std::uint32_t>(even));
    cells_read_.push_back(cell);
    for (const int i : {0, 1}) {
      if (Half& half = words_[zero_ + even + i]; !half.is_set) half = {cell, i == 1, true};
    }
    return words_[zero_ + address];
  }

  Graph& graph_;
  std::int64_t zero_;  ///< Where address 0 lies in `words_`.
  std::vector<Half> words_;
  std::vector<NodeId> cells_read_;
};

}  // namespace weft::engine::forward
