// A page has threads only if its host sends special headers, so the site makes do with one.
#include "engine/workers.hpp"

namespace weft::engine {

struct Workers::Arena {};

Workers::Workers(int /*threads*/) : count_(1) {}

Workers::~Workers() = default;

void Workers::run(int tasks, const std::function<void(int)>& task) {
  for (int i = 0; i < tasks; ++i) task(i);
}

}  // namespace weft::engine
