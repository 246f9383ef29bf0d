"""A random function gives the same in the run as it does at compile time.

The two share a parser and the rules for types. Arithmetic, storage, registers and jumps are
separate: the compiler works on exact numbers and has no memory.
"""

import itertools
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

INTEGERS = ["u8", "i8", "u32", "i32", "u64", "i64", "u5", "i20"]

HELPERS = """
inline fn inlined(a: anytype, b: @type_of(a)) @type_of(a) {
  var sum = a;
  if (a < b) return b;
  sum += b;
  return sum;
}
fn called(a: anytype, b: @type_of(a)) @type_of(a) { return if (a > b) a - b else b; }
fn bump(p: anytype) void { p.* += 1; }
fn first_odd(all: [3]S, otherwise: S) S {
  for (all) |one| {
    if (one.of_u16 % 2 == 0) continue;
    return one;
  }
  return otherwise;
}
fn nested(depth: u16, sum: *u16) void {
  var own = [2]u16{ depth, sum.* };
  if (depth > 0) nested(depth - 1, &own[1]);
  sum.* = own[0] * 3 + own[1];
}
fn turned(all: [3]S, times: u16) [3]S {
  return if (times == 0) all else turned([3]S{ all[1], all[2], all[0] }, times - 1);
}
task go() void { @assert(f() == comptime f()); }
comptime { @bind_local_task(go, @get_local_task_id(20)); @activate(go); }
layout { @set_rectangle(1, 1); @set_tile_code(0, 0); }
"""


