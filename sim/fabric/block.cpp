#include "fabric/block.hpp"

#include <array>
#include <cstring>

namespace weft::fabric {
namespace {

/// An operand's way through a block, in words.
struct Cursor {
  Word* place = nullptr;
  std::ptrdiff_t step = 0;
  std::ptrdiff_t row_step = 0;

  Word* at(int row, int column) const { return place + row * row_step + column * step; }
};
using Cursors = std::array<Cursor, 4>;  ///< The destination, a, b and c.

using Floats = float __attribute__((vector_size(16)));
using FloatBits = Bits __attribute__((vector_size(16)));
constexpr int lanes = 4;
constexpr int float_words = 2;

constexpr int source_count(Op op) { return op == Op::move ? 1 : op >= Op::multiply_add ? 3 : 2; }

template <Op op, class T>
T apply(T a, T b, T c) {
  if constexpr (op == Op::add) return a + b;
  if constexpr (op == Op::subtract) return a - b;
  if constexpr (op == Op::multiply) return a * b;
  if constexpr (op == Op::multiply_add) return a * b + c;
  if constexpr (op == Op::multiply_subtract) return a * b - c;
  if constexpr (op == Op::subtract_product) return c - a * b;
  return a;
}

/// Works out `count` adjacent elements at once. Each source points at as many.
template <Op op, int count>
void run_lanes(Word* to, const std::array<const Word*, 3>& from) {
  std::array<Floats, 3> in{};
  for (int i = 0; i < source_count(op); ++i) {
    if constexpr (count == lanes) {
      std::memcpy(&in[i], from[i], sizeof(Floats));
    } else if constexpr (count == 2) {
      using Doubles = double __attribute__((vector_size(16)));
      double pair = 0;
      std::memcpy(&pair, from[i], sizeof pair);
      in[i] = std::bit_cast<Floats>(Doubles{pair, 0});
    } else {
      in[i] = Floats{as_float(load(from[i], Type::f32))};
    }
  }
  const Floats out = apply<op>(in[0], in[1], in[2]);
  auto bits = std::bit_cast<FloatBits>(out);
  // NOLINTNEXTLINE(misc-redundant-expression): only a NaN differs from itself.
  if constexpr (op != Op::move) bits = out == out ? bits : quiet_nan;
  std::memcpy(to, &bits, count * sizeof(float));
}

template <Op op>
void run_in_lanes(const Cursors& cursors, const Block& block) {
  const auto [to, a, b, c] = cursors;
  const int columns = block.columns;
  for (int row = 0, rows = block.rows; row < rows; ++row) {
    Word* out = to.at(row, 0);
    std::array<const Word*, 3> in{a.at(row, 0), b.at(row, 0), c.at(row, 0)};
    const auto run = [&, a = a, b = b, c = c](auto count) {
      run_lanes<op, count>(out, in);
      out += count * float_words;
      in = {in[0] + count * a.step, in[1] + count * b.step, in[2] + count * c.step};
    };
    for (int left = columns; left >= lanes; left -= lanes)
      run(std::integral_constant<int, lanes>{});
    if ((columns & 2) != 0) run(std::integral_constant<int, 2>{});
    if ((columns & 1) != 0) run(std::integral_constant<int, 1>{});
  }
}

/// The words that a cursor touches lie in [low, high).
struct Extent {
  const Word* low;
  const Word* high;

