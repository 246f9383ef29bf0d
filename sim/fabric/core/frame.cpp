#include "fabric/core/frame.hpp"

namespace weft::fabric {

void throw_division_by_zero() { throw Fault{.kind = Fault::Kind::divide_by_zero}; }

Place Frame::locate(const Access& access) const {
  std::int64_t address = integer(access.base) + access.offset;
  for (const Subscript& subscript : access.subscripts) {
    std::int64_t index = subscript.constant;
    for (const Term& term : subscript.terms) {
      std::int64_t product = times(term.coefficient, integer(term.first));
      if (term.second.kind != Operand::Kind::none) product = times(product, integer(term.second));
      index = plus(index, product);
    }
    index = static_cast<std::int32_t>(index);
    if (index < 0 || index >= subscript.bound) return {.broken = &subscript, .index = index};
    address += index * subscript.stride;
  }
  return {address};
}

Word* Frame::element(const Operand& operand) const {
  const Place place = locate(kernel_->accesses[operand.value]);
  return place.broken == nullptr && holds(place.address, operand.type) ? at(place.address)
                                                                       : nullptr;
}

[[gnu::flatten, gnu::noinline]] Bits Frame::read_element(const Operand& operand) const {
  const Word* place = element(operand);
  return place != nullptr ? load(place, operand.type)
                          : use_registers(*path_, operand, std::nullopt);
}

[[gnu::flatten, gnu::noinline]] void Frame::write_element(const Operand& operand, Bits bits) const {
  if (Word* place = element(operand)) return store(place, operand.type, bits);
  use_registers(*path_, operand, bits);
}

void Frame::push(const Fifo& fifo, Bits bits) const {
  const std::int32_t size = fifo_size(fifo);
  store(at(fifo_element(fifo, size)), fifo.type, bits);
  store(at(fifo.counters + 2), Type::i32, size + 1);
}

Bits Frame::pop(const Fifo& fifo) const {
  const Bits head = load(at(fifo_element(fifo, 0)), fifo.type);
  store(at(fifo.counters), Type::i32, (counter(fifo.counters) + 1) % fifo.capacity);
  store(at(fifo.counters + 2), Type::i32, fifo_size(fifo) - 1);
  return head;
}

}  // namespace weft::fabric
