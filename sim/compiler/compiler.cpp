#include "compiler/compiler.hpp"

#include <filesystem>

#include "compiler/assign/memory.hpp"
#include "compiler/assign/queues.hpp"
#include "compiler/assign/threads.hpp"
#include "compiler/check/checker.hpp"
#include "compiler/lower/lowering.hpp"
#include "compiler/parse/parser.hpp"

namespace weft::compiler {

struct ParsedKernel {
  ast::Program program;
};

std::shared_ptr<const ParsedKernel> parse_kernel(const Source& source, const SourceSearch& search) {
  return std::make_shared<ParsedKernel>(ParsedKernel{parse(source, search)});
}

KernelInterface interface_of(const ParsedKernel& parsed) { return parsed.program.interface; }

Kernel compile_kernel(const ParsedKernel& parsed, const std::vector<ParamValue>& params,
                      const MachineSpec& machine, std::vector<Diagnostic>& diagnostics) {
  const ast::Program& program = parsed.program;
  diagnostics.insert(diagnostics.end(), program.notes.begin(), program.notes.end());
  const Tree tree = check(program, params, machine);
  diagnostics.insert(diagnostics.end(), tree.remarks.begin(), tree.remarks.end());
  const MemoryMap memory(tree, machine);

  Kernel kernel{.name = std::filesystem::path(program.source->name).stem(),
                .source = program.source};
  const ThreadPlan threads = Lowering(memory, machine, kernel, diagnostics).run(tree);
  assign_queues(tree.sockets, machine, kernel);
  assign_threads(threads, machine, kernel);
  memory.load(kernel);
  remove_idle_instructions(kernel.code);
  return kernel;
}

}  // namespace weft::compiler
