// Compiles a CSL program and runs it. The length of the text chooses the machine.
#include <array>

#include "fuzz/bundle.hpp"
#include "fuzz/running.hpp"
#include "languages/csl/csl.hpp"

namespace weft::fuzz {
namespace {

void compile_and_run(std::string_view text) {
  static const std::array machines{small_machine("wse2"), small_machine("wse3")};
  const Bundle bundle = unbundle("fuzz.csl", text);
  check_run(csl::compile(bundle.layout, {}, bundle.files, machines[text.size() % 2]));
}

}  // namespace
}  // namespace weft::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return weft::fuzz::attempt(weft::fuzz::compile_and_run, data, size);
}
