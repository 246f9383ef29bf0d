#include "languages/paint/evaluate/holes.hpp"

namespace weft::paint {
namespace {

struct HoleFiller {
  const std::vector<Binding>& lists;
  std::size_t copy = 0;
  EvaluatedLayout& layout;

  Value filled(const Value& value) const {
    const auto* const hole = std::get_if<Hole>(&value);
    if (hole == nullptr) return value;
    if (const Items* operands = hole->operands.items) {
      const Value left = filled(operands->values[0]);
      layout.lists.charge(hole->operands, hole->written->span);
      return layout.lists.combine(*hole->written, left, filled(operands->values[1]));
    }
    for (const auto& [written, list] : lists) {
      if (written->word == hole->written->word) return std::get<List>(list).items->values[copy];
    }
    return value;
  }
};

}  // namespace

Region fill_holes(Region region, BindingsId lists, std::size_t copy, EvaluatedLayout& layout,
                  const Span& where) {
  const HoleFiller filler{layout.bindings_of(lists), copy, layout};
  const auto fill_mark = [&](linking::Mark mark) {
    if (mark.kind != linking::Mark::Kind::code) return mark;
    CodeMark code = layout.codes[mark.index];
    BindingList list{layout.bindings_of(code)};
    for (Binding& binding : list.entries) binding.value = filler.filled(binding.value);
    code.bindings = layout.intern_bindings(list, where);
    return linking::Mark{mark.kind, layout.codes.intern(code)};
  };
  return layout.regions.remarked(region, fill_mark, where);
}

}  // namespace weft::paint
