// What the compiler makes, without running it. What programs mean is tested in tests/programs.
#include "languages/tungsten/compiler.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <map>
#include <random>

#include "base/support.hpp"
#include "image/verifier.hpp"
#include "languages/tungsten/lex/lexer.hpp"
#include "languages/tungsten/limits.hpp"
#include "languages/tungsten/listing.hpp"
#include "machine/profile.hpp"
#include "support/full_run.hpp"

namespace weft::tungsten {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const MachineSpec& machine() {
  static const MachineSpec spec = load_machine();
  return spec;
}

Kernel compile(const std::string& text, std::vector<Diagnostic>& notes) {
  Kernel kernel =
      compile_kernel(*parse_kernel(make_source("test.w", text), {}), {}, machine(), notes);
  verify(kernel, machine());
  return kernel;
}

Kernel compile(const std::string& text) {
  std::vector<Diagnostic> notes;
  return compile(text, notes);
}

std::vector<std::string> spellings(const std::string& text) {
  std::vector<std::string> result;
  for (const Token& token : lex(make_source("test.w", text))) result.push_back(token.text);
  result.pop_back();
  return result;
}

std::string repeat(const std::string& text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += fmt::format(fmt::runtime(text), i, i + 1);
  return result;
}

const std::string declarations =
    "sp x, y, z, a[64], b[64], m[8][8]; xp j, k, n[64]; struct { sp f; xp at; } p; socket s, t;"
    "inline function half(sp v) { return v / 2; } function next(sp v) { return v + 1; }"
    "if (false) x = next(half(x));\n";  // So that neither gets a note.

/// The sum of the instructions' cycles, each counted once.
int cycles_of(const std::string& statement) {
  int cycles = 0;
  for (const Instruction& instruction : compile(declarations + statement).code)
    cycles += instruction.cycles;
  return cycles;
}

TEST(Lexer, GivesEachSymbolItsUsualSpelling) {
  EXPECT_THAT(spellings("a<+-b ←\u031f ≤ − <<= é_1"),
              ElementsAre("a", "+=", "b", "+=", "<=", "-", "<<=", "é_1"));
}

TEST(Lexer, ReadsNumbers) {
  const std::vector<Token> tokens = lex(make_source("test.w", "0x1e+2 2. 1.5e-3f .5 7u"));
  EXPECT_EQ(tokens[0].integer, 30);
  EXPECT_EQ(tokens[2].integer, 2);
  EXPECT_EQ(tokens[3].real, 2.0F);
  EXPECT_EQ(tokens[4].real, 1.5e-3F);
  EXPECT_EQ(tokens[5].real, 0.5F);
  EXPECT_EQ(tokens[6].integer, 7);
}

TEST(Lexer, SaysWhereTheTextIsWrong) {
  EXPECT_REFUSED(spellings("é @"), "test.w:1:3: error[syntax]: `@`");
  EXPECT_REFUSED(spellings("\n/* open"), "test.w:2:1: error[syntax]: this comment is never closed");
  EXPECT_REFUSED(spellings("\"open\n\""), "this string is never closed");
  EXPECT_REFUSED(spellings("1e39"), "too large");
  EXPECT_REFUSED(spellings("99999999999999999999"), "out of range");
  EXPECT_REFUSED(spellings("#define N 4"), "no preprocessor");
}

TEST(Mistakes, HabitsFromCAreToldWhatToWrite) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"float x;", "the scalar types are `sp`"},
      {"unsigned short x;", "use `u16` or `u32`"},
      {"static sp x;", "declare the variable at file level"},
      {"enum { A, B };", "write `xp const"},
      {"sp *p;", "there are no pointers"},
      {"function f(sp *p) {}", "there are no pointers"},
      {"function f(sp x) {} sp y; f(&y);", "scalars are copied"},
      {"void main() {}", "a function is written `function"},
      {"for i in [0, 4) {}", "there is no `for`"},
      {"xp x; if x > 0 {}", "expected `(`"},
      {"i in [0, 8) step 2 print(i);", "as in `[0, N, 2)`"},
      {"sp x = tan(1);", "built-in functions are min, max, abs, floor, sqrt, sin, cos"},
      {"phase exchange {}", "double quotes"},
  };
  for (const auto& entry : cases) EXPECT_REFUSED(compile(entry.first), entry.second);
}

