#include "analysis/faults.hpp"

#include <fmt/core.h>

#include <array>
#include <set>
#include <tuple>

#include "analysis/tasks/task_words.hpp"
#include "analysis/wording.hpp"

namespace weft::analysis {
namespace {

bool is_out_of_bounds(const Fault& fault) {
  return fault.kind == Fault::Kind::index || fault.kind == Fault::Kind::address;
}

/// A moved array cannot use the registers that configure the router.
bool strays_onto_router(const Image& image, const Fault& fault) {
  if (fault.kind != Fault::Kind::address) return false;
  const std::optional<Register> which = register_at(image.machine, fault.value);
  return which && which->configures();
}

class FaultReport {
 public:
  FaultReport(const Image& image, const Fault& fault)
      : image_(image),
        kind_(image.kind_at(fault.pe)),
        fault_(fault),
        when_(fmt::format("on PE {} at cycle {}", to_string(fault.pe), fault.cycle)),
        color_(name_color(image, fault.color)) {}

  Diagnostic write() const {
    Diagnostic report = state();
    // A reader who knows C takes the left side of `&&` to guard the right one.
    if ((fault_.kind == Fault::Kind::index || fault_.kind == Fault::Kind::divide_by_zero) &&
        instruction(fault_.pc).unguarded) {
      report.notes.push_back(
          {"`&&` and `||` evaluate both sides; guard the right one with an `if` of its own, or "
           "`?:`"});
    }
    return report;
  }

 private:
  Diagnostic state() const {
    const Span span = fault_.pc >= 0 ? instruction(fault_.pc).span : place_in_router();
    switch (fault_.kind) {
      case Fault::Kind::index:
        return error(Code{"index-out-of-bounds"}, span,
                     "index {} is outside the bound {} of `{}`, {}", fault_.value, fault_.bound,
                     fault_.text, when_);
      case Fault::Kind::address: return bad_address(span);
      case Fault::Kind::divide_by_zero:
        return error(Code{"divide-by-zero"}, span, "integer division by zero " + when_);
      case Fault::Kind::assertion:
        return error(Code{"assertion-failed"}, span, "assertion failed {}{}{}", when_,
                     fault_.text.empty() ? "" : ": ", fault_.text);
      case Fault::Kind::queue_shared:
        return error(Code{"queue-in-use"}, span,
                     "two threads use the queue of socket `{}` at once, {}", fault_.text, when_)
            .with_note("the other thread is here", instruction(fault_.other_pc).span);
      case Fault::Kind::microthreads:
        return error(Code{"no-free-microthread"}, span,
                     "this branch needs a microthread while all {} are running, {}", fault_.bound,
                     when_)
            .with_note("one of them is here", instruction(fault_.other_pc).span);
      case Fault::Kind::collision:
        return error(Code{"wavelet-collision"}, span,
                     "wavelets for {} landed at the ports {} in one cycle, {}", color_,
                     colliding_ports(), when_)
            .with_note(
                "on hardware the result is undefined; let the senders take turns, or use a switch");
      case Fault::Kind::descriptor: return bad_descriptor(span);
      case Fault::Kind::register_value: return bad_register_value(span);
      case Fault::Kind::unreadable_route:
        return error(Code{"unreadable-route"}, span,
                     "the route of {} is read {}, but a register cannot hold a swap or several "
                     "inputs",
                     color_, when_)
            .with_note("it was painted here", painted_at(kind_, fault_.color));
      case Fault::Kind::packet_address:
        return error(Code{"packet-address"}, span,
                     "a packet on {} is addressed to PE {}, outside the fabric of {} × {}, {}",
                     color_, to_string(header().destination()), image_.kind_of.width,
                     image_.kind_of.height, when_)
            .with_note(fmt::format("its header is {:#010x}, with x in bits 20 to 31 and y in bits "
                                   "8 to 19",
                                   header().bits))
            .with_note("if that is data, the packet before it was longer than its header said");
      case Fault::Kind::packet_control:
        return error(Code{"packet-control"}, span,
                     "a control wavelet is sent on {}, which carries only packets, {}", color_,
                     when_);
      case Fault::Kind::jump:
        return error(Code{"bad-jump"}, span,
                     "a call or a return goes through {}, which stands for no code, {}",
                     fault_.value, when_);
      case Fault::Kind::empty_operand: return bad_operand(span, "names nothing");
      case Fault::Kind::misplaced_operand:
        return bad_operand(span, fault_.writes ? "is an input from the fabric"
                                               : "is of a kind that it cannot read");
      case Fault::Kind::odd_address:
        return bad_operand(span, fmt::format("starts at the odd byte address {:#x}", fault_.value));
      case Fault::Kind::unbound_queue:
        return bad_operand(span, fault_.value == vector_descriptor::unnamed
                                     ? "names neither a queue nor a color"
                                     : fmt::format("names {} queue {}, which is bound to no color",
                                                   side(), fault_.value));
      case Fault::Kind::no_queue:
        return bad_operand(span, fmt::format("names color {}, for which this PE has no {} queue",
                                             fault_.value, side()));
      case Fault::Kind::no_microthread:
        return error(Code{"no-free-microthread"}, span,
                     "`{}` asks for microthread {}, but a PE has only {}, {}", fault_.text,
                     fault_.value, fault_.bound, when_);
      case Fault::Kind::microthread_busy:
        return error(Code{"microthread-in-use"}, span,
                     "`{}` needs microthread {}, which is still at work, {}", fault_.text,
                     fault_.value, when_)
            .with_note("it is running this operation", instruction(fault_.other_pc).span)
            .with_note(std::string(microthread_hint))
            .with_note(
                "wait for that one to end, or give the two different microthreads or queues");
      case Fault::Kind::fifo_short:
        return error(Code{"fifo-fault"}, span, "`{}` finds the FIFO `{}` {}, {}", fault_.text,
                     image_.kernels[kind_.kernel].fifos[fault_.value].name,
                     fault_.writes ? "full" : "empty", when_);
      case Fault::Kind::packet_direction: return wrong_direction(span);
      case Fault::Kind::absent_switch: break;
    }
    const std::string room =
        fault_.bound > 1 ? fmt::format("only {} positions", fault_.bound) : "none";
    return warning(Code{"hardware-switch"}, span,
                   "a switch{} is set up for {}, which has {} on {}, {}",
                   fault_.bound > 1 ? fmt::format(" of {} positions", fault_.value) : "", color_,
                   room, image_.machine.name, when_)
        .with_note("Weft switches it all the same; real hardware would not");
  }

