// Compiles a layout with its Tungsten kernels, and runs it.
#include "fuzz/bundle.hpp"
#include "fuzz/running.hpp"

namespace weft::fuzz {
namespace {

void compile_and_run(std::string_view text) { check_run(link_bundle(text)); }

}  // namespace
}  // namespace weft::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return weft::fuzz::attempt(weft::fuzz::compile_and_run, data, size);
}
