// Few names and small numbers make things meet: a target turns up in its own bounds, indices and
// terms, by its own name or through an overlay, a moved array or a parameter. Every choice is made
// in a statement of its own or within braces, where C++ fixes the order, so that a seed means the
// same program under every compiler.
#include "languages/reference/generator.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "support/dice.hpp"

namespace weft::reference {
namespace {

using Text = std::string;

Text cat(std::initializer_list<Text> parts) {
  Text text;
  for (const Text& part : parts) text += part;
  return text;
}

struct Variable {
  Text name;
  Text type;
  int dimensions = 0;
};

class Generator {
 public:
  explicit Generator(unsigned seed) : dice_(seed) {}

  Text program() {
    usual_type_ = any_type();
    Text text = constants();
    text += variables();
    if (dice_.one_in(3)) text += walks();
    if (dice_.one_in(4)) text += sized_by_function();
    if (dice_.one_in(3)) text += function();
    const bool has_fifo = dice_.one_in(6);
    if (has_fifo) text += cat({"sp store[4]; ", any_type(), " fifo queue = {.mem=store};\n"});
    text += "main {\n";
    if (dice_.one_in(3)) text += cat({"v.base = a.base + ", dice_.pick({"0", "0", "2"}), ";\n"});
    if (has_overlay() && dice_.one_in(4)) text += "o.base = a.base + 4;\n";
    for (int n = dice_.between(1, 2); n > 0; --n) text += statement(2) + "\n";
    if (has_fifo) text += through_fifo();
    if (dice_.one_in(16)) text += dice_.one_in(2) ? over_own_index() : sum_of_fractions();
    return text + "}\n";
  }

 private:
  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[dice_.between(0, static_cast<int>(choices.size()) - 1)];
  }
  Text number(int low, int high) { return std::to_string(dice_.between(low, high)); }
  Text integer_type() { return dice_.pick({"xp", "xp", "u16", "i32", "u32"}); }
  Text any_type() { return dice_.one_in(3) ? "sp" : integer_type(); }
  Text type() { return dice_.one_in(3) ? any_type() : usual_type_; }

  Text small(const Text& type) {
    return type == "sp" ? dice_.pick({"0.5", "1.5", "0.1", "2.0", "0.75", "3.0"}) : number(0, 3);
  }

  /// A value near to where its type, or a product of two, wraps.
  Text extreme(const Text& type) {
    if (type == "xp") return dice_.pick({"300", "200", "-200", "-1", "32767", "-32768", "7"});
    if (type == "u16") return dice_.pick({"300", "65535", "65534", "32768", "32767", "7"});
    if (type == "i32") return dice_.pick({"100", "-1", "-3", "65536", "2147483647", "-2147483647"});
    if (type == "u32") return dice_.pick({"100", "2147483648", "2147483647", "4294967295"});
    return dice_.pick({"-0.5", "16777216.0", "1000.25", "-3.0"});
  }

  // Declarations.

  Text constants() {
    Text text;
    for (const Text name : {"A", "B", "C"}) {
      const Text type = name == "A" ? dice_.pick({"xp", "u16"}) : integer_type();
      text += cat({type, " param ", name, " = ", extreme(type), ";\n"});
      constants_.push_back(name);
    }
    for (const Text name : {"D", "E"}) {
      if (dice_.one_in(2)) break;
      const Text type = any_type();
      text += cat({type, " const ", name, " = ", constant(2), ";\n"});
      if (type != "sp") constants_.push_back(name);
      text += cat({any_type(), " copy", name, " = ", name, ";\n"});
    }
    return text;
  }

  Text constant(int depth) {
    if (depth == 0 || dice_.one_in(5)) return one_of(constants_);
    switch (dice_.between(0, 9)) {
      case 0: return cat({"(", integer_type(), ")(", constant(depth - 1), ")"});
      case 1: return cat({dice_.pick({"-", "~", "abs"}), "(", constant(depth - 1), ")"});
      case 2: return cat({"(", constant(depth - 1), " / ", dice_.pick({"A", "B", "C", "7"}), ")"});
      case 3:
        return cat({"(", constant(depth - 1), dice_.pick({" << ", " >> "}), number(0, 9), ")"});
      case 4:
        return cat({dice_.pick({"min(", "max("}), constant(depth - 1), ", ", constant(0), ")"});
      case 5:
        return cat({"(", constant(0), " > 0 ? ", constant(depth - 1), " : ", constant(0), ")"});
      default:
        return cat({"(", constant(depth - 1), dice_.pick({" * ", " * ", " + ", " - ", " < "}),
                    dice_.one_in(4) ? literal() : constant(depth - 1), ")"});
    }
  }