TEST(Mistakes, NothingThatIsWrittenIsSilentlyIgnored) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"sp x address(4) address(8);", "error[syntax]"},
      {"sp x address(4) bank(2);", "in bank 4, not bank 2"},
      {"xp param socket s;", "error[syntax]"},
      {"function f(xp param n) {}", "error[syntax]"},
      {"function f(sp a[2] bank(2)) {}", "error[syntax]"},
      {"function f(sp a[MISSING]) {} sp b[2]; f(b);", "unknown name `MISSING`"},
      {"function f(sp a[]) { a = 1; }", "error[type-mismatch]"},
      {"main { function inner() { missing(); } }", "unknown function `missing`"},
      {"typedef sp xp;", "built-in type"},
      {"typedef sp real = 3;", "has no value"},
      {"struct p { sp x; }; function f() -> p { return {1}; } f().x = 2;", "cannot be assigned"},
      {"struct p { sp x; }; function f() -> p { return {1}; } xp at = &f();", "has no address"},
      {"sp a[4], b[4]; function f(sp v[]) { b = v; } f(&a[1]);", "has no size"},
      {"sp a[4]; function f(sp v[][2]) {} f(&a[1]);", "needs an array of `sp[2]`"},
  };
  for (const auto& entry : cases) EXPECT_REFUSED(compile(entry.first), entry.second);
  std::vector<Diagnostic> notes;
  compile("sp x [[dir=in]];", notes);
  EXPECT_EQ(notes.at(0).code, "ignored-attribute");
}

TEST(Mistakes, TheRightSideOfALogicalOperatorIsMarkedForItsFaults) {
  const auto marked = [](const std::string& statement) {
    return std::ranges::count(compile(declarations + statement).code, true,
                              &Instruction::unguarded);
  };
  EXPECT_EQ(marked("if (j < 4 && a[j] == 0) k = 1;"), 1);
  EXPECT_EQ(marked("k = j > 3 || n[j];"), 1);
  EXPECT_EQ(marked("k = n[j] > 3 || j;"), 0);
}

TEST(Mistakes, ALenientKernelIsWarnedOfAConstantIndexOutOfBounds) {
  const auto parsed = parse_kernel(make_source("test.w", "sp a[3]; a[2] = a[3];"), {});
  std::vector<Diagnostic> notes;
  EXPECT_FALSE(compile_kernel(*parsed, {}, machine(), notes).lenient);
  EXPECT_TRUE(notes.empty());
  EXPECT_TRUE(compile_kernel(*parsed, {}, machine(), notes, true).lenient);
  ASSERT_EQ(notes.size(), 1);
  EXPECT_EQ(notes[0].severity, Severity::warning);
  EXPECT_THAT(notes[0].message, HasSubstr("index 3 is outside the bound 3 of `a`"));
}

// Each rule alone has a program in tests/programs/kernel/costs.
TEST(Costs, OfAStatementAreTheSumOfItsCharges) {
  const ScalarSpec& cost = machine().scalar;
  const int op = cost.operation;
  const int transfer = machine().compiler.transfer_set_up + cost.transfer;
  const std::vector<std::pair<std::string, int>> cases{
      // The arithmetic, the index register, the further elements, and the steps of the addresses.
      {"a[k + 1] = b[k] * 2;", op + op + cost.repoint + 2 * op},
      {"m[j][k] = m[j][k] + m[j - 1][k];", op + op + 2 * cost.repoint + 3 * 3 * op},
      // A comparison with 0, the predicated arm, and both copies.
      {"if (k) x = y; else y = x;", op + op + 2 * op},
      {"forever dispatch(s) { wavelet(sp v) { t[] <- v; } }", cost.branch + transfer + cost.jump},
      {"s[] <- t[] + x;", 2 * transfer + op},
      {"parallel { x = 1; y = 2; }", 2 * op + 2 * cost.launch + cost.join},
      {"{ sp unset; phase \"p\" assert(a[j * k] < x + y); }", 0},
  };
  for (const auto& [statement, cycles] : cases)
    EXPECT_EQ(cycles_of(statement), cycles) << statement;
}

