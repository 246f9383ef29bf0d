#include "api/state.hpp"
#include "linker/linker.hpp"
#include "machine/profile.hpp"

namespace weft {

std::string_view version() { return WEFT_VERSION; }

Program compile(const Source& layout, const CompileOptions& options) {
  const MachineSpec machine = load_machine(options.machine, options.tunings);
  const SourceSearch search{
      .strings = options.texts, .folders = options.folders, .read_disk = options.read_disk};
  return Program(std::make_shared<Program::State>(
      Program::State{linker::link(layout, options.parameters, machine, search)}));
}

Program Program::from_file(const std::filesystem::path& layout, const CompileOptions& options) {
  return compile(read_source(layout), options);
}

Program Program::from_text(std::string_view layout, const CompileOptions& options) {
  return compile(make_source("layout.paint", layout), options);
}

const std::vector<Diagnostic>& Program::diagnostics() const { return state_->image.diagnostics; }

}  // namespace weft