  const Instruction& instruction(int pc) const { return image_.kernels[kind_.kernel].code[pc]; }
  PacketHeader header() const { return {static_cast<Bits>(fault_.value)}; }

  std::string colliding_ports() const {
    if (!image_.by_compass) return fault_.text;
    std::string text;
    for (const Port port : all_ports) {
      if (fault_.text.find(letter(port)) != std::string::npos)
        text.append(text.empty() ? "" : " and ").append(compass_name(port));
    }
    return text;
  }

  /// A fault of the router has no instruction: it is put at the route, or at the sending socket.
  Span place_in_router() const {
    if (fault_.kind == Fault::Kind::collision) return painted_at(kind_, fault_.color);
    return sent_at(image_, fault_.pe, fault_.color);
  }

  Diagnostic bad_address(const Span& span) const {
    if (strays_onto_router(image_, fault_)) {
      return error(Code{"address-out-of-bounds"}, span,
                   "`{}` has been moved onto the router's register at {:#x}, which `.base` cannot "
                   "reach, {}",
                   fault_.text, fault_.value, when_)
          .with_note("declare an array there with `address(…)`, or use `import router_registers;`");
    }
    return error(Code{"address-out-of-bounds"}, span,
                 "`{}` reaches the address {:#x}, which is neither memory nor a register that it "
                 "may {}, {}",
                 fault_.text, fault_.value, fault_.writes ? "write" : "read", when_);
  }

  /// Of an instruction's descriptors, the source's own name for the one, if it uses no other.
  std::string name_descriptor() const {
    const auto& names = image_.kernels[kind_.kernel].descriptor_names;
    std::set<std::int32_t> used;
    for (const Operand& operand : instruction(fault_.pc).operands()) {
      if (operand.kind == Operand::Kind::descriptor) used.insert(operand.value);
    }
    const auto name = used.size() == 1 ? names.find(*used.begin()) : names.end();
    return name != names.end() ? fmt::format("`{}`", name->second) : "a descriptor";
  }