TEST(Costs, WhatDoesNotVaryIsPaidBeforeTheLoop) {
  const Kernel kernel =
      compile(declarations + "[[scalar]] i in [0, 8) a[j * k + i] = b[j * k + i];");
  const ScalarSpec& cost = machine().scalar;
  // Both elements are repointed. They share one `j * k`, and each takes a shift.
  EXPECT_EQ(kernel.code.front().cycles,
            cost.loop + cost.operation + 2 * cost.repoint + (1 + 2) * cost.operation);
  // A pass that jumps back for another has only the copy and the step.
  int pass = 0;
  for (std::size_t i = 1; i < kernel.code.size(); ++i)
    pass += kernel.code[i].cycles + kernel.code[i].jump_cycles;
  EXPECT_EQ(pass, cost.operation + cost.loop);
}

TEST(Costs, AnIfThatOnlyAnAssertCallsLeavesItsLoopCounted) {
  const auto step_after = [](const std::string& statement) {
    const Kernel kernel = compile(
        "xp j, k; function sign(xp v) -> xp { if (v < 0) return -1; return 1; }"
        "i in [0, 4) { j += k; " +
        statement + " }");
    const Instruction& step = *std::ranges::find(kernel.code, Op::step_range, &Instruction::op);
    return step.cycles + step.jump_cycles;
  };
  // To go back for another pass, a tested loop also compares and takes a branch.
  const ScalarSpec& cost = machine().scalar;
  EXPECT_EQ(step_after("assert(sign(k) == 1);"), cost.loop);
  EXPECT_EQ(step_after("j = sign(k);"), cost.loop + cost.operation + cost.branch);
}

TEST(Vectors, TheseLoopsAreOneInstruction) {
  for (const std::string loop :
       {"i in [0, k) a[i] = b[i] * x + a[i];",
        "i in [0, 8) { h in [0, 8) { m[i][h] = a[(i - 1) * k + h]; } }",
        "i in [0, p.at) a[i] = b[i] * k;", "i in [0, ∞) t[] <- s[];", "i in [0, 8) a[i] = n[i];",
        "h in [0, 8, j) i in [7, 0, -2) m[h][i] = a[h * k + i];", "i in [0, 8) a[i] = sin(b[i]);",
        "iterator it = h in [0, 8) b[h]; i in [0, 8) t[] <- it[];",
        "iterator it = h in [0, 8) b[h]; stream v = s; i in [0, 8) it[] = v[] * x + a[i];",
        "stream v = s; [[dot.load(off)]] i in [0, 8) x = sum v[] * a[i];",
        "i in [0, 8) x += a[i + n[k]] * b[i];", "i in [0, 8) if (1) t[] <- s[] + a[i];",
        "function clear(sp v[]) { i in [0, 8) v[i] = 0; } clear(&m[j][k]);"}) {
    std::vector<Diagnostic> notes;
    const Kernel kernel = compile(declarations + loop, notes);
    EXPECT_EQ(kernel.vectors.size(), 1) << loop;
    EXPECT_THAT(kernel.code,
                testing::Each(testing::Field(&Instruction::op, testing::Ne(Op::step_range))))
        << loop;
    EXPECT_TRUE(notes.empty()) << loop;
  }
}

TEST(Vectors, ANoteSaysWhyALoopIsScalar) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a[i] = a[i] + b[i] + x;", "more than one arithmetic operation"},
      {"a[i] += p.f;", "reads a struct field"},
      {"a[i * i] = 0;", "`i * i` is not an affine function"},
      {"n[n[0] + i] = 0;", "reads what the loop writes"},
      {"a[i] = i;", "index as a value"},
      {"a[i] = s[] + s[];", "reads `s[]` twice"},
      {"a[i] = next(b[i]);", "calls a function"},
      {"a[i] = b[i] * n[i];", "converts"},
  };
  for (const auto& [body, reason] : cases) {
    std::vector<Diagnostic> notes;
    EXPECT_TRUE(compile(declarations + "h in [0, 2) i in [0, 8) " + body, notes).vectors.empty())
        << body;
    ASSERT_EQ(notes.size(), 1) << body;
    EXPECT_THAT(notes[0].message, HasSubstr(reason));
  }
}

TEST(Vectors, InnerLoopsQualifyWhereTheWholeNestDoesNot) {
  EXPECT_EQ(
      compile(declarations + "i in [0, 8) h in [0, i) m[i][h] = 1;").vectors.at(0).ranges.size(),
      1);
  const Kernel deep =
      compile("sp x;" + repeat("i{} in [0, 2) ", max_vector_ranges + 1) + "x += 1;");
  EXPECT_EQ(deep.vectors.at(0).ranges.size(), max_vector_ranges);
}