  Text declare(const Text& name, const Text& type, const Text& shape, int elements) {
    variables_.push_back({name, type, static_cast<int>(std::ranges::count(shape, '['))});
    Text values = small(type);
    for (int i = 1; i < elements; ++i)
      values += ", " + (dice_.one_in(30) ? extreme(type) : small(type));
    return cat({type, " ", name, shape, " = ", shape.empty() ? values : "{" + values + "}", ";\n"});
  }

  Text variables() {
    const Text pool = type();
    Text text = declare("a", pool, "[12]", 12);
    text += declare("b", type(), "[8]", 8);
    text += declare("m", type(), "[4][4]", 16);
    text += declare("v", pool, "[8]", 8);
    text += declare("n", integer_type(), "", 1);
    text += declare("t", type(), "", 1);
    const Text wide = integer_type();
    text += cat({wide, " p = ", extreme(wide), ";\n"});
    const Text other = dice_.one_in(3) ? integer_type() : wide;
    text += cat({other, " q = ", extreme(other), ";\n"});
    if (dice_.one_in(2)) {
      const Text where = dice_.pick({"&a[0]", "&a[2]", "&a[2]", "&v[2]", "&m[1][0]"});
      variables_.push_back({"k", pool == "sp" || dice_.one_in(5) ? integer_type() : pool});
      text += cat({variables_.back().type, " k address(", where, ");\n"});
    }
    if (dice_.one_in(3)) {
      variables_.push_back({"o", dice_.one_in(4) ? "u16" : pool, 1});
      text += cat({variables_.back().type, " o[8] address(", dice_.pick({"&a", "&a[2]"}), ");\n"});
    }
    if (dice_.one_in(6)) {
      variables_.push_back({"z", variables_[4].type});
      text += variables_.back().type + " z address(&n);\n";
    }
    return text;
  }

  /// An iterator over one of the first three arrays, which never move, and a stream that copies it.
  Text walks() {
    const Variable& array = variables_[dice_.between(0, 2)];
    const Text subscripts = array.dimensions == 2
                                ? dice_.pick({"[c][r]", "[r + 1][3 - c]"})
                                : dice_.pick({"[c]", "[4 * r + c]", "[7 - (r + 2 * c)]"});
    has_walks_ = true;
    return cat({array.type, " iterator it = lap in [0, infinity) r in [0, 2) c in [", number(0, 1),
                ", 3) ", array.name, subscripts, ";\n", array.type, " stream from = it;\n"});
  }

  /// The compiler must run the function itself, to know the array's size.
  Text sized_by_function() {
    const Text type = integer_type();
    const Text term = cat(
        {dice_.pick({"r", "s", "part[r & 1]"}), dice_.pick({" + ", " * ", " ^ "}), constant(1)});
    return cat({"function g(",
                type,
                " s) -> ",
                integer_type(),
                " { ",
                type,
                " part[2] = {",
                constant(0),
                ", s}; forall r in [",
                dice_.pick({"0, 4", "0, 7, 3", "5, 0, -2"}),
                ") if (s > ",
                constant(0),
                ") s -= ",
                term,
                "; else part[1] += ",
                term,
                "; return s + part[1]; }\n",
                "xp sized[(u16)g(",
                constant(1),
                ") % 61];\n"});
  }

  bool has_overlay() const { return std::ranges::count(variables_, "o", &Variable::name) > 0; }

  Text function() {
    const std::vector<Variable> outside = variables_;
    const Text pool = variables_[0].type;
    const Text scalar = integer_type();
    variables_.insert(variables_.end(), {{"x", pool, 1}, {"y", pool, 1}, {"s", scalar}});
    variables_.insert(variables_.end(), {{"x", pool, 1}, {"y", pool, 1}});
    Text text = cat({dice_.pick({"", "inline "}), "function f(", pool, " x[], ", pool, " y[], ",
                     scalar, " s) -> ", type(), " { ", statement(1), " "});
    text += dice_.one_in(4) ? cat({"forall r in [0, ", bound(), ") return sum ", operand(), ";"})
                            : cat({"return ", expression(1), ";"});
    variables_ = outside;
    has_function_ = true;
    return text + " }\n";
  }

