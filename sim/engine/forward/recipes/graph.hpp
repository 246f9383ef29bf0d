// Values as expressions of what a PE held when a period began, and of what it was given since.
//
// Equal expressions are one node. So two PEs that work out the same things get the same nodes, even
// if their threads took turns in different orders, and copies and loop counting leave no trace.
#pragma once

#include <array>
#include <cstdint>

#include "base/interner.hpp"
#include "image/arithmetic.hpp"

namespace weft::engine::forward {

/// A node comes after its arguments. Node 0 is the constant 0.
using NodeId = std::uint32_t;

struct Node {
  enum class Kind : std::uint8_t {
    constant,   ///< Its bits.
    cell,       ///< The even address of two words of storage.
    reading,    ///< The number of a Reading, and a Part.
    received,   ///< A socket, and how many wavelets were received on it before.
    operation,  ///< Three nodes.
  };
  enum Part : std::uint8_t { low, high, step };

  Kind kind = Kind::constant;
  Op op = Op::move;
  Type type = Type::raw;
  std::array<std::uint32_t, 3> arguments{};

  bool is_operation() const { return kind == Kind::operation; }
  std::uint64_t hash() const {
    return hash_of(
        static_cast<int>(kind) << 16 | static_cast<int>(op) << 8 | static_cast<int>(type),
        arguments[0], arguments[1], arguments[2]);
  }
  friend bool operator==(const Node&, const Node&) = default;
};

/// As `compute`, but a division by 0 gives 0. A guard sees to it that no such result is used.
[[gnu::always_inline]] inline Bits compute_anyway(Op op, Type type, Bits a, Bits b, Bits c) {
  return divides_by_zero(op, type, b) ? 0 : compute(op, type, a, b, c);
}

class Graph {
 public:
  /// Of host memory, with its place in the table.
  static constexpr std::size_t node_bytes = sizeof(Node) + 16;

  Graph() { constant(0); }

  const Node& operator[](NodeId id) const { return nodes_[id]; }
  std::uint32_t size() const { return nodes_.size(); }
  bool is_constant(NodeId id) const { return nodes_[id].kind == Node::Kind::constant; }

  NodeId leaf(Node::Kind kind, std::uint32_t first, std::uint32_t second = 0) {
    return nodes_.intern({.kind = kind, .arguments = {first, second}});
  }
  NodeId constant(Bits bits) { return leaf(Node::Kind::constant, bits); }

  NodeId apply(Op op, Type type, NodeId a, NodeId b = 0, NodeId c = 0) {
    if (op == Op::move && is_held_as(type, a)) return a;
    if (!is_constant(a) || !is_constant(b) || !is_constant(c))
      return nodes_.intern({Node::Kind::operation, op, type, {a, b, c}});
    const auto bits = [&](NodeId id) { return nodes_[id].arguments[0]; };
    return constant(compute_anyway(op, type, bits(a), bits(b), bits(c)));
  }
  NodeId wrap(Type type, NodeId value) { return apply(Op::move, type, value); }

 private:
  bool is_held_as(Type type, NodeId id) const {
    if (words_of(type) == 2) return true;
    const Node& node = nodes_[id];
    return node.is_operation() && node.type == type && node.op != Op::to_float;
  }

  Interner<Node> nodes_;
};

}  // namespace weft::engine::forward