  Diagnostic bad_descriptor(const Span& span) const {
    if (!fault_.text.empty()) {
      return error(Code{"bad-descriptor"}, span,
                   "a descriptor names the socket `{}`, which has no queue in that direction, {}",
                   fault_.text, when_);
    }
    return error(Code{"bad-descriptor"}, span, "{} is used while it names nothing, {}",
                 name_descriptor(), when_)
        .with_note("assign a socket or an iterator to a stream before reading it");
  }

  std::string_view side() const { return fault_.writes ? "output" : "input"; }

  Diagnostic bad_operand(const Span& span, std::string_view flaw) const {
    constexpr std::array operands{"destination", "first source", "second source", "third source"};
    return error(Code{"bad-descriptor"}, span, "the {} of `{}` {}, {}", operands.at(fault_.bound),
                 fault_.text, flaw, when_);
  }

  Diagnostic bad_register_value(const Span& span) const {
    const Register which = register_at(image_.machine, fault_.bound).value();
    const bool of_color = which.kind < Register::Kind::input_queue;
    const auto color = static_cast<Color>(which.index);
    std::string name;
    std::string hint;
    if (which.kind == Register::Kind::field) {
      const bool of_filter = which.word >= route_field::filter_count;
      name = fmt::format("part of the {} of {}", of_filter ? "filter" : "route",
                         name_color(image_, color));
      hint = of_filter ? "only a color that starts with a filter can have it changed"
                       : "a switch can be set only to a position that it has";
    } else if (of_color) {
      const bool is_route = which.kind == Register::Kind::route;
      name = fmt::format("the {} of {}", is_route ? "route" : "switch", name_color(image_, color));
      hint =
          has_color(kind_.packet_colors, color) ? "that color carries packets, and takes no route"
          : is_route ? "a route has outputs in bits 0 to 4, an input from 0 to 5 in bits 5 to 7, "
                       "and bit 15 for torn down"
                     : "a switch has a position in the low byte of word 0 and in each byte of "
                       "word 1, and its mode in bits 12 to 14 of word 0";
    } else {
      name =
          fmt::format("the color of {} queue {}",
                      which.kind == Register::Kind::input_queue ? "input" : "output", which.index);
      hint = fmt::format("colors are numbered from 0 to {}", image_.machine.fabric.colors - 1);
    }
    return error(Code{"bad-register-value"}, span,
                 "{:#06x} is written to `{}`, and means nothing as {}, {}", fault_.value,
                 fault_.text, name, when_)
        .with_note(hint);
  }

  Diagnostic wrong_direction(const Span& span) const {
    const Coord to = header().destination();
    const char* wanted = to.y < fault_.pe.y   ? "0x80, for a lower y"
                         : to.y > fault_.pe.y ? "0x40, for a higher y"
                                              : "0, for the same row";
    return warning(Code{"packet-direction"}, span,
                   "the header of a packet to PE {} has the direction {:#x} where it needs {}, {}",
                   to_string(to), header().bits & 0xc0U, wanted, when_)
        .with_note("Weft delivers it all the same; real hardware steers by bits 6 and 7");
  }

  const Image& image_;
  const TileKind& kind_;
  const Fault& fault_;
  std::string when_;
  std::string color_;
};

}  // namespace

Diagnostic explain_fault(const Image& image, const Fault& fault) {
  Diagnostic report = FaultReport(image, fault).write();
  if (is_out_of_bounds(fault) && !strays_onto_router(image, fault) &&
      !image.kernel_at(fault.pe)->lenient && !image.by_compass) {
    report.notes.push_back({fault.writes ? "with `--lenient`, such a write is dropped"
                                         : "with `--lenient`, such a read gives 0"});
  }
  return report;
}

std::vector<Diagnostic> explain_excused(const Image& image, const std::vector<Fault>& excused) {
  std::vector<Diagnostic> warnings;
  std::set<std::tuple<std::string, int, std::string>> told;
  for (const Fault& fault : excused) {
    Diagnostic report = FaultReport(image, fault).write();
    const Span& span = report.span;
    if (!told.emplace(span ? span.file->name : "", span.line(), report.code).second) continue;
    report.severity = Severity::warning;
    if (is_out_of_bounds(fault))
      report.message += fault.writes ? "; the write was dropped" : "; the read gave 0";
    warnings.push_back(std::move(report));
  }
  return warnings;
}

}  // namespace weft::analysis