  // Expressions.

  Text literal() {
    return dice_.one_in(4) ? dice_.pick({"300", "32768", "65535", "70000", "(-1)", "(7 / 2)", "3u"})
                           : number(1, 4);
  }

  Text element(const Variable& variable) {
    Text text = variable.name;
    for (int i = 0; i < variable.dimensions; ++i)
      text += "[" + index(variable.dimensions == 1) + "]";
    return text;
  }

  /// An integer variable or element, which most likely holds 0 to 3.
  Text counter() {
    const Variable variable =
        dice_.one_in(2) && !target_.name.empty() ? target_ : one_of(variables_);
    if (variable.type == "sp") return "n";
    Text text = variable.name;
    for (int i = 0; i < variable.dimensions; ++i) text += "[" + number(0, 2) + "]";
    return text;
  }

  Text range_or_number() { return ranges_.empty() ? number(0, 3) : one_of(ranges_); }

  Text index(bool has_room) {
    switch (dice_.between(0, has_room ? 19 : 11)) {
      case 0: return number(0, 3);
      case 1: return counter();
      case 2: return "3 - " + range_or_number();
      case 3: return cat({"(", integer(1), ") & 3"});
      case 12: return cat({range_or_number(), " + ", range_or_number()});
      case 13: return cat({"2 * ", range_or_number(), " + ", number(0, 1)});
      case 14: return cat({range_or_number(), " / 2"});
      case 15: return dice_.one_in(2) ? wrapping_index() : range_or_number() + " + 1";
      case 16:
      case 17: return cat({range_or_number(), " + ", counter()});
      default: return range_or_number();
    }
  }

  /// Its parts are large, and may cancel or wrap to something small.
  Text wrapping_index() {
    const Text large = dice_.pick({"p", "q", "A", "B", "C"});
    const Text near = dice_.one_in(2) ? counter() : range_or_number();
    return dice_.pick({"p - q", "q - p + " + near, cat({large, " + ", near, " - ", large}),
                       cat({large, " - (", large, " - ", near, ")"}),
                       cat({near, " + ", large, " + 2"}), cat({large, " * 2 + ", near, " + 2"}),
                       cat({large, " * ", large, " + ", near}), cat({"(u16)(", near, " + 65536)"}),
                       cat({"(xp)", large, " + 2 + ", near}), cat({"(", large, " << 16) + ", near}),
                       cat({"-", large, " + ", near}),
                       cat({"abs(", large, " * ", large, " % 7)"})});
  }

  Text bound() {
    switch (dice_.between(0, 11)) {
      case 0:
      case 1:
      case 2: return counter();
      case 3: return cat({counter(), dice_.pick({" + 1", " - 1"})});
      case 4:
        return cat({"min(", is_summing_ || dice_.one_in(2) ? constant(1) : integer(1), ", 3)"});
      default: return number(1, 4);
    }
  }

  Text operand() {
    if (has_walks_ && dice_.one_in(4)) return dice_.pick({"it[]", "it[]", "from[]"});
    if (dice_.one_in(4) && !target_.name.empty()) return element(target_);
    if (dice_.one_in(6)) return dice_.pick({"p", "q", one_of(constants_)});
    if (dice_.one_in(12) && !ranges_.empty()) return one_of(ranges_);
    return element(one_of(variables_));
  }

  Text integer(int depth) {
    if (depth == 0) return dice_.one_in(2) ? counter() : dice_.pick({"p", "q", constant(0)});
    switch (dice_.between(0, 6)) {
      case 0: return constant(depth);
      case 1: return cat({"(", integer_type(), ")(", integer(depth - 1), ")"});
      case 2:
        return cat({"(", integer(depth - 1), dice_.pick({" << ", " >> "}),
                    dice_.one_in(2) ? counter() : number(0, 17), ")"});
      case 3: return cat({dice_.pick({"-", "~", "!", "abs"}), "(", integer(depth - 1), ")"});
      default:
        return cat({"(", integer(depth - 1),
                    dice_.pick({" + ", " - ", " * ", " / ", " % ", " & ", " | ", " ^ "}),
                    dice_.one_in(2) ? literal() : integer(depth - 1), ")"});
    }
  }

