#include "fabric/host_access.hpp"

#include <algorithm>

#include "fabric/core/gates.hpp"
#include "fabric/observe/probe.hpp"
#include "fabric/router/feeding.hpp"

namespace weft::fabric {

bool HostAccess::is_busy() const {
  const HostPort& port = kernel().host;
  return port.task >= 0 && memory()[port.mailbox + mailbox::busy] != 0;
}

bool HostAccess::is_between_tasks() const {
  const bool has_ended = (tile_.core().alive & thread_bit(0)) == 0;
  return has_ended || Threads(tile_).instruction(0).op == Op::next_task;
}

void HostAccess::launch(const Export& function, std::span<const std::uint32_t> arguments,
                        Tick now) const {
  end_wait(now);
  Word* box = memory() + kernel().host.mailbox;
  box[mailbox::busy] = 1;
  box[mailbox::function] = function.number;
  for (Word* next = box + mailbox::arguments; const std::uint32_t argument : arguments) {
    *next++ = static_cast<Word>(argument);
    *next++ = static_cast<Word>(argument >> 16);
  }
  tile_.tasks().active |= decltype(TaskBits::active){1} << kernel().host.task;
  tile_.core_due = static_cast<Tick>(std::min<Cycle>(tile_.core_due, tile_.core().free_at));
}

/// An activation has no stamp, since it otherwise comes of the core's own turns. So a core that is
/// waiting must be brought up to the present, or it would start the task in the past.
void HostAccess::end_wait(Tick now) const {
  Core& core = tile_.core();
  if (core.free_at >= now) return;
  bool at_rest = true;
  for (const int thread : SetBits{core.runnable})
    at_rest = at_rest && Gates(tile_).at_rest(thread, now);
  if (world_.probe != nullptr) world_.probe->wait_for_host(pe_, now, at_rest);
  (at_rest ? core.idle : core.stalled) += now - core.free_at;
  core.free_at = now;
}

void HostAccess::feed(Color color, std::span<const std::uint32_t> words, Tick now) const {
  std::vector<std::uint32_t>& given =
      world_.host_words[world_.host_inputs.number_of(pe_, color) - world_.host_inputs.first()];
  given.insert(given.end(), words.begin(), words.end());
  const Lane& lane = *std::ranges::find_if(tile_.plan->lanes, [&](const Lane& candidate) {
    return candidate.stream == own_stream && candidate.color == color;
  });
  fill_from_stream(tile_, lane, pe_, world_, now);
}

std::size_t HostAccess::unsent(Color color) const {
  const std::size_t stream = world_.host_inputs.number_of(pe_, color);
  return world_.words_of(stream).size() - world_.words_sent[stream];
}

}  // namespace weft::fabric
