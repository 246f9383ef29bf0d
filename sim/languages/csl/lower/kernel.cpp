#include "languages/csl/lower/kernel.hpp"

#include <filesystem>

#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/evaluate/recursion.hpp"

namespace weft::csl {
namespace {

void check_memory(const Kernel& kernel, const TileCode& code, const MachineSpec& machine) {
  if (kernel.budget.memory_words <= machine.core.memory_words) return;
  fail(Code{"csl-memory"}, code.span,
       "`{}` needs {} bytes for its data and about {} for its code, and a PE has {}",
       kernel.source->name, 2 * kernel.memory.size(), 2 * kernel.code_words,
       2 * machine.core.memory_words);
}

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
};

}  // namespace

TileProgram compile_tile(Program& program, const TileCode& code,
                         const std::set<const Node*>& recursive_calls) {
  Unit unit(program);
  unit.recursive_calls = recursive_calls;
  const Node file{.span = {code.file->source}};
  unit.at = &file;
  Kernel& kernel = unit.builder.kernel;
  kernel.source = code.file->source;
  kernel.name = std::filesystem::path(kernel.source->name).stem();
  kernel.lenient = program.options.lenient;

  Frame top{&import_module(unit, *code.file, code.params, code.span)};
  start_modules(unit);
  unit.frame = &top;
  unit.is_comptime = false;
  emit_dispatcher(unit);
  if (recursive_calls.empty()) {
    const std::set<const Node*> found = find_recursive_calls(unit);
    if (!found.empty()) return compile_tile(program, code, found);
  }
  make_sockets(unit);

  TileProgram tile{std::move(unit.code()).finish(program.machine),
                   std::move(unit.resources.colors)};
  tile.kernel.budget.microthreads =
      std::min<int>(tile.kernel.threads - 1,
                    std::ranges::count_if(tile.kernel.operations, &VectorOperation::asynchronous));
  tile.kernel.budget.memory_words =
      static_cast<int>(tile.kernel.memory.size()) + tile.kernel.code_words;
  check_memory(tile.kernel, code, program.machine);
  return tile;
}

std::string fingerprint_of(const Kernel& kernel) {
  Fingerprint print;
  print.add(kernel.source.get(), kernel.code, kernel.accesses, kernel.operations, kernel.fifos,
            kernel.vector_fifos, kernel.sockets, kernel.tasks, kernel.jump_table, kernel.messages,
            kernel.symbols, kernel.memory, kernel.registers, kernel.blocked_microthreads,
            kernel.host.exports, kernel.host.task, kernel.host.streams_in, kernel.host.streams_out);
  return std::move(print.bytes);
}

}  // namespace weft::csl
