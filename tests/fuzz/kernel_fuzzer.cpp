// Compiles, verifies and lists a kernel.
#include "fuzz/fuzzing.hpp"
#include "image/verifier.hpp"
#include "languages/tungsten/compiler.hpp"
#include "languages/tungsten/listing.hpp"
#include "machine/profile.hpp"

namespace weft::fuzz {
namespace {

void compile(std::string_view text) {
  static const MachineSpec machine = load_machine();
  const auto parsed = tungsten::parse_kernel(make_source("fuzz.w", text), {.read_disk = false});
  std::vector<tungsten::ParamValue> params;
  for (const auto& param : tungsten::interface_of(*parsed).params) {
    if (!param.has_default) params.push_back({param.name, std::int64_t{4}, param.span});
  }

  std::vector<Diagnostic> diagnostics;
  const Kernel kernel = tungsten::compile_kernel(*parsed, params, machine, diagnostics);
  check(diagnostics);
  verify(kernel, machine);
  for (const tungsten::ListedLine& line : tungsten::list_kernel(kernel)) {
    require(!line.instructions.empty(), "a listed line has instructions");
  }
}

}  // namespace
}  // namespace weft::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return weft::fuzz::attempt(weft::fuzz::compile, data, size);
}