  Text condition() {
    const Text left = dice_.one_in(2) ? operand() : expression(1);
    return cat({left, dice_.pick({" < ", " > ", " >= ", " == ", " != ", " && "}),
                dice_.one_in(2) ? literal() : operand()});
  }

  Text expression(int depth) {
    if (depth == 0) return operand();
    switch (dice_.between(0, 15)) {
      case 0:
      case 1: return operand();
      case 2:
      case 3: return integer(depth);
      case 4: return cat({"(", any_type(), ")(", expression(depth - 1), ")"});
      case 5: return cat({"(", condition(), " ? ", expression(depth - 1), " : ", operand(), ")"});
      case 6:
        return cat({dice_.pick({"min(", "max("}), expression(depth - 1), ", ", operand(), ")"});
      case 7:
        return cat({"(", operand(), " * ", operand(), dice_.pick({" + ", " - "}), operand(), ")"});
      case 8:
        return cat({"(", operand(), dice_.pick({" + ", " - "}), operand(), " * ", operand(), ")"});
      case 9:
        return cat({"(", expression(depth - 1), dice_.pick({" / ", " * ", " - "}),
                    dice_.one_in(3) ? small("sp") : literal(), ")"});
      case 12:
        return cat({dice_.pick({"sqrt(", "floor(", "sin(", "cos(", "exp(", "log(", "log2("}),
                    expression(depth - 1), ")"});
      case 11: return cat({"(", operand(), " * (", condition(), " ? 3 / 2 : 300))"});
      case 10: return is_summing_ ? operand() : cat({"(", operand(), " + ", effect(), ")"});
      default:
        return cat({"(", expression(depth - 1), dice_.pick({" + ", " - ", " * "}),
                    expression(depth - 1), ")"});
    }
  }

  /// A value whose working out changes memory.
  Text effect() {
    if (!has_function_) return dice_.pick({"n++", "(++n)", "(t = " + operand() + ")"});
    const auto array = [&] { return dice_.pick({"a", "a", "v", "&a[1]", "&a[n]"}); };
    return cat(
        {"f(", array(), ", ", array(), ", ", dice_.one_in(3) ? constant(1) : counter(), ")"});
  }

  // Statements.

  Text sign() { return dice_.pick({" = ", " = ", " = ", " = ", " += ", " += ", " -= ", " *= "}); }

  Text assignment() {
    if (has_walks_ && dice_.one_in(4))
      return dice_.one_in(6) ? "reset it;" : cat({"it[] = ", expression(dice_.between(0, 1)), ";"});
    return cat(
        {element(target_), sign(), expression(dice_.between(0, ranges_.empty() ? 2 : 1)), ";"});
  }

  Text list() {
    target_ = variables_[dice_.one_in(2) ? 0 : 3];
    return cat({target_.name, " = {", operand(), ", ", operand(), ", ", expression(1), ", ",
                operand(), "};"});
  }

  /// Pushes four values, and pops them.
  Text through_fifo() {
    const Text loop = "forall i0 in [0, 4) ";
    const Text nest = "forall i1 in [0, 2) forall i0 in [0, 2) ";
    ranges_ = {"i0"};
    target_ = one_of(variables_);
    const Text push = cat({loop, "queue[] <- ", expression(dice_.between(0, 1)), "; "});
    const Text popped = dice_.one_in(3) ? cat({"(", any_type(), ")queue[]"}) : "queue[]";
    if (dice_.one_in(3))
      return cat({push, nest, "b[i", number(0, 1), "]", sign(), "sum ", popped, ";\n"});
    return cat({push, loop, element(target_), sign(), popped,
                dice_.pick({"", " + " + operand(), " * 3"}), ";\n"});
  }

  // Chance alone seldom makes these two.

  /// A loop writes a moved array, which lies over a scalar that its index reads.
  Text over_own_index() {
    const Text type = integer_type();
    return cat({"{ ", type, " under[8], w[8], e address(&under[", number(0, 3),
                "]); w.base = under.base; ", "forall i0 in [0, 4) w[i0 + e]", sign(), number(1, 3),
                "; forall i0 in [0, 8) b[i0] = under[i0]; }\n"});
  }

