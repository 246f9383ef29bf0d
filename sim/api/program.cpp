#include <algorithm>

#include "api/state.hpp"
#include "base/text/strings.hpp"
#include "languages/csl/csl.hpp"
#include "languages/paint/paint.hpp"
#include "machine/profile.hpp"
#include "sources/passed_over.hpp"

namespace weft {
namespace {

Program program_of(Image image) {
  return detail::Access::make<Program>(
      detail::ProgramState{std::make_unique<const Image>(std::move(image))});
}

}  // namespace

SourceSearch search_of(const CompileOptions& options) {
  return {.strings = options.texts, .folders = options.folders, .read_disk = options.read_disk};
}

std::string_view version() { return WEFT_VERSION; }

Program compile_csl(const Source& layout, csl::Options own, const CompileOptions& options,
                    const SourceSearch& search) {
  // The plain profiles price code as Tungsten's compiler makes it.
  const std::string name = lower_case(options.machine);
  const std::string profile = name == "wse2" || name == "wse3" ? name + "-sdk" : options.machine;
  own.lenient = options.lenient;
  Image image = csl::compile(layout, own, search, load_machine(profile, options.tunings, search));
  image.prints_in_pieces = true;
  return program_of(std::move(image));
}

Program compile(const Source& layout, const CompileOptions& options, const SourceSearch& search) {
  if (lower_case(layout->name).ends_with(".csl")) {
    return compile_csl(layout, {.params = options.parameters, .import_paths = options.folders},
                       options, search);
  }
  const MachineSpec machine = load_machine(options.machine, options.tunings, search);
  PassedOverCopies copies(layout);
  SourceSearch watched = search;
  watched.on_open = [&](const OpenedSource& opened) {
    copies.note(opened);
    if (search.on_open) search.on_open(opened);
  };
  Image image = paint::link(layout, options.parameters, machine, watched, options.lenient);
  std::ranges::move(copies.warnings(search), std::back_inserter(image.diagnostics));
  return program_of(std::move(image));
}

void drop_unused_parameters(const Source& layout, CompileOptions& options,
                            const SourceSearch& search) {
  options.parameters = paint::accepted_parameters(layout, options.parameters, search);
}

Program Program::from_file(const std::filesystem::path& layout, const CompileOptions& options) {
  return compile(read_source(layout), options, search_of(options));
}

Program Program::from_text(std::string_view layout, const CompileOptions& options) {
  return compile(make_source("layout.paint", layout), options, search_of(options));
}

const Image& image_of(const Program& program) { return *detail::Access::state(program).image; }

const SymbolTable& symbols_of(const Program& program) {
  return detail::Access::state(program).symbols;
}

std::vector<Diagnostic> Program::diagnostics() const { return state_->image->diagnostics; }

}  // namespace weft
