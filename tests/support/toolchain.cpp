#include "support/toolchain.hpp"

#include <algorithm>
#include <stdexcept>

#include "languages/paint/paint.hpp"
#include "machine/profile.hpp"

namespace weft::test {

Image build(const Sources& sources) {
  return paint::link(make_source("test.paint", sources.layout), sources.parameters,
                     load_machine(sources.machine, sources.tunings),
                     {.strings = sources.files, .read_disk = false}, sources.lenient);
}

std::vector<Word> read_symbol(const Image& image, const engine::Outcome& outcome, Coord pe,
                              const std::string& name) {
  const std::vector<Symbol>& symbols = image.kernel_at(pe)->symbols;
  const auto symbol = std::ranges::find(symbols, name, &Symbol::name);
  if (symbol == symbols.end()) throw std::invalid_argument("no symbol " + name);
  int words = symbol->element_words;
  for (const int extent : symbol->shape) words *= extent;
  const engine::Slice slice{pe, symbol->address, words};
  return outcome.memories->read({&slice, 1});
}

}  // namespace weft::test
