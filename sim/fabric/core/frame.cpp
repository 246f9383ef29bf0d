#include "fabric/core/frame.hpp"

namespace weft::fabric {
namespace {

[[noreturn, gnu::noinline]] void out_of_bounds(Fault::Kind kind, const Access& access,
                                               std::int64_t value, std::int64_t bound) {
  throw Fault{.kind = kind, .value = value, .bound = bound, .text = access.name};
}

}  // namespace

void throw_division_by_zero() { throw Fault{.kind = Fault::Kind::divide_by_zero}; }

std::int64_t Frame::address(const Access& access) const {
  std::int64_t address = integer(access.base) + access.offset;
  for (const Subscript& subscript : access.subscripts) {
    std::int64_t index = subscript.constant;
    for (const Term& term : subscript.terms) {
      std::int64_t product = times(term.coefficient, integer(term.first));
      if (term.second.kind != Operand::Kind::none) product = times(product, integer(term.second));
      index = plus(index, product);
    }
    index = static_cast<std::int32_t>(index);
    if (index < 0 || index >= subscript.bound) {
      out_of_bounds(Fault::Kind::index, access, index, subscript.bound);
    }
    address += index * subscript.stride;
  }
  return address;
}

[[gnu::flatten]] Word* Frame::element(const Operand& operand) const {
  const Access& access = kernel_->accesses[operand.value];
  const std::int64_t place = address(access);
  const std::int64_t words = std::ssize(kernel_->memory);
  if (place < 0 || place + words_of(operand.type) > words) {
    out_of_bounds(Fault::Kind::address, access, place, words);
  }
  return at(place);
}

void Frame::push(const Fifo& fifo, Bits bits) const {
  const std::int32_t size = fifo_size(fifo);
  const std::int64_t slot = (counter(fifo.counters) + size) % fifo.capacity;
  store(at(fifo.address + slot * words_of(fifo.type)), fifo.type, bits);
  store(at(fifo.counters + 2), Type::i32, size + 1);
}

Bits Frame::pop(const Fifo& fifo) const {
  const std::int64_t head = counter(fifo.counters);
  store(at(fifo.counters), Type::i32, (head + 1) % fifo.capacity);
  store(at(fifo.counters + 2), Type::i32, fifo_size(fifo) - 1);
  return load(at(fifo.address + head * words_of(fifo.type)), fifo.type);
}

}  // namespace weft::fabric
