// Filling the holes, written `@name`, in the bindings of a region's code.
#pragma once

#include "languages/paint/evaluate/layout.hpp"

namespace weft::paint {

/// `lists` binds the names of holes to lists, and each such hole gets item `copy` of its list.
/// Other holes stay, for a later call. Throws Error.
Region fill_holes(Region region, BindingsId lists, std::size_t copy, EvaluatedLayout& layout,
                  const Span& where);

}  // namespace weft::paint
