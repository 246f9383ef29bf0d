#include "languages/paint/evaluate/builtins.hpp"

#include <algorithm>
#include <array>
#include <limits>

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

std::vector<Region> all_regions(const Call& call) {
  std::vector<Region> parts(call.arguments.size());
  for (std::size_t index = 0; index < parts.size(); ++index) parts[index] = region(call, index);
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

// Marks

Value code(const Call& call) {
  const Region subject = region(call);
  CodeMark mark{&call.expr, name(call, 1)};
  if (call.arguments.size() == 3)
    mark.bindings = argument<BindingsId>(call, 2, "a list of bindings, such as `[N:4]`");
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

// Colors

Value make_color(const Call& call) {
  linking::ColorTable& colors = call.layout.colors;
  const std::size_t before = colors.size();
  const ColorId made = call.arguments.empty() ? colors.make_free(call.expr.span)
                                              : colors.make_fixed(integer(call, 0), call.expr.span);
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
  Value best = call.arguments.front();
  for (const Value& value : call.arguments) {
    if (to_condition(apply(beats, value, best, call.expr.span), call.expr.span)) best = value;
  }
  return best;
}

Value check(const Call& call) {
  const std::string_view message =
      call.arguments.size() == 2 ? *name(call, 1).text : place_of(call, 0).text();
  if (to_condition(call.arguments[0], place_of(call, 0))) return {};
  fail(Code{"layout-assert"}, call.expr.span, "{}{}",
       call.arguments.size() == 2 ? "" : "this does not hold: ", message);
}

constexpr std::size_t any = std::numeric_limits<std::size_t>::max();

constexpr std::array<Builtin, 22> table{{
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
    {"code", "code(region 'kernel [name:value …])", 2, 3, code, true},
    {"paint", "paint(region color [route])", 3, 3, paint_route, true},
    {"name", "name(region 'name)", 2, 2, name_region, true},
    {"color", "color()` or `color(number)", 0, 1, make_color},
    {"colorpair", "colorpair(region a b)", 3, 3, pair_colors},
    {"idiv", "idiv(a b)", 2, 2, arithmetic<Operator::floor_divide>},
    {"mod", "mod(a b)", 2, 2, arithmetic<Operator::modulo>},
    {"min", "min(a b …)", 1, any, extreme<Operator::less>},
    {"max", "max(a b …)", 1, any, extreme<Operator::greater>},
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