class Writer(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.types = [*self.sample(INTEGERS, 2), "u16", "i16"]
        self.names = (f"v{number}" for number in itertools.count())

    def any_type(self):
        return self.choice(self.types)

    def literal(self, kind):
        bits = int(kind[1:])
        low = -(1 << bits - 1) if kind[0] == "i" else 0
        high = low + (1 << bits) - 1
        return f"@as({kind}, {self.choice([low, high, 0, 1, 3, self.randint(low, high)])})"

    def below(self, bound, depth):
        return f"(@as(u16, {self.value(self.any_type(), depth - 1)}) % {bound})"

    def place(self, kind, depth):
        index = self.below(3, depth) if depth > 0 else self.randrange(3)
        return self.choice([f"x_{kind}", f"row_{kind}[{index}]", f"at_{kind}[{index}]",
                            f"one.of_{kind}", f"all[{index}].of_{kind}"])

    def condition(self, depth):
        if depth > 0 and self.random() < 0.3:
            word = self.choice(["and", "or", "and !"])
            return f"({self.condition(depth - 1)} {word} {self.condition(depth - 1)})"
        kind, sign = self.any_type(), self.choice(["<", "<=", "==", "!=", ">", ">="])
        return f"({self.value(kind, depth - 1)} {sign} {self.value(kind, depth - 1)})"

    def search(self, kind, depth):
        label, index = next(self.names), next(self.names)
        return f"""({label}: {{
            for (@range(u16, 3)) |{index}| {{
              if {self.condition(depth - 1)} continue;
              break :{label} row_{kind}[{index}] ^ {self.value(kind, depth - 1)};
            }}
            break :{label} {self.value(kind, depth - 1)}; }})"""

    def value(self, kind, depth):
        if depth <= 0:
            return self.literal(kind) if self.random() < 0.25 else self.place(kind, 0)
        a, b, c = (self.value(kind, depth - 1) for _ in range(3))
        return self.choice([
            lambda: f"({a} {self.choice('+-*')} {b})",
            lambda: f"({a} {self.choice('&|^')} {self.choice('-~')}{b})",
            lambda: f"({a} {self.choice('/%')} (({b} & 7) + 1))",
            lambda: f"({a} {self.choice(['<<', '>>'])} {self.below(kind[1:], depth)})",
            lambda: f"@as({kind}, {self.value(self.any_type(), depth - 1)})",
            lambda: f"(if {self.condition(depth - 1)} {a} else {b})",
            lambda: f"(switch ({self.below(3, depth)}) {{ 0 => {a}, 2 => {b}, else => {c} }})",
            lambda: f"{self.choice(['inlined', 'called'])}({a}, {b})",
            lambda: self.search(kind, depth),
            lambda: self.place(kind, depth),
        ])()

    def action(self):
        kind, name = self.any_type(), next(self.names)
        place, index = self.place(kind, 1), self.below(3, 1)
        return self.choice([
            f"{place} {self.choice(['=', '+=', '^=', '*='])} {self.value(kind, 2)};",
            f"const {name} = {self.value(kind, 1)}; {place} += 1; x_{kind} -= {name};",
            f"row_{kind} = [3]{kind}{{ row_{kind}[2], {self.value(kind, 1)}, row_{kind}[0] }};",
            f"bump(&{place});", f"all[{index}] = one;", "one = first_odd(all, one);",
            f"nested({index}, &x_u16);", f"all = turned(all, {index});"])

    def statement(self, depth, in_loop):
        if depth == 0:
            return self.action()
        name, test = next(self.names), self.condition(1)

        def body(in_loop=True):
            return " ".join(self.statement(depth - 1, in_loop) for _ in range(2))

        leave = self.choice(["break", "continue"]) if in_loop else f"break :{name}"
        ends = self.choice(["3", "5, -2, -3", f"@as(i16, {self.below(3, 1)})"])
        return self.choice([
            self.action,
            lambda: f"if {test} {{ {body(in_loop)} }} else {{ {body(in_loop)} }}",
            lambda: f"for (@range(i16, {ends})) |{name}| {{ x_i16 += {name}; {body()} }}",
            lambda: f"inline for (@range(u16, 2)) |{name}| {{ x_u16 += {name}; {body()} }}",
            lambda: f"var {name}: u8 = 0; while ({name} < 2) : ({name} += 1) {{ {body()} }}",
            lambda: f"{name}: {{ {body(in_loop)} if {test} {leave}; {body(in_loop)} }}",
        ])()

    def program(self):
        lines = ["const S = struct {", *(f"of_{kind}: {kind}," for kind in self.types), "};",
                 "fn f() u32 {"]
        for kind in self.types:
            row = ", ".join(self.literal(kind) for _ in range(3))
            lines.append(f"var x_{kind} = {self.literal(kind)};"
                         f"var row_{kind} = [3]{kind}{{ {row} }};"
                         f"var at_{kind}: [*]{kind} = &row_{kind};")
        fields = ", ".join(f".of_{kind} = {self.literal(kind)}" for kind in self.types)
        lines += [f"var one = S{{ {fields} }}; var all = @constants([3]S, one);",
                  *(self.statement(2, False) for _ in range(4)), "var hash: u32 = 0;"]
        for kind in self.types:
            for place in [f"x_{kind}", f"one.of_{kind}", *(f"row_{kind}[{i}]" for i in range(3)),
                          *(f"all[{i}].of_{kind}" for i in range(3))]:
                high = f" + @as(u32, {place} >> 32)" if kind.endswith("64") else ""
                lines.append(f"hash = hash * 31 + @as(u32, {place}){high};")
        return "\n".join([*lines, "return hash; }", HELPERS])


class RandomPrograms(unittest.TestCase):
    def run_text(self, text):
        file = Path(self.enterContext(tempfile.TemporaryDirectory()), "random.csl")
        file.write_text(text)
        return subprocess.run([os.environ["WEFT"], "run", file], capture_output=True, text=True)

    def test_the_run_agrees_with_the_compiler(self):
        for seed in range(2000 if os.environ.get("WEFT_FULL") == "1" else 100):
            with self.subTest(seed=seed):
                done = self.run_text(Writer(seed).program())
                self.assertEqual(done.returncode, 0, done.stderr[:500])

    def test_a_difference_would_be_noticed(self):
        text = Writer(0).program().replace("return hash", "return hash + @as(u32, @is_comptime())")
        self.assertIn("assertion-failed", self.run_text(text).stderr)


if __name__ == "__main__":
    unittest.main()
