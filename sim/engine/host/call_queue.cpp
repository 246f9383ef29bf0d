#include "engine/host/call_queue.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

namespace weft::engine {
namespace {

using CallKind = HostCall::Kind;

/// The words from `address` to the end of the variable that it lies in, or else of the memory.
int words_from(const Kernel& kernel, std::int32_t address) {
  for (const Symbol& symbol : kernel.symbols) {
    const int end = symbol.address + symbol.words();
    if (address >= symbol.address && address < end) return end - address;
  }
  return address < 0 ? 0 : std::max(static_cast<int>(kernel.memory.size()) - address, 0);
}

}  // namespace

std::optional<CallQueue::Delivery> CallQueue::offer_open_calls(const Pause& pause) {
  ++round_;
  met_a_running_task_ = false;
  for (auto next = open_.begin(); next != open_.end();) {
    if (const std::optional<Delivery> delivery = offer(next++, pause)) return delivery;
  }
  return std::nullopt;
}

std::vector<int> CallQueue::takers_of(const HostCall& call) const {
  std::vector<int> takers;
  for (int index = 0; index < call.pes(); ++index) {
    const Kernel* kernel = fabric_.image().kernel_at(call.pe(index));
    if (call.kind != CallKind::launch || (kernel != nullptr && kernel->host.find(call.name)))
      takers.push_back(index);
  }
  return takers;
}

std::optional<CallQueue::Delivery> CallQueue::open(std::size_t call, const Pause& pause) {
  const HostCall& made = script_.calls[call];
  OpenCall& opened = open_.emplace_back(OpenCall{call, takers_of(made)});
  if (made.brings_words()) opened.brought.resize(made.elements());
  return offer(std::prev(open_.end()), pause);
}

std::optional<CallQueue::Delivery> CallQueue::offer(std::list<OpenCall>::iterator open,
                                                    const Pause& pause) {
  const HostCall& call = script_.calls[open->number];
  const auto taken = static_cast<int>(std::erase_if(open->untaken, [&](int index) {
    if (!can_take(call, call.pe(index))) {
      held_[call.pe(index)] = round_;
      return false;
    }
    take(*open, index, pause);
    return true;
  }));
  open->met_motion |= taken > 0 && !pause.at_rest;
  // Words that have just been fed have had no time to enter.
  if (taken == 0 || call.kind == CallKind::drain) {
    std::erase_if(open->streaming, [&](const auto& stream) {
      return has_streamed(*open, stream.first, stream.second, pause);
    });
  }
  if (open->untaken.empty() && open->streaming.empty()) {
    if (call.kind == CallKind::read && came_too_soon(*open, pause)) note_impatience(open->number);
    if (call.brings_words()) {
      reply_hashes[open->number] = boost::hash_value(open->brought);
      replies[open->number] = std::move(open->brought);
    }
    open_.erase(open);
  }
  if (taken == 0 || call.kind == CallKind::drain) return std::nullopt;
  return Delivery{&call, taken};
}

bool CallQueue::can_take(const HostCall& call, Coord pe) {
  if (held_[pe] == round_) return false;
  if (call.is_stream()) return true;
  const fabric::HostAccess access(fabric_, pe);
  if (access.is_busy()) return false;
  met_a_running_task_ |= !access.is_between_tasks();
  return access.is_between_tasks();
}

void CallQueue::take(OpenCall& open, int index, const Pause& pause) {
  const HostCall& call = script_.calls[open.number];
  const Coord at = call.pe(index);
  const fabric::HostAccess pe(fabric_, at);
  if (call.is_copy()) return copy(open, index, pe);
  if (call.kind == CallKind::drain) {
    std::size_t& claimed = claimed_[fabric_.world().host_outputs.number_of(at, call.color)];
    open.streaming.emplace_back(index, claimed);
    claimed += call.count;
    return;
  }
  if (call.kind == CallKind::launch) {
    pe.launch(*pe.kernel().host.find(call.name), call.words, pause.now);
  } else {
    pe.feed(call.color, call.words_for(index), pause.now);
    open.streaming.emplace_back(index, 0);
  }
  pause.wake(at);
}

void CallQueue::copy(OpenCall& open, int index, const fabric::HostAccess& pe) {
  const HostCall& call = script_.calls[open.number];
  const Export& target = *pe.kernel().host.find(call.name);
  const std::int32_t address = target.kind == Export::Kind::pointer
                                   ? pe.memory()[target.address] / std::int32_t{sizeof(Word)}
                                   : target.address;
  const int room = words_from(pe.kernel(), address) / call.element_words;
  if (room < call.count && std::ranges::count(overruns, open.number, &Overrun::call) == 0)
    overruns.push_back({open.number, call.pe(index), room});

  const bool is_long = call.element_words == 2;
  for (int element = 0; element < std::min(call.count, room); ++element) {
    Word* place = pe.memory() + address + std::ptrdiff_t{element} * call.element_words;
    if (call.kind == CallKind::read) {
      open.brought[static_cast<std::size_t>(index) * call.count + element] =
          place[0] | (is_long ? std::uint32_t{place[1]} << 16 : 0);
    } else {
      const std::uint32_t word = call.words_for(index)[element];
      place[0] = static_cast<Word>(word);
      if (is_long) place[1] = static_cast<Word>(word >> 16);
    }
  }
}

/// In a long run, PEs that are done early are read early, while the read waits for the others. That
/// does no harm if they still hold the same words once the fabric rests.
bool CallQueue::came_too_soon(const OpenCall& read, const Pause& pause) {
  if (!read.met_motion) return false;
  if (!pause.at_rest) return true;
  const HostCall& call = script_.calls[read.number];
  OpenCall again{.number = read.number, .brought = std::vector<std::uint32_t>(read.brought.size())};
  for (int index = 0; index < call.pes(); ++index)
    copy(again, index, fabric::HostAccess(fabric_, call.pe(index)));
  return again.brought != read.brought;
}

/// The host has room for any number of words each way. So a feed that can get no further is done,
/// and its words wait for whatever is called next.
bool CallQueue::has_streamed(OpenCall& open, int index, std::size_t first, const Pause& pause) {
  const HostCall& call = script_.calls[open.number];
  const fabric::HostAccess pe(fabric_, call.pe(index));
  if (call.kind == CallKind::feed) {
    if (pause.at_rest || pe.unsent(call.color) == 0) return true;
    held_[call.pe(index)] = round_;
    return false;
  }
  const std::span<const std::uint32_t> received = pe.received(call.color);
  if (received.size() < first + call.count) return false;
  std::ranges::copy(received.subspan(first, call.count),
                    open.brought.begin() + std::ptrdiff_t{index} * call.count);
  return true;
}

/// Words come to the host in the order in which it asked for them.
std::optional<std::size_t> CallQueue::obstacle_to(const HostCall& wait) const {
  for (const OpenCall& open : open_) {
    if (!wait.awaited || open.number == *wait.awaited) return open.number;
    if (open.number < *wait.awaited && script_.calls[open.number].brings_words() &&
        script_.calls[*wait.awaited].brings_words())
      return open.number;
  }
  return std::nullopt;
}

bool CallQueue::has_busy_mailbox() const {
  bool found = false;
  for_each_coord(held_, [&](Coord pe) {
    found = found || (has_code(fabric_.tile(pe)) && fabric::HostAccess(fabric_, pe).is_busy());
  });
  return found;
}

bool CallQueue::is_held(const HostCall& call, const std::vector<int>& untaken) const {
  return !call.is_stream() && !untaken.empty() && std::ranges::all_of(untaken, [&](int index) {
    return fabric::HostAccess(fabric_, call.pe(index)).is_busy();
  });
}

bool CallQueue::is_held_by_launches() const {
  return std::ranges::all_of(open_, [&](const OpenCall& open) {
    return is_held(script_.calls[open.number], open.untaken);
  });
}

StuckCall CallQueue::stuck_at(std::size_t call) const {
  auto open = std::ranges::find(open_, call, &OpenCall::number);
  if (!open->untaken.empty())
    open = std::ranges::find_if(open_, [](const OpenCall& it) { return !it.untaken.empty(); });
  const HostCall& made = script_.calls[open->number];
  StuckCall stuck{open->number};
  for (const int index : open->untaken) stuck.untaken.push_back(made.pe(index));
  for (const auto& [index, first] : open->streaming) {
    if (stuck.short_of_words.empty()) {
      const std::size_t sent =
          fabric::HostAccess(fabric_, made.pe(index)).received(made.color).size();
      stuck.words_sent = static_cast<std::int64_t>(std::max(sent, first) - first);
    }
    stuck.short_of_words.push_back(made.pe(index));
  }
  return stuck;
}

}  // namespace weft::engine