  Extent(const Cursor& cursor, const Block& block) : low(cursor.place), high(low + float_words) {
    for (const auto reach :
         {cursor.step * (block.columns - 1), cursor.row_step * (block.rows - 1)}) {
      (reach < 0 ? low : high) += reach;
    }
  }
  bool overlaps(const Extent& other) const { return low < other.high && other.low < high; }
};

/// Whether a source can be read four elements at a time, before any of the four is written.
bool reads_in_lanes(const Cursor& source, const Cursor& to, const Block& block) {
  if (source.step != float_words) return false;
  if (source.row_step != to.row_step) return !Extent(source, block).overlaps({to, block});
  const std::ptrdiff_t lead = to.place - source.place;
  return lead <= 0 || lead >= std::ptrdiff_t{lanes} * float_words;
}

template <Op op>
bool try_lanes(Cursors cursors, const Block& block) {
  const Cursor& to = cursors[0];
  if (to.step != float_words) return false;
  std::array<FloatBits, 3> scalars;
  for (int i = 0; i < source_count(op); ++i) {
    Cursor& source = cursors[i + 1];
    if (source.step == 0 && source.row_step == 0 && !Extent(source, block).overlaps({to, block})) {
      scalars[i] = FloatBits{} + load(source.place, Type::f32);
      source.place = reinterpret_cast<Word*>(&scalars[i]);
    } else if (!reads_in_lanes(source, to, block)) {
      return false;
    }
  }
  run_in_lanes<op>(cursors, block);
  return true;
}

/// A sum of products, with the running total kept out of memory.
bool try_dot(const Cursors& cursors, const Block& block) {
  const auto& [to, a, b, c] = cursors;
  if (to.step != 0 || c.step != 0 || c.place != to.place || c.row_step != to.row_step) return false;
  const Extent totals(to, block);
  if (totals.overlaps({a, block}) || totals.overlaps({b, block})) return false;
  for (int row = 0; row < block.rows; ++row) {
    float total = as_float(load(to.at(row, 0), Type::f32));
    for (int column = 0; column < block.columns; ++column) {
      total += as_float(load(a.at(row, column), Type::f32)) *
               as_float(load(b.at(row, column), Type::f32));
    }
    store(to.at(row, 0), Type::f32, float_result(total));
  }
  return true;
}

bool try_floats(Op op, const Cursors& cursors, const Block& block) {
  switch (op) {
    case Op::move: return try_lanes<Op::move>(cursors, block);
    case Op::add: return try_lanes<Op::add>(cursors, block);
    case Op::subtract: return try_lanes<Op::subtract>(cursors, block);
    case Op::multiply: return try_lanes<Op::multiply>(cursors, block);
    case Op::multiply_add:
      return try_dot(cursors, block) || try_lanes<Op::multiply_add>(cursors, block);
    case Op::multiply_subtract: return try_lanes<Op::multiply_subtract>(cursors, block);
    case Op::subtract_product: return try_lanes<Op::subtract_product>(cursors, block);
    default: return false;
  }
}

void run_one_by_one(const Instruction& instruction, const Cursors& cursors, const Block& block) {
  for (int row = 0; row < block.rows; ++row) {
    for (int column = 0; column < block.columns; ++column) {
      const Bits a = load(cursors[1].at(row, column), instruction.a.type);
      const Bits b = load(cursors[2].at(row, column), instruction.b.type);
      const Bits c = load(cursors[3].at(row, column), instruction.c.type);
      store(cursors[0].at(row, column), instruction.destination.type,
            checked_compute(instruction, a, b, c));
    }
  }
}

}  // namespace

void run_block(const Instruction& instruction, const Shape& shape, const Block& block,
               const Frame& frame) {
  const std::array operands{&instruction.destination, &instruction.a, &instruction.b,
                            &instruction.c};
  std::array<std::array<Word, float_words>, 4> immediates;
  Cursors cursors;
  bool all_floats = instruction.type == Type::f32;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Operand& operand = *operands[i];
    if (operand.kind == Operand::Kind::direct || operand.kind == Operand::Kind::element) {
      const Walk& walk = shape.walks[i];
      cursors[i] = {frame.at(shape.address(walk, block.from)), walk.strides[0], walk.strides[1]};
    } else {
      store(immediates[i].data(), Type::raw, operand.value);
      cursors[i] = {.place = immediates[i].data()};
    }
    all_floats &= words_of(operand.type) == float_words;
  }
  if (!all_floats || !try_floats(instruction.op, cursors, block)) {
    run_one_by_one(instruction, cursors, block);
  }
}

}  // namespace weft::fabric
