#include "languages/csl/layout/fingerprint.hpp"

#include <span>

namespace weft::csl {
namespace {

class Fingerprint {
 public:
  template <class... Fields>
  void add(const Fields&... fields) {
    (put(fields), ...);
  }
  std::string bytes;

 private:
  template <class Plain>
  requires std::is_arithmetic_v<Plain> || std::is_enum_v<Plain>
  void put(const Plain& plain) {
    bytes.append(reinterpret_cast<const char*>(&plain), sizeof plain);
  }
  void put(const void* identity) { put(reinterpret_cast<std::uintptr_t>(identity)); }
  void put(const std::ranges::range auto& items) {
    put(items.size());
    if constexpr (std::is_integral_v<std::ranges::range_value_t<decltype(items)>>) {
      bytes.append(reinterpret_cast<const char*>(items.data()), std::span(items).size_bytes());
    } else {
      for (const auto& item : items) put(item);
    }
  }
  template <class T>
  void put(const std::optional<T>& maybe) {
    add(maybe.has_value(), maybe.value_or(T{}));
  }
  void put(const Operand& it) { add(it.kind, it.type, it.value); }
  void put(const Instruction& it) {
    add(it.op, it.type, it.cycles, it.operands(), it.target, it.span.file.get(), it.span.offset);
  }
  void put(const Term& it) { add(it.coefficient, it.first); }
  void put(const Subscript& it) { add(it.constant, it.terms, it.bound, it.stride); }
  void put(const Access& it) { add(it.name, it.base, it.offset, it.subscripts); }
  void put(const VectorOperand& it) { add(it.type, it.scalar, it.descriptor, it.descriptor_words); }
  void put(const VectorOperation& it) {
    add(it.op, it.type, it.destination, it.sources, it.index, it.microthread, it.on_end,
        it.on_control, it.outcome, it.asynchronous, it.single, it.drops_data);
  }
  void put(const Fifo& it) { add(it.address, it.capacity, it.counters); }
  void put(const VectorFifo& it) {
    add(it.fifo, it.lengths, it.when_empty, it.when_full, it.after_push, it.after_pop);
  }
  void put(const Socket& it) { add(it.input, it.output); }
  void put(const Task& it) {
    add(it.entry, it.control_entry, it.trigger, it.socket, it.active, it.blocked, it.urgent);
  }
  void put(const Message::Part& it) { add(it.text, it.value); }
  void put(const Message& it) { add(it.parts); }
  void put(const Symbol& it) { add(it.name, it.type, it.address, it.shape); }
  void put(const Export& it) { add(it.name, it.kind, it.address, it.number); }
  void put(const Rule& it) {
    add(it.inputs.bits, it.outputs.bits, it.swap, it.inherits_inputs, it.inherits_outputs);
  }
  void put(const Route& it) {
    add(it.color, it.positions, it.start, it.ring, it.pop, it.torn_down);
  }
  void put(const CounterFilter& it) {
    add(it.limit, it.last_kept, it.start, it.kind, it.second_limit, it.counts_data,
        it.counts_control, it.keeps_only_control);
  }
  void put(const ColorFilter& it) { add(it.color, it.counter); }
};

}  // namespace

std::string fingerprint_of(const Kernel& kernel) {
  Fingerprint print;
  print.add(kernel.source.get(), kernel.code, kernel.accesses, kernel.operations, kernel.fifos,
            kernel.vector_fifos, kernel.sockets, kernel.tasks, kernel.jump_table, kernel.messages,
            kernel.symbols, kernel.memory, kernel.registers, kernel.blocked_microthreads,
            kernel.host.exports, kernel.host.task, kernel.host.streams_in, kernel.host.streams_out);
  return std::move(print.bytes);
}

std::string fingerprint_of(const TileKind& kind) {
  Fingerprint print;
  print.add(kind.kernel, kind.routes, kind.filters);
  return std::move(print.bytes);
}

}  // namespace weft::csl