TEST(Storage, SymbolsFollowTheirDeclarations) {
  const Kernel kernel =
      compile("xp n = -2; struct { sp tol; xp limit; } p[3]; xp id address(0x7c45);");
  std::vector<std::string> symbols;
  for (const Symbol& symbol : kernel.symbols)
    symbols.push_back(fmt::format("{}@{}", symbol.name, symbol.address));
  EXPECT_THAT(symbols, ElementsAre("n@0", "p@2", "p.tol@2", "p.limit@4"));
  EXPECT_THAT(kernel.symbols[3].strides, ElementsAre(4));
  EXPECT_EQ(kernel.memory.size(), 14);
  EXPECT_EQ(kernel.memory[0], 0xfffe);
}

TEST(Storage, ExpansionsInOneThreadShareLocalsAndCode) {
  const std::string function =
      "sp x; inline function f() { sp local[50]; local[1] = x * x + x / x; }";
  const Kernel once = compile(function + "f();");
  const Kernel thrice = compile(function + "f(); f(); f();");
  EXPECT_EQ(thrice.budget.memory_words, once.budget.memory_words);
  EXPECT_EQ(thrice.registers.size(), 2);
  const Kernel threads = compile(function + "parallel { f(); f(); }");
  EXPECT_EQ(threads.memory.size(), 202);
  EXPECT_EQ(threads.registers.size(), 4);
}

TEST(Storage, TheLastReturnOfAFunctionTakesNoneHoweverItIsNested) {
  const auto words = [](const std::string& inner, const std::string& after) {
    return compile("xp j, k; function f() { if (j > 0) { if (k > 0) { k += j; " + inner + " } } " +
                   after + " } f();")
        .budget.memory_words;
  };
  EXPECT_EQ(words("return;", ""), words("", ""));
  EXPECT_EQ(words("return;", "j += k;"), words("", "j += k;") + machine().core.instruction_words);
}

TEST(Storage, AListWritesEachRouteOnce) {
  const Kernel kernel = compile("u16 routes[3] address(0x7c00) = {0x31};");
  std::map<int, std::vector<int>> written;
  for (const Instruction& instruction : kernel.code) {
    if (instruction.op == Op::write_register)
      written[kernel.accesses[instruction.destination.value].offset].push_back(instruction.a.value);
  }
  EXPECT_EQ(written, (decltype(written){{0, {0x31}}, {1, {0}}, {2, {0}}}));
}

TEST(Storage, OnlyAStrayBaseNeedsTheWholeMemory) {
  EXPECT_EQ(compile("sp a[2], b[2]; { xp t = a.base; a.base = b.base; b.base = t; }").memory.size(),
            8);
  EXPECT_EQ(compile("sp a[2]; a.base = 100;").memory.size(), machine().core.memory_words);
}

TEST(Budget, QueuesGoToLiveSocketsPinnedOnesFirst) {
  const Kernel kernel =
      compile("socket dead, a, b [[id=0]]; if (0) dead[] <- 1; a[] <- b[]; b[] <- 1;");
  EXPECT_FALSE(kernel.sockets[0].output);
  EXPECT_EQ(kernel.sockets[1].output, QueueId{1});
  EXPECT_EQ(kernel.sockets[2].output, QueueId{0});
  EXPECT_EQ(kernel.budget.input_queues, 1);
  EXPECT_EQ(kernel.budget.output_queues, 2);
}

TEST(Budget, ASocketInALiveDescriptorTakesAnInputQueue) {
  const Kernel kernel = compile(
      "socket dead, live [[id(3)]], out [[oq=2]]; u64 d = live; if (0) d = dead; out[] <- 1;");
  EXPECT_FALSE(kernel.sockets[0].input);
  EXPECT_EQ(kernel.sockets[1].input, QueueId{3});
  EXPECT_EQ(kernel.sockets[2].output, QueueId{2});
}

TEST(Budget, OnlyQueuesThatThreadsMayShareAreContested) {
  const Kernel kernel =
      compile("socket s, t; xp on; parallel { if (on) s[] <- 1; s[] <- 2; t[] <- 3; }");
  std::vector<bool> contested;
  for (const Instruction& instruction : kernel.code) {
    if (instruction.destination.is_channel()) contested.push_back(instruction.contested);
  }
  EXPECT_THAT(contested, ElementsAre(true, true, false));
}

