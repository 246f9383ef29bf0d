#include "languages/paint/evaluate/builtins.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "image/packet.hpp"
#include "languages/paint/evaluate/holes.hpp"
#include "languages/paint/evaluate/printing.hpp"

namespace weft::paint {
namespace {

using linking::Axis, linking::Mark, linking::Offset;

const Span& place_of(const Call& call, std::size_t index) {
  return call.expr.operands[index]->span;
}

template <class T>
T argument(const Call& call, std::size_t index, std::string_view wanted) {
  const T* const held = std::get_if<T>(&call.arguments[index]);
  if (held == nullptr) refuse_value(call.arguments[index], wanted, place_of(call, index));
  return *held;
}

Region region(const Call& call, std::size_t index = 0) {
  return argument<Region>(call, index, "a region");
}

ColorId color(const Call& call, std::size_t index) {
  return argument<ColorId>(call, index, "a color, made by `color()`");
}

Name name(const Call& call, std::size_t index) {
  return argument<Name>(call, index, "a name, such as `'word`");
}

std::int64_t integer(const Call& call, std::size_t index) {
  return to_integer(call.arguments[index], place_of(call, index));
}

Offset offset(const Call& call, std::size_t index) {
  return {integer(call, index), integer(call, index + 1)};
}

const std::vector<Value>& items(const Call& call, std::size_t index) {
  return items_of(call.arguments[index], place_of(call, index));
}

Bank bank(const Call& call, std::size_t index) {
  return argument<Bank>(call, index, "a bank, made by `bank(number)`");
}

BindingsId bindings(const Call& call, std::size_t index) {
  const auto* const list = std::get_if<List>(&call.arguments[index]);
  if (list != nullptr && list->items->values.empty()) return {};
  return argument<BindingsId>(call, index, "a list of bindings, such as `[N:4]`");
}

/// Visits each argument with its place. A list stands for its items.
template <class Visit>
void for_each_spread(const Call& call, Visit visit) {
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const auto* const list = std::get_if<List>(&call.arguments[index]);
    if (list == nullptr) {
      visit(call.arguments[index], place_of(call, index));
      continue;
    }
    call.layout.lists.charge(*list, call.expr.span);
    for (const Value& item : list->items->values) visit(item, place_of(call, index));
  }
}

std::vector<Region> all_regions(const Call& call) {
  std::vector<Region> parts;
  parts.reserve(call.arguments.size());
  for_each_spread(call, [&](const Value& value, const Span& where) {
    if (!std::holds_alternative<Region>(value)) refuse_value(value, "a region", where);
    parts.push_back(std::get<Region>(value));
  });
  return parts;
}

// Regions

Value rect(const Call& call) {
  const Offset corner = offset(call, 0);
  return call.layout.regions.rect(corner, offset(call, 2), call.expr.span);
}

constexpr std::string_view tile_usage = "tile()` or `tile(x y)";

Value tile(const Call& call) {
  if (call.arguments.size() == 1) refuse_argument_count(call.expr, tile_usage);
  const Offset corner = call.arguments.empty() ? Offset{} : offset(call, 0);
  return call.layout.regions.rect(corner, {1, 1}, call.expr.span);
}

Value overlay(const Call& call) {
  return call.layout.regions.overlay(all_regions(call), call.expr.span);
}

Value place(const Call& call) {
  const Region subject = region(call);
  return moved(subject, offset(call, 1), call.expr.span);
}

template <Axis axis>
Value flip(const Call& call) {
  const linking::Flips flips{.horizontal = axis == Axis::x, .vertical = axis == Axis::y};
  return call.layout.regions.mirrored(region(call), flips, call.expr.span);
}

template <Axis axis>
Value stack(const Call& call) {
  return call.layout.regions.stack(all_regions(call), axis, call.expr.span);
}

/// The name of the axis only labels the copies, so it is checked and left unused.
template <Axis axis>
Value stack_copies(const Call& call) {
  const Region subject = region(call);
  const std::size_t count = call.arguments.size();
  if (count == 4) name(call, 3);
  const bool has_gap =
      count == 4 || (count == 3 && !std::holds_alternative<Name>(call.arguments[2]));
  const Rect box = call.layout.regions.bounds(subject);
  const Value size = std::int64_t{axis == Axis::x ? box.width : box.height};
  const Value pitch = apply(Operator::add, size, has_gap ? integer(call, 2) : 0, call.expr.span);
  Offset step;
  (axis == Axis::x ? step.x : step.y) = std::get<std::int64_t>(pitch);
  return call.layout.regions.copies(subject, integer(call, 1), step, call.expr.span);
}

constexpr std::string_view rep_usage = "rep(region 'axis n dx dy)";

Value shifted_copies(const Call& call) {
  const Region subject = region(call);
  const std::size_t count_at = call.arguments.size() - 3;
  if (count_at == 2) name(call, 1);
  if (std::holds_alternative<Name>(call.arguments[count_at]))
    refuse_argument_count(call.expr, rep_usage);
  const std::int64_t count = integer(call, count_at);
  return call.layout.regions.copies(subject, count, offset(call, count_at + 1), call.expr.span);
}

/// A number moves a copy in y, and a list of two in x and y.
Offset offset_of_copy(const Value& item, const Span& where) {
  const auto* const pair = std::get_if<List>(&item);
  if (pair == nullptr) return {0, to_integer(item, where)};
  const std::vector<Value>& parts = pair->items->values;
  if (parts.size() != 2) refuse_value(item, "an offset: a number, or `[x y]`", where);
  const std::int64_t x = to_integer(parts[0], where);
  return {x, to_integer(parts[1], where)};
}

Value place_array(const Call& call) {
  const Region subject = region(call);
  const std::vector<Value>& offsets = items(call, 1);
  const BindingsId lists = call.arguments.size() == 3 ? bindings(call, 2) : BindingsId{};
  for (const auto& [written, list] : call.layout.bindings_of(lists)) {
    if (items_of(list, written->span).size() != offsets.size()) {
      refuse_value(
          list, fmt::format("an item for each of the {}", counted(std::ssize(offsets), "offset")),
          written->span);
    }
  }
  std::vector<Region> copies;
  for (std::size_t copy = 0; copy < offsets.size(); ++copy) {
    const Region filled = fill_holes(subject, lists, copy, call.layout, call.expr.span);
    copies.push_back(
        moved(filled, offset_of_copy(offsets[copy], place_of(call, 1)), call.expr.span));
  }
  return call.layout.regions.overlay(std::move(copies), call.expr.span);
}

// Marks

Value code(const Call& call) {
  const Region subject = region(call);
  CodeMark mark{&call.expr, name(call, 1)};
  if (call.arguments.size() == 3) mark.bindings = bindings(call, 2);
  if (subject.empty()) return subject;
  return call.layout.regions.marked(subject, {Mark::Kind::code, call.layout.codes.intern(mark)},
                                    call.expr.span);
}

Value paint_route(const Call& call) {
  const Region subject = region(call);
  const linking::RouteMark mark{&call.expr.span, color(call, 1),
                                argument<const RoutePattern*>(call, 2, "a route, such as `[L>C]`")};
  if (subject.empty()) return subject;
  return call.layout.regions.marked(subject, {Mark::Kind::route, call.layout.routes.intern(mark)},
                                    call.expr.span);
}

Value name_region(const Call& call) {
  const Region subject = region(call);
  const std::uint32_t index = call.layout.names.intern(name(call, 1).text);
  return call.layout.regions.marked(subject, {Mark::Kind::name, index}, call.expr.span);
}

Value forward_packets(const Call& call) {
  const Region subject = region(call);
  const std::uint32_t index =
      call.layout.packets.intern({&call.expr.span, static_cast<std::int64_t>(bank(call, 1))});
  return call.layout.regions.marked(subject, {Mark::Kind::packets, index}, call.expr.span);
}

// Transports

/// Refuses what the public programs do not show, since its meaning would be a guess.
void require_known(bool is_known, const Call& call, std::size_t index, std::string_view wanted) {
  if (is_known) return;
  fail(Code{"unsupported"}, place_of(call, index), "a terminal is supported only with {} here",
       wanted);
}

Value terminal(const Call& call) {
  const Region subject = region(call);
  const Name own = name(call, 1);
  require_known(*name(call, 2).text == "data", call, 2, "`'data`");
  require_known(*argument<Name>(call, 3, "the predefined `CENTER`").text == core_port, call, 3,
                "`CENTER`");
  const ColorId end_color = color(call, 4);
  const auto count_in = [&](std::size_t index) {
    require_known(items(call, index).size() == 1, call, index,
                  "a list of one number, its count of PEs,");
    return to_integer(items(call, index).front(), place_of(call, index));
  };
  const std::int64_t count = count_in(5);
  require_known(count_in(6) == count, call, 6, "the same list as the one before");
  require_known(integer(call, 7) == 1, call, 7, "1");
  const std::uint32_t index =
      call.layout.terminals.intern({&call.expr.span, own.text, end_color, count});
  return call.layout.regions.marked(subject, {Mark::Kind::terminal, index}, call.expr.span);
}

/// Its own name only labels it, so that is checked and left unused.
Value transport(const Call& call) {
  const linking::TransportMark mark{&call.expr.span, name(call, 0).text, name(call, 1).text};
  if (call.arguments.size() == 3) name(call, 2);
  return call.layout.regions.loose({Mark::Kind::transport, call.layout.transports.intern(mark)},
                                   call.expr.span);
}

// Colors

Value make_bank(const Call& call) {
  constexpr int banks = max_colors / colors_in_bank;
  const std::int64_t number = integer(call, 0);
  if (number < 0 || number >= banks)
    fail(Code{"color-number"}, call.expr.span, "no machine has a bank {}", number);
  return Bank{number};
}

ColorId color_asked_for(const Call& call) {
  linking::ColorTable& colors = call.layout.colors;
  if (call.arguments.empty()) return colors.make_free(call.expr.span);
  if (const auto* const of = std::get_if<Bank>(&call.arguments.front()))
    return colors.make_of_bank(static_cast<std::int64_t>(*of), call.expr.span);
  return colors.make_fixed(integer(call, 0), call.expr.span);
}

Value make_color(const Call& call) {
  const linking::ColorTable& colors = call.layout.colors;
  const std::size_t before = colors.size();
  const ColorId made = color_asked_for(call);
  if (colors.size() > before) call.layout.pieces.spend(1, call.expr.span);
  return made;
}

Value pair_colors(const Call& call) {
  const Region subject = region(call);
  const ColorId first = color(call, 1);
  call.layout.colors.pair(first, color(call, 2), call.expr.span);
  return subject;
}

// Numbers

template <Operator op>
Value arithmetic(const Call& call) {
  return apply(op, call.arguments[0], call.arguments[1], call.expr.span);
}

template <Operator beats>
Value extreme(const Call& call) {
  std::optional<Value> best;
  for_each_spread(call, [&](const Value& value, const Span& /*where*/) {
    const Value wins = apply(beats, value, best.value_or(value), call.expr.span);
    if (!best || to_condition(wins, call.expr.span)) best = value;
  });
  if (!best) refuse_value(call.arguments.front(), "at least one number", call.expr.span);
  return *best;
}

/// Of a power of two it is an integer, and of any other number a float.
Value logarithm(const Call& call) {
  const Value& value = call.arguments.front();
  const double real = to_real(value, place_of(call, 0));
  if (real <= 0) refuse_value(value, "a number above 0", place_of(call, 0));
  const auto* const whole = std::get_if<std::int64_t>(&value);
  if (whole == nullptr || !std::has_single_bit(static_cast<std::uint64_t>(*whole)))
    return std::log2(real);
  return std::int64_t{std::countr_zero(static_cast<std::uint64_t>(*whole))};
}

template <bool upward>
Value rounded(const Call& call) {
  const Value& value = call.arguments.front();
  if (std::holds_alternative<std::int64_t>(value)) return value;
  const double real = to_real(value, place_of(call, 0));
  return to_integer(upward ? std::ceil(real) : std::floor(real), place_of(call, 0));
}

// Lists

Value range(const Call& call) {
  const std::size_t count = call.arguments.size();
  std::int64_t next = count > 1 ? integer(call, 0) : 0;
  const std::int64_t end = integer(call, count > 1 ? 1 : 0);
  const std::int64_t step = count == 3 ? integer(call, 2) : 1;
  if (step == 0) refuse_value(step, "a step other than 0", place_of(call, 2));
  std::vector<Value> numbers;
  // One too many is enough for the list to be refused.
  while ((step > 0 ? next < end : next > end) && std::ssize(numbers) <= linking::max_pieces) {
    numbers.emplace_back(next);
    if (__builtin_add_overflow(next, step, &next)) break;
  }
  return call.layout.lists.make(std::move(numbers), call.expr.span);
}

Value length(const Call& call) { return std::int64_t{std::ssize(items(call, 0))}; }

Value append(const Call& call) {
  std::vector<Value> longer = items(call, 0);
  longer.push_back(call.arguments[1]);
  return call.layout.lists.make(std::move(longer), call.expr.span);
}

// Messages

Value print_line(const Call& call) {
  if (std::ssize(call.printout.lines) == max_prints) {
    ++call.printout.left_out;
  } else {
    call.printout.lines.push_back(printed(call.arguments, call.layout));
  }
  return {};
}

Value check(const Call& call) {
  const std::string_view message =
      call.arguments.size() == 2 ? *name(call, 1).text : place_of(call, 0).text();
  if (to_condition(call.arguments[0], place_of(call, 0))) return {};
  fail(Code{"layout-assert"}, call.expr.span, "{}{}",
       call.arguments.size() == 2 ? "" : "this does not hold: ", message);
}

constexpr std::size_t any = std::numeric_limits<std::size_t>::max();

constexpr std::array<Builtin, 34> table{{
    {"rect", "rect(x y width height)", 4, 4, rect},
    {"tile", tile_usage, 0, 2, tile},
    {"union", "union(a b …)", 0, any, overlay},
    {"place", "place(region x y)", 3, 3, place},
    {"hflip", "hflip(region)", 1, 1, flip<Axis::x>},
    {"vflip", "vflip(region)", 1, 1, flip<Axis::y>},
    {"hstack", "hstack(a b …)", 0, any, stack<Axis::x>},
    {"vstack", "vstack(a b …)", 0, any, stack<Axis::y>},
    {"hstackrep", "hstackrep(region n)` or `hstackrep(region n gap 'axis)", 2, 4,
     stack_copies<Axis::x>},
    {"vstackrep", "vstackrep(region n)` or `vstackrep(region n gap 'axis)", 2, 4,
     stack_copies<Axis::y>},
    {"rep", rep_usage, 4, 5, shifted_copies},
    {"arrayplace", "arrayplace(region offsets [hole:list …])", 2, 3, place_array},
    {"code", "code(region 'kernel [name:value …])", 2, 3, code, true},
    {"paint", "paint(region color [route])", 3, 3, paint_route, true},
    {"name", "name(region 'name)", 2, 2, name_region, true},
    {"mp", "mp(region bank)", 2, 2, forward_packets, true},
    {"terminal", "terminal(region 'name 'data CENTER color [n] [n] 1)", 8, 8, terminal, true},
    {"transport", "transport('region.terminal 'region.terminal 'name)", 2, 3, transport},
    {"bank", "bank(number)", 1, 1, make_bank},
    {"color", "color()`, `color(number)` or `color(bank)", 0, 1, make_color},
    {"colorpair", "colorpair(region a b)", 3, 3, pair_colors},
    {"idiv", "idiv(a b)", 2, 2, arithmetic<Operator::floor_divide>},
    {"mod", "mod(a b)", 2, 2, arithmetic<Operator::modulo>},
    {"min", "min(a b …)", 1, any, extreme<Operator::less>},
    {"max", "max(a b …)", 1, any, extreme<Operator::greater>},
    {"log2", "log2(x)", 1, 1, logarithm},
    {"floor", "floor(x)", 1, 1, rounded<false>},
    {"ceil", "ceil(x)", 1, 1, rounded<true>},
    {"range", "range(lo hi)` or `range(lo hi step)", 1, 3, range},
    {"len", "len(list)", 1, 1, length},
    {"append", "append(list item)", 2, 2, append},
    {"print", "print(a b …)", 0, any, print_line},
    {"assert", "assert(condition \"message\")", 1, 2, check},
    {"setif", "setif(condition a b)", 3, 3, nullptr},
}};

/// Whether it is written like `a -1`, which looks like two arguments.
bool hides_negative_argument(const Expr* argument) {
  const std::string_view text = argument->span.text();
  const std::size_t minus = text.find(" -");
  return argument->kind == Expr::Kind::binary && minus != std::string_view::npos &&
         !text.substr(minus).starts_with(" - ");
}

}  // namespace

std::span<const Builtin> builtins() { return table; }

void refuse_argument_count(const Expr& call, std::string_view usage) {
  const std::size_t count = call.operands.size();
  Diagnostic problem =
      error(Code{"layout-arguments"}, call.span, "this call has {} argument{}; write `{}`", count,
            count == 1 ? "" : "s", usage);
  const auto joined = std::ranges::find_if(call.operands, hides_negative_argument);
  if (joined != call.operands.end()) {
    problem.notes.push_back(
        {"a minus after an operand subtracts; put a negative argument in parentheses",
         (*joined)->span});
  }
  throw Error{std::move(problem)};
}

}  // namespace weft::paint
