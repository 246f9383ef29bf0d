#include "fabric/core/block.hpp"

#include <bit>
#include <cstring>
#include <utility>

namespace weft::fabric {
namespace {

using Cursor = Block::Cursor;
using Loop = decltype(Block::loop);
using Floats = float __attribute__((vector_size(16)));
using Doubles = double __attribute__((vector_size(16)));

constexpr int lanes = 4;
constexpr int float_words = 2;

Word* place(Word* memory, const Cursor& cursor, int row, int column) {
  return memory + (cursor.first + row * cursor.row_step + column * cursor.step);
}

Bits read(const Operand& source, Word* memory, const Cursor& cursor, int row, int column) {
  return in_storage(source) ? load(place(memory, cursor, row, column), source.type) : source.value;
}

void one_by_one(const Block& block, const Instruction& instruction, Word* memory) {
  const auto& [to, a, b, c] = block.cursors;
  for (int row = 0; row < block.rows; ++row) {
    for (int column = 0; column < block.columns; ++column) {
      const Bits result = compute(
          instruction.op, instruction.type, read(instruction.a, memory, a, row, column),
          read(instruction.b, memory, b, row, column), read(instruction.c, memory, c, row, column));
      store(place(memory, to, row, column), instruction.destination.type, result);
    }
  }
}

/// A sum of products, with the running total kept out of memory.
void dot(const Block& block, const Instruction& /*instruction*/, Word* memory) {
  const auto [to, a, b, c] = block.cursors;
  for (int row = 0, rows = block.rows; row < rows; ++row) {
    float total = as_float(load(place(memory, to, row, 0), Type::f32));
    const Word* left = place(memory, a, row, 0);
    const Word* right = place(memory, b, row, 0);
    for (int count = block.columns; count > 0; --count, left += a.step, right += b.step) {
      total += as_float(load(left, Type::f32)) * as_float(load(right, Type::f32));
    }
    store(place(memory, to, row, 0), Type::f32, float_result(total));
  }
}

/// Likewise a plain sum, of the source `term`.
template <int term>
void sum(const Block& block, const Instruction& /*instruction*/, Word* memory) {
  const Cursor to = block.cursors[0];
  const Cursor from = block.cursors[term];
  for (int row = 0, rows = block.rows; row < rows; ++row) {
    float total = as_float(load(place(memory, to, row, 0), Type::f32));
    const Word* next = place(memory, from, row, 0);
    for (int count = block.columns; count > 0; --count, next += from.step)
      total += as_float(load(next, Type::f32));
    store(place(memory, to, row, 0), Type::f32, float_result(total));
  }
}

template <int count>
Floats load_lanes(const Word* from) {
  if constexpr (count == 1) return Floats{as_float(load(from, Type::f32))};
  std::conditional_t<count == lanes, Floats, double> bytes;
  std::memcpy(&bytes, from, sizeof bytes);
  if constexpr (count == lanes) {
    return bytes;
  } else {
    return std::bit_cast<Floats>(Doubles{bytes, 0});
  }
}

template <Op op>
Floats apply(Floats a, Floats b, Floats c) {
  if constexpr (op == Op::add) return a + b;
  if constexpr (op == Op::subtract) return a - b;
  if constexpr (op == Op::multiply) return a * b;
  if constexpr (op == Op::multiply_add) return a * b + c;
  if constexpr (op == Op::multiply_subtract) return a * b - c;
  if constexpr (op == Op::subtract_product) return c - a * b;
  return a;
}

void make_nans_alike(const Block& block, Word* memory) {
  for (int row = 0; row < block.rows; ++row) {
    for (int column = 0; column < block.columns; ++column) {
      Word* result = place(memory, block.cursors[0], row, column);
      store(result, Type::f32, float_result(as_float(load(result, Type::f32))));
    }
  }
}

/// Four adjacent floats at a time. `scalar` is the source, if any, that is the same throughout.
template <Op op, int scalar>
[[gnu::flatten]] void in_lanes(const Block& block, const Instruction& instruction, Word* memory) {
  const auto [to, a, b, c] = block.cursors;
  Floats same{};
  if constexpr (scalar >= 0) {
    const float value =
        as_float(read(instruction.sources()[scalar], memory, block.cursors[scalar + 1], 0, 0));
    same = Floats{value, value, value, value};
  }
  Word* out = memory + to.first;
  std::array<const Word*, 3> in{memory + a.first, memory + b.first, memory + c.first};
  const std::array<std::ptrdiff_t, 4> row_steps{to.row_step, a.row_step, b.row_step, c.row_step};
  Floats witness{};  // Becomes NaN if any result does.
  const auto run = [&]<int count>(std::ptrdiff_t at) {
    const auto source = [&](int i) {
      if (i >= source_count(op)) return Floats{};
      return i == scalar ? same : load_lanes<count>(in[i] + at);
    };
    const Floats result = apply<op>(source(0), source(1), source(2));
    std::memcpy(out + at, &result, count * sizeof(float));
    if constexpr (op != Op::move) witness += result;
  };

  const int columns = block.columns;
  const std::ptrdiff_t whole = std::ptrdiff_t{columns / lanes} * lanes * float_words;
  for (int rows = block.rows; rows > 0; --rows) {
    for (std::ptrdiff_t at = 0; at < whole; at += std::ptrdiff_t{lanes} * float_words) {
      run.template operator()<lanes>(at);
    }
    if ((columns & 2) != 0) run.template operator()<2>(whole);
    if ((columns & 1) != 0) run.template operator()<1>(std::ptrdiff_t{columns - 1} * float_words);
    out += row_steps[0];
    in = {in[0] + row_steps[1], in[1] + row_steps[2], in[2] + row_steps[3]};
  }
  if (std::isnan(witness[0] + witness[1] + witness[2] + witness[3])) make_nans_alike(block, memory);
}

template <Op op>
Loop lanes_for(int scalar) {
  return std::array{&in_lanes<op, -1>, &in_lanes<op, 0>, &in_lanes<op, 1>,
                    &in_lanes<op, 2>}[scalar + 1];
}

bool overlap(const Block& block, const Cursor& one, const Cursor& other) {
  const auto extent = [&](const Cursor& cursor) {
    std::pair words(cursor.first, cursor.first + float_words);
    for (const int reach :
         {cursor.step * (block.columns - 1), cursor.row_step * (block.rows - 1)}) {
      (reach < 0 ? words.first : words.second) += reach;
    }
    return words;
  };
  return extent(one).first < extent(other).second && extent(other).first < extent(one).second;
}

/// Whether a source can be read four elements at a time, before any of the four is written.
bool reads_in_lanes(const Block& block, const Cursor& source) {
  const Cursor& to = block.cursors[0];
  if (source.step != float_words) return false;
  if (source.row_step != to.row_step) return !overlap(block, source, to);
  const int lead = to.first - source.first;
  return lead <= 0 || lead >= lanes * float_words;
}

/// Whether the source `total` is the destination, which stays put, and the others lie elsewhere.
bool accumulates(const Block& block, const Instruction& instruction, int total) {
  const Cursor& to = block.cursors[0];
  for (int i = 1; i <= source_count(instruction.op); ++i) {
    const Cursor& source = block.cursors[i];
    const bool is_same =
        source.step == 0 && source.first == to.first && source.row_step == to.row_step;
    if (!in_storage(instruction.sources()[i - 1]) ||
        (i == total ? !is_same : overlap(block, to, source)))
      return false;
  }
  return true;
}

Loop quickest_loop(const Block& block, const Instruction& instruction) {
  const Cursor& to = block.cursors[0];
  if (instruction.type != Type::f32 || words_of(instruction.destination.type) != float_words)
    return one_by_one;
  if (to.step == 0) {
    if (instruction.op == Op::multiply_add && accumulates(block, instruction, 3)) return dot;
    if (instruction.op == Op::add && accumulates(block, instruction, 1)) return sum<2>;
    if (instruction.op == Op::add && accumulates(block, instruction, 2)) return sum<1>;
  }
  if (to.step != float_words) return one_by_one;

  int scalar = -1;
  for (int i = 0; i < source_count(instruction.op); ++i) {
    const Operand operand = instruction.sources()[i];
    const Cursor& source = block.cursors[i + 1];
    const bool still = source.step == 0 && source.row_step == 0;
    if (scalar < 0 && still && (!in_storage(operand) || !overlap(block, source, to))) {
      scalar = i;
    } else if (!reads_in_lanes(block, source)) {
      return one_by_one;
    }
  }
  switch (instruction.op) {
    case Op::move: return lanes_for<Op::move>(scalar);
    case Op::add: return lanes_for<Op::add>(scalar);
    case Op::subtract: return lanes_for<Op::subtract>(scalar);
    case Op::multiply: return lanes_for<Op::multiply>(scalar);
    case Op::multiply_add: return lanes_for<Op::multiply_add>(scalar);
    case Op::multiply_subtract: return lanes_for<Op::multiply_subtract>(scalar);
    case Op::subtract_product: return lanes_for<Op::subtract_product>(scalar);
    default: return one_by_one;
  }
}

std::array<Cursor, 4> cursors_of(const LoopNest& nest, const Indices& from) {
  std::array<Cursor, 4> cursors;
  for (int i = 0; i < std::ssize(cursors); ++i)
    cursors[i] = {nest.address(i, from), nest.walks[i].strides[0], nest.walks[i].strides[1]};
  return cursors;
}

}  // namespace

Block::Block(const Instruction& of, const LoopNest& nest, const Indices& from, int column_count,
             int row_count)
    : Block(of, cursors_of(nest, from), column_count, row_count) {}

Block::Block(const Instruction& of, const std::array<Cursor, 4>& ways, int column_count,
             int row_count)
    : columns(column_count), rows(row_count), cursors(ways) {
  bool seamless = true;  // Each row goes on where the last one ended.
  for (const Cursor& cursor : cursors) seamless &= cursor.row_step == cursor.step * columns;
  if (seamless) columns *= std::exchange(rows, 1);
  loop = quickest_loop(*this, of);
}

}  // namespace weft::fabric