  Text sum_of_fractions() {
    ranges_ = {"i0", "i1"};
    return cat({"forall i0 in [0, 4) forall i1 in [0, 3) b[", one_of(ranges_), "]", sign(), "sum ",
                operand(), " * 0.25;\n"});
  }

  Text bounds(const Text& low, const Text& high) {
    if (!dice_.one_in(4)) return cat({low, ", ", high});
    const Text step = dice_.one_in(2) ? number(1, 3) : cat({"((i32)", counter(), " & 1) + 1"});
    return dice_.one_in(2) ? cat({low, ", ", high, ", ", step})
                           : cat({"(i32)(", high, ") - 1, (i32)", low, " - 1, -(", step, ")"});
  }

  /// Opens one to three loops. In a sum, no bound depends on an index, and none faults.
  Text loops() {
    Text text = dice_.one_in(8) ? "[[scalar]] " : "";
    for (int n = dice_.one_in(6) ? 3 : dice_.between(1, 2); n > 0; --n) {
      const Text low = dice_.one_in(5) ? counter() : "0";
      const Text high = !is_summing_ && dice_.one_in(8) ? range_or_number() : bound();
      ranges_.push_back("i" + std::to_string(ranges_.size()));
      text += cat({"forall ", ranges_.back(), " in [", bounds(low, high), ") "});
      if (is_summing_ && n > 1 && dice_.one_in(6)) text += "{ ";
    }
    return text;
  }

  Text sum() {
    is_summing_ = true;
    const std::vector<Text> outer = std::exchange(ranges_, {});
    Text text = loops();
    const Text closing(std::ranges::count(text, '{'), '}');
    if (dice_.one_in(6)) text += cat({"if (", element({"b", "", 1}), " > ", counter(), ") "});
    const Text term = cat({"sum ", expression(closing.empty() ? dice_.between(0, 1) : 0)});
    Text value = term;
    if (dice_.one_in(5)) value = cat({"(", term, ")", dice_.pick({" + ", " * "}), counter()});
    if (dice_.one_in(12)) value = cat({"(", term, ") - (sum ", operand(), ")"});
    ranges_.erase(ranges_.begin() + dice_.between(0, static_cast<int>(ranges_.size()) - 1));
    text += cat({element(target_), sign(), value, ";", closing});
    ranges_ = outer;
    is_summing_ = false;
    return text;
  }

  Text statement(int depth) {
    const std::vector<Text> outer = ranges_;
    const std::vector<Variable> outside = variables_;
    target_ = one_of(variables_);
    Text text;
    switch (dice_.between(0, depth == 0 ? 7 : 12)) {
      case 0: text = assignment(); break;
      case 1: text = has_function_ ? effect() + ";" : list(); break;
      case 2:
      case 3:
      case 4: text = ranges_.empty() ? sum() : assignment(); break;
      case 8:
        text = cat({"if (", condition(), ") { ", statement(0), " } else { ", statement(0), " }"});
        break;
      case 9: text = cat({loops(), "{ ", statement(0), " ", statement(0), " }"}); break;
      case 10: {
        const Variable local{"l" + std::to_string(depth), type()};
        text = cat({"{ ", local.type, " ", local.name,
                    dice_.pick({" address(&a[2])", " address(&v[2])",
                                has_overlay() ? " address(&o[2])" : "", " = " + operand()}),
                    "; "});
        variables_.insert(variables_.end(), 3, local);
        text += cat({statement(depth - 1), " t = ", local.name, "; }"});
        break;
      }
      case 11: text = cat({loops(), "{ ", assignment(), " v.base = a.base + 2; }"}); break;
      default: text = cat({ranges_.size() < 2 ? loops() : "", assignment()});
    }
    ranges_ = outer;
    variables_ = outside;
    target_ = {};
    return text;
  }

  test::Dice dice_;
  Text usual_type_;
  std::vector<Text> constants_;  ///< The integers.
  std::vector<Variable> variables_;
  std::vector<Text> ranges_;
  Variable target_;  ///< Of the statement that is being made.
  bool has_function_ = false;
  bool has_walks_ = false;
  bool is_summing_ = false;
};

}  // namespace

std::string generate_kernel(unsigned seed) { return Generator(seed).program(); }

}  // namespace weft::reference
