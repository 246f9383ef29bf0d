#include "analysis/explain.hpp"

#include <fmt/core.h>

#include "analysis/hang/hang.hpp"
#include "analysis/wording.hpp"

namespace weft::analysis {
namespace {

constexpr std::size_t most_standing_lines = 12;

Diagnostic explain_fault(const Image& image, const Fault& fault) {
  const std::string when = fmt::format("on PE {} at cycle {}", to_string(fault.pe), fault.cycle);
  const auto line = [&](int pc) {
    return pc < 0 ? Span{} : image.kernel_at(fault.pe)->code[pc].span;
  };
  const Span span = line(fault.pc);
  switch (fault.kind) {
    case Fault::Kind::index:
      return error(Code{"index-out-of-bounds"}, span,
                   "index {} is outside the bound {} of `{}`, {}", fault.value, fault.bound,
                   fault.text, when);
    case Fault::Kind::address:
      return error(Code{"address-out-of-bounds"}, span,
                   "`{}` reaches the address {:#x}, where the kernel has no memory and "
                   "no register that it may use so, {}",
                   fault.text, fault.value, when);
    case Fault::Kind::divide_by_zero:
      return error(Code{"divide-by-zero"}, span, "integer division by zero " + when);
    case Fault::Kind::assertion:
      return error(Code{"assertion-failed"}, span, "assertion failed {}{}{}", when,
                   fault.text.empty() ? "" : ": ", fault.text);
    case Fault::Kind::queue_shared:
      return error(Code{"queue-in-use"}, span,
                   "two threads use the queue of socket `{}` at once, {}", fault.text, when)
          .with_note("the other thread is here", line(fault.other_pc));
    case Fault::Kind::microthreads:
      return error(Code{"no-free-microthread"}, span,
                   "this branch needs a microthread while all {} are running, {}", fault.bound,
                   when)
          .with_note("one of them is here", line(fault.other_pc));
    default:
      return error(Code{"wavelet-collision"}, image.kind_at(fault.pe).route(fault.color)->span,
                   "wavelets for {} landed at the ports {} in one cycle, {}",
                   name_color(image, fault.color), fault.text, when)
          .with_note(
              "on hardware the result is undefined; let the senders take turns, or use a switch");
  }
}

/// A reader who knows C takes the left side of `&&` to guard the right one.
bool follows_no_guard(const Image& image, const Fault& fault) {
  return (fault.kind == Fault::Kind::index || fault.kind == Fault::Kind::divide_by_zero) &&
         fault.pc >= 0 && image.kernel_at(fault.pe)->code[fault.pc].unguarded;
}

Diagnostic explain_stop(const Image& image, const engine::Outcome& outcome) {
  Diagnostic stop = outcome.fault ? explain_fault(image, *outcome.fault)
                    : outcome.ending == engine::Ending::cycle_limit
                        ? error(Code{"cycle-limit"}, {}, "still running at the limit of {} cycles",
                                outcome.cycles)
                        : error(Code{"interrupted"}, {}, "interrupted at cycle {}", outcome.cycles);
  if (outcome.fault && follows_no_guard(image, *outcome.fault)) {
    stop.notes.push_back(
        {"`&&` and `||` evaluate both sides; guard the right one with an `if` of its own, or "
         "`?:`"});
  }
  for (Note& line : standing(image, outcome.snapshot, most_standing_lines)) {
    stop.notes.push_back(std::move(line));
  }
  return stop;
}

}  // namespace

std::vector<Diagnostic> explain(const Image& image, const Setup& setup,
                                const engine::Outcome& outcome) {
  std::vector<Diagnostic> diagnostics = stray_wavelets(image, setup, outcome);
  if (outcome.ending != engine::Ending::finished) {
    diagnostics.insert(diagnostics.begin(), outcome.ending == engine::Ending::deadlock
                                                ? explain_hang(image, setup, outcome)
                                                : explain_stop(image, outcome));
  }
  return diagnostics;
}

}  // namespace weft::analysis
