// Reads a table. What is read must survive being written and read again.
#include <cmath>

#include "arrays/array_files.hpp"
#include "arrays/elements.hpp"
#include "fuzz/fuzzing.hpp"

namespace weft::fuzz {
namespace {

void read_csv(std::string_view bytes) {
  std::vector<Diagnostic> notes;
  const Array table = parse_csv("fuzz.csv", bytes, &notes);
  check(notes);
  require(table.shape.size() == 2 && table.size() == element_count(table.shape),
          "a table fills its rows and columns");

  try {
    const Array again = parse_csv("again.csv", format_csv(table));
    const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    require(again.shape == table.shape &&
                std::ranges::equal(again.values<double>(), table.values<double>(), same),
            "a table reads back as written");
  } catch (const Error& error) {
    require(false, error.what());
  }
}

}  // namespace
}  // namespace weft::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return weft::fuzz::attempt(weft::fuzz::read_csv, data, size);
}