TEST(Budget, EachHandlerThatServesForEverIsATask) {
  const Kernel kernel = compile(
      "socket a, b; dispatch(a) { wavelet() {} }"
      "forever dispatch(b) { wavelet() { dispatch(a) { wavelet() {} } } } [[teardown(on)]] {}");
  ASSERT_EQ(kernel.tasks.size(), 2);
  EXPECT_EQ(kernel.tasks[0].socket, 1);
  EXPECT_EQ(kernel.tasks[1].trigger, Task::Trigger::teardown);
  EXPECT_EQ(kernel.threads, 2);
}

TEST(Budget, TheLastEndlessStatementRunsOnTheMainThread) {
  EXPECT_EQ(compile("socket s; forever s[];").threads, 1);
  EXPECT_EQ(compile("socket s; forever s[]; main { s[] <- 1; }").threads, 2);
}

/// `program(limit)` compiles, and `program(limit + 1)` is refused with the code.
template <class Program>
void expect_limit(int limit, const std::string& code, Program program) {
  EXPECT_EQ(refusal_of([&] { compile(program(limit)); }), "accepted");
  EXPECT_REFUSED(compile(program(limit + 1)), "error[" + code + "]");
}

TEST(Limits, OfTheMachine) {
  const CoreSpec& core = machine().core;
  expect_limit(core.memory_words, "memory-budget",
               [](int n) { return fmt::format("u16 a[{}];", n); });
  expect_limit(core.memory_words - core.instruction_words, "memory-budget",
               [](int n) { return fmt::format("u16 a[{}]; a[0] = 1;", n); });
  expect_limit(core.microthreads, "microthread-budget",
               [](int n) { return "xp x; parallel {" + repeat("x++;", n) + "}"; });
  expect_limit(static_cast<int>(core.input_queues.size()), "queue-budget",
               [](int n) { return repeat("socket s{0}; s{0}[];", n); });
  expect_limit(static_cast<int>(core.output_queues.size()), "queue-budget",
               [](int n) { return repeat("socket s{0}; s{0}[] <- 1;", n); });
  expect_limit(max_threads, "too-many-threads",
               [](int n) { return "xp x;" + repeat("forever x++;", n); });
}

TEST(Limits, OfTheCompiler) {
  expect_limit(max_nesting, "too-deep",
               [](int n) { return std::string(n, '{') + std::string(n, '}'); });
  expect_limit(max_nesting - 1, "too-deep", [](int n) {
    return "xp x = " + std::string(n, '(') + "1" + std::string(n, ')') + ";";
  });
  expect_limit(max_nesting - 1, "too-deep",
               [](int n) { return "xp x;" + repeat("if (x == {}) x++; else ", n) + ";"; });
  expect_limit(max_nesting, "too-large", [](int n) {
    return "struct s0 { xp x; };" + repeat("struct s{1} {{ s{0} inner; }};", n - 1);
  });
  expect_limit(max_expression_depth, "too-deep",
               [](int n) { return "sp x; sp y = x" + repeat(" + x", n) + ";"; });
  // Each call is two levels: the statement, and the function's block.
  expect_limit(max_expanded_depth / 2, "too-deep", [](int n) {
    return repeat("function f{}() {{ f{}(); }}", n - 1) +
           fmt::format("function f{}() {{}} f0();", n - 1);
  });
  expect_limit(max_dimensions, "bad-size", [](int n) { return "sp a" + repeat("[1]", n) + ";"; });
  expect_limit(max_record_members, "too-large",
               [](int n) { return "struct s {" + repeat("xp f{};", n) + "};"; });
}

TEST(Limits, OfTheExpandedKernel) {
  // An empty statement counts twice in a block, so a call of `f` counts 1000. At file level it
  // counts once.
  const std::string function = "inline function f() {" + repeat(";", 499) + "}";
  const std::string calls = repeat("f();", max_expanded_size / 1000 - 1);
  const auto program = [&](int n) { return function + calls + repeat(";", n); };
  expect_limit(999, "too-large", program);
}

TEST(Limits, OfImportsInsideOneAnother) {
  const auto parse_chain = [](int imports) {
    SourceSearch search{.read_disk = false};
    for (int i = 1; i < imports; ++i)
      search.strings[fmt::format("file{}.w", i)] = fmt::format("import file{};", i + 1);
    search.strings[fmt::format("file{}.w", imports)] = "";
    parse_kernel(make_source("test.w", "import file1;"), search);
  };
  EXPECT_EQ(refusal_of([&] { parse_chain(max_nesting); }), "accepted");
  EXPECT_REFUSED(parse_chain(max_nesting + 1), "error[too-deep]");
}

