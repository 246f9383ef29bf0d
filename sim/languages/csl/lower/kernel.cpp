#include "languages/csl/lower/kernel.hpp"

#include <filesystem>

#include "languages/csl/evaluate/evaluate.hpp"

namespace weft::csl {
namespace {

void check_memory(const Kernel& kernel, const TileCode& code, const MachineSpec& machine) {
  if (kernel.budget.memory_words <= machine.core.memory_words) return;
  fail(Code{"csl-memory"}, code.span,
       "`{}` needs {} bytes for its data and about {} for its code, and a PE has {}",
       kernel.source->name, 2 * kernel.memory.size(), 2 * kernel.code_words,
       2 * machine.core.memory_words);
}

TileProgram compile_with(Program& program, const TileCode& code, StackPlan plan) {
  Unit unit(program);
  unit.stack.plan = plan;
  const Node file{.span = {code.file->source}};
  unit.at = &file;
  Kernel& kernel = unit.builder.kernel;
  kernel.source = code.file->source;
  kernel.name = std::filesystem::path(kernel.source->name).stem();
  kernel.lenient = program.options.lenient;

  Frame top{&import_module(unit, *code.file, adopted(unit, code.params), code.span)};
  start_modules(unit);
  unit.frame = &top;
  unit.is_comptime = false;
  emit_dispatcher(unit);
  if (plan_for_recursion(unit, plan)) return compile_with(program, code, std::move(plan));
  make_sockets(unit);

  TileProgram tile{std::move(unit.code()).finish(program.machine),
                   std::move(unit.resources.colors)};
  reserve_stack(unit, tile.kernel);
  tile.kernel.budget.microthreads =
      std::min<int>(tile.kernel.threads - 1,
                    std::ranges::count_if(tile.kernel.operations, &VectorOperation::asynchronous));
  tile.kernel.budget.memory_words =
      static_cast<int>(tile.kernel.memory.size()) + tile.kernel.code_words;
  check_memory(tile.kernel, code, program.machine);
  return tile;
}

}  // namespace

TileProgram compile_tile(Program& program, const TileCode& code) try {
  return compile_with(program, code, {});
} catch (const Error& problem) {
  if (problem.diagnostics().front().code != "csl-memory") throw;
  try {
    return compile_with(program, code, {.takes_all_arrays = true});
  } catch (const Error& second) {
    // The first names a variable. But the second may have got further, to another kind of mistake.
    throw second.diagnostics().front().code == "csl-memory" ? problem : second;
  }
}

}  // namespace weft::csl
