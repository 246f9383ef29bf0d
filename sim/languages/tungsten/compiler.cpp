#include "languages/tungsten/compiler.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "languages/link/pricing/pricing.hpp"
#include "languages/tungsten/assign/memory.hpp"
#include "languages/tungsten/assign/queues.hpp"
#include "languages/tungsten/assign/threads.hpp"
#include "languages/tungsten/check/checker.hpp"
#include "languages/tungsten/lower/lowering.hpp"
#include "languages/tungsten/parse/parser.hpp"

namespace weft::tungsten {
namespace {

constexpr std::size_t max_remarks_of_a_kind = 100;

/// Adds each warning or note once, though a function gives it again at every call.
void add_remarks(const std::vector<Diagnostic>& remarks, std::vector<Diagnostic>& diagnostics) {
  std::map<std::string, std::set<std::pair<const SourceFile*, std::uint32_t>>> places_by_code;
  for (const Diagnostic& remark : remarks) {
    auto& places = places_by_code[remark.code];
    if (places.size() == max_remarks_of_a_kind) continue;
    if (!places.emplace(remark.span.file.get(), remark.span.offset).second) continue;
    diagnostics.push_back(remark);
    if (places.size() == max_remarks_of_a_kind)
      diagnostics.back().notes.push_back({"any more of this kind are left out"});
  }
}

Kernel compile(const ast::Program& program, const std::vector<ParamValue>& params,
               const MachineSpec& machine, Room room, bool lenient,
               std::vector<Diagnostic>& diagnostics) {
  add_remarks(program.notes, diagnostics);
  const Tree tree = check(program, params, machine, room);
  add_remarks(tree.remarks, diagnostics);
  const MemoryMap memory(tree, machine);

  Kernel kernel{.name = std::filesystem::path(program.source->name).stem(),
                .source = program.source,
                .filters = tree.filters,
                .lenient = lenient};
  std::vector<Diagnostic> remarks;
  Lowered lowered = Lowering(memory, machine, kernel, remarks).run(tree);
  add_remarks(remarks, diagnostics);
  assign_queues(tree.sockets, lowered.described_sockets, machine, kernel);
  assign_threads(lowered.threads, machine, kernel);
  linking::price(kernel, std::move(lowered.facts), machine);
  memory.load(kernel);
  return kernel;
}

}  // namespace

struct ParsedKernel {
  ast::Program program;
};

std::shared_ptr<const ParsedKernel> parse_kernel(const Source& source, const SourceSearch& search) {
  return std::make_shared<ParsedKernel>(ParsedKernel{parse(source, search)});
}

KernelInterface interface_of(const ParsedKernel& parsed) { return parsed.program.interface; }

Kernel compile_kernel(const ParsedKernel& parsed, const std::vector<ParamValue>& params,
                      const MachineSpec& machine, std::vector<Diagnostic>& diagnostics,
                      bool lenient) {
  const auto attempt = [&](Room room) {
    return compile(parsed.program, params, machine, room, lenient, diagnostics);
  };
  std::vector<Diagnostic> before = diagnostics;
  try {
    return attempt(Room::ample);
  } catch (const Error& problem) {
    if (problem.diagnostics().front().code != "memory-budget") throw;
  }
  // What did not fit may be the compiler's own totals.
  diagnostics = std::move(before);
  return attempt(Room::tight);
}

}  // namespace weft::tungsten