TEST(Limits, OfNotesOfOneKind) {
  for (const int count : {100, 101}) {
    std::vector<Diagnostic> notes;
    compile(repeat("[[hint]];", count) + "function spare() {}", notes);
    ASSERT_EQ(notes.size(), 101);
    EXPECT_THAT(notes[99].notes.at(0).message, HasSubstr("left out"));
    EXPECT_EQ(notes[100].code, "unused-function");
  }
}

TEST(Limits, OfAFile) {
  SKIP_UNLESS_FULL_RUN();
  // Eight tokens stand round the attribute's arguments.
  expect_limit(max_tokens, "too-large",
               [](int n) { return "[[hint(" + repeat("1 ", n - 8) + ")]];"; });
}

TEST(Limits, TensOfThousandsOfEverythingFit) {
  SKIP_UNLESS_FULL_RUN();
  constexpr int count = 20'000;
  EXPECT_EQ(compile(repeat("xp v{0}; function f{0}() {{ v{0} = 1; }}", count)).symbols.size(),
            count);
  EXPECT_EQ(compile(repeat("socket s{};", count)).sockets.size(), count);
  EXPECT_EQ(compile(repeat("phase \"p{}\";", count)).phases.size(), count);
  EXPECT_EQ(compile("xp a[] = {" + repeat("{},", count) + "};").memory.at(count - 1), count - 1);
}

TEST(Robustness, MangledProgramsCompileOrAreRefused) {
  const std::vector<std::string> tokens =
      spellings(declarations +
                "sp fifo q = {.mem=b}; typedef union { wv w; u16 h[2]; } u_t; u_t u = {{1, 2}}; sp "
                "o[4] address(&m[1]);"
                "main { let i in [0, k); parallel { ∀i s[] <- a[i] * x; if (j < 3) ∀i y = ∑ t[] * "
                "o[i]; } a.base = b.base;"
                "while (k--) { q[] <- half(p.f) + (sp)u.w.low; if (n[j] >> 1) break; } t[] <- "
                "control(advance); print(j ? x : 1); }");
  std::mt19937 random(1);
  int compiled = 0;
  for (int round = 0; round < 3000; ++round) {
    std::vector<std::string> mangled = tokens;
    mangled[random() % tokens.size()] = round % 4 == 0 ? "" : tokens[random() % tokens.size()];
    std::string text;
    for (const std::string& token : mangled) text += token + " ";
    try {
      EXPECT_FALSE(list_kernel(compile(text)).empty());
      ++compiled;
    } catch (const Error& problem) {
      EXPECT_TRUE(problem.diagnostics()[0].span) << text;
    }
  }
  EXPECT_GT(compiled, 100);
}

TEST(Listing, NamesDescriptorsAndTasks) {
  const std::vector<ListedLine> lines =
      list_kernel(compile("sp v[2]; iterator it = k in [0, 2) v[k]; stream from;\nit[] = "
                          "-from[];\n[[teardown(on)]] {}"));
  EXPECT_EQ(lines.at(0).instructions.at(0).text, "negate.sp it[], from[]");
  EXPECT_EQ(lines.at(1).instructions.at(0).text, "next_task teardown @3");
}

TEST(Listing, ShowsEachLineWithItsInstructionsAndCosts) {
  const auto listing = list_kernel(
      compile("sp a[9], x;\nmain {\n  x = a[2] * 0.5;\n  i in [0, 8) a[i + 1] += a[i];\n}"));
  ASSERT_EQ(listing.size(), 3);
  EXPECT_EQ(listing[0].source, "  x = a[2] * 0.5;");
  EXPECT_EQ(listing[0].instructions.at(0).text, "multiply.sp x, a[2], 0.5");
  EXPECT_EQ(listing[1].instructions.at(0).text,
            "add.sp a[r2 + 1], a[r2 + 1], a[r2] for r2 in [0, 8)");
  const int start = machine().vector.start + 3 * machine().compiler.descriptor_load;
  EXPECT_EQ(listing[1].instructions.at(0).cost, fmt::format("{} + 2 per 4 elements", start));
  EXPECT_EQ(listing[2].line, 5);
  EXPECT_EQ(listing[2].instructions.at(0).cost, "free");
}

}  // namespace
}  // namespace weft::tungsten
