// Reads an `.npy` file. What is read must survive being written and read again.
#include "arrays/array_files.hpp"
#include "arrays/elements.hpp"
#include "fuzz/fuzzing.hpp"

namespace weft::fuzz {
namespace {

void read_npy(std::string_view bytes) {
  const Array array = parse_npy("fuzz.npy", bytes);
  require(array.size() == element_count(array.shape), "an array fills its shape");
  require(parse_npy("again.npy", format_npy(array)) == array, "an array reads back as written");

  std::vector<Diagnostic> warnings;
  for (const ElementType type : {ElementType::f32, ElementType::i32, ElementType::u16}) {
    require(convert(array, type, "fuzz.npy", warnings).size() == array.size(),
            "converting keeps every element");
  }
  check(warnings);
}

}  // namespace
}  // namespace weft::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return weft::fuzz::attempt(weft::fuzz::read_npy, data, size);
}
