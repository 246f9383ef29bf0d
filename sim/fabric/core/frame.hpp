// A PE's memory and registers, as its instructions see them.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>

#include "base/ids.hpp"
#include "fabric/observe/snapshot.hpp"
#include "image/arithmetic.hpp"
#include "image/kernel.hpp"

namespace weft::fabric {

inline bool is_socket(const Operand& operand) { return operand.kind == Operand::Kind::socket; }
/// In memory or a register.
inline bool in_storage(const Operand& operand) {
  return operand.kind == Operand::Kind::direct || operand.kind == Operand::Kind::element;
}
inline Bits load(const Word* place, Type type) {
  switch (type) {
    case Type::f16:
    case Type::i16:
    case Type::u16: return wrap(type, *place);
    case Type::f32:
    case Type::i32:
    case Type::u32:
    case Type::raw: break;
  }
  Bits bits = 0;
  std::memcpy(&bits, place, sizeof bits);
  return bits;
}

inline void store(Word* place, Type type, Bits bits) {
  switch (type) {
    case Type::f16:
    case Type::i16:
    case Type::u16: *place = static_cast<Word>(bits); return;
    case Type::f32:
    case Type::i32:
    case Type::u32:
    case Type::raw: break;
  }
  std::memcpy(place, &bits, sizeof bits);
}

[[noreturn]] void throw_division_by_zero();

inline Bits checked_compute(Op op, Type type, Bits a, Bits b, Bits c) {
  if (divides_by_zero(op, type, b)) throw_division_by_zero();
  return compute(op, type, a, b, c);
}

/// Where an element lies, whether or not there is memory there.
struct Place {
  std::int64_t address = 0;
  const Subscript* broken =
      nullptr;             ///< The first that is out of bounds. Then there is no address,
  std::int64_t index = 0;  ///< and this is its value.

  Fault fault(const Access& access) const {
    return {
        .kind = Fault::Kind::index, .value = index, .bound = broken->bound, .text = access.name};
  }
};

struct Datapath;

/// For an element that is not in memory: reads the machine's registers that it lies on or, given a
/// value, writes them. If there are none, see Datapath::stray. It is in registers.cpp.
Bits use_registers(Datapath& path, const Operand& element, std::optional<Bits> value);

class Frame {
 public:
  /// Only the frame of a Datapath may read or write an element.
  Frame(Word* memory, const Kernel& kernel, Datapath* path = nullptr)
      : memory_(memory), kernel_(&kernel), path_(path) {}

  const Kernel& kernel() const { return *kernel_; }
  Word* at(std::int64_t address) const { return memory_ + address; }

  /// Of any operand but a channel. None reads as 0.
  Bits read(const Operand& operand) const {
    if (operand.kind == Operand::Kind::direct) return load(at(operand.value), operand.type);
    if (operand.kind == Operand::Kind::element) return read_element(operand);
    return static_cast<Bits>(operand.value);
  }

  void write(const Operand& operand, Bits bits) const {
    if (operand.kind != Operand::Kind::direct) return write_element(operand, bits);
    store(at(operand.value), operand.type, bits);
  }

  /// Of a direct or immediate operand.
  std::int64_t integer(const Operand& operand) const {
    const bool direct = operand.kind == Operand::Kind::direct;
    return as_integer(operand.type, direct ? load(at(operand.value), operand.type) : operand.value);
  }

  Place locate(const Access& access) const;
  bool holds(std::int64_t address, Type type) const {
    return address >= 0 && address + words_of(type) <= std::ssize(kernel_->memory);
  }

  /// Of the descriptor at an address. Null if it has none.
  const DescriptorShape* shape_of(std::int32_t descriptor) const {
    const std::size_t number = *at(descriptor);
    return number > 0 && number <= kernel_->shapes.size() ? &kernel_->shapes[number - 1] : nullptr;
  }

  /// Moves the walk of a descriptor on. Returns where it was, in words from the start of its array.
  std::int64_t step(std::int32_t descriptor, const DescriptorShape& shape) const {
    Word* place = at(descriptor + descriptor_place_word);
    const std::int64_t offset = shape.offset(load(place, Type::u32));
    store(place, Type::u32, shape.place_after(load(place, Type::u32)));
    return offset;
  }

  /// The address of the element that lies behind so many others.
  std::int64_t fifo_element(const Fifo& fifo, std::int32_t behind) const {
    return fifo.address +
           (std::int64_t{counter(fifo.counters)} + behind) % fifo.capacity * words_of(fifo.type);
  }
  std::int32_t fifo_size(const Fifo& fifo) const { return counter(fifo.counters + 2); }
  void push(const Fifo& fifo, Bits bits) const;
  Bits pop(const Fifo& fifo) const;

 private:
  /// Null if it is out of bounds, or not in memory.
  Word* element(const Operand& operand) const;
  Bits read_element(const Operand& operand) const;
  void write_element(const Operand& operand, Bits bits) const;
  std::int32_t counter(std::int32_t address) const {
    return static_cast<std::int32_t>(load(at(address), Type::i32));
  }

  Word* memory_;
  const Kernel* kernel_;
  Datapath* path_;
};

/// Arithmetic that wraps, and so leaves the low 32 bits of an index right.
inline std::int64_t times(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
}
inline std::int64_t plus(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

}  // namespace weft::fabric
