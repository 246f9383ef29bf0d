#include <gmock/gmock.h>

#include <numeric>

#include "api/internal.hpp"

namespace weft {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::ThrowsMessage;

constexpr const char* cell = R"(
  xp param N = 2;
  struct pair_t { sp tol; xp limit; };
  struct pair_t p;
  struct pair_t many[2];
  sp v[N];
  sp padded[3][4];
  xp after = 7, x, y;
  xp row[1] address(0x7c45);
  xp column[1] address(0x7c46);
  main { x = column[0]; y = row[0]; })";

Program program(std::string_view layout) {
  return Program::from_text(
      layout,
      {.texts = {{"cell.w", cell}, {"other.w", "xp x = 5, own = 6; main {}"}, {"twice.w", R"(
  sp socket from, to;
  forever to[] <- 2.0 * from[];)"}}});
}

Simulation grid() { return Simulation(program("name(code(rect(1 2 3 2) 'cell []) 'g)")); }

std::vector<float> counting(std::size_t count) {
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), 1.0F);
  return values;
}

template <class... Parts>
auto refuses(Parts... parts) {
  return ThrowsMessage<Error>(AllOf(HasSubstr("error"), HasSubstr(parts)...));
}

TEST(Symbols, AreIndexedByRowThenColumnFromTheRegionsCorner) {
  const Result result = grid().run();
  EXPECT_EQ(result.get("g.x").shape, (Shape{2, 3}));
  EXPECT_THAT(result.get("g.x").values<std::int16_t>(), ElementsAre(1, 2, 3, 1, 2, 3));
  EXPECT_THAT(result.get("y").values<std::int16_t>(), ElementsAre(2, 2, 2, 3, 3, 3));
}

TEST(Symbols, OfASpreadOutRegionHaveNoGaps) {
  const Program spread = program("rep(name(code(tile() 'cell []) 'g) 'copy 3 2 0)");
  EXPECT_THAT(Simulation(spread).run().get("g.x").values<std::int16_t>(), ElementsAre(0, 2, 4));
}

TEST(Symbols, AreReachedThroughARegionWithNoCodeOfItsOwn) {
  Simulation simulation(program("union(code(rect(0 0 3 1) 'cell []) name(tile(1 0) 'middle))"));
  simulation.set("middle.after", 9);
  EXPECT_THAT(simulation.run().get("after").values<std::int16_t>(), ElementsAre(7, 9, 7));
}

TEST(Symbols, ReadAsZeroWhereTheirPesDoNotFillAGrid) {
  const Program corner = program("union(code(rect(0 0 2 1) 'cell []) code(tile(0 1) 'cell []))");
  EXPECT_THAT(Simulation(corner).run().get("after").values<std::int16_t>(),
              ElementsAre(7, 7, 7, 0));
}

TEST(Symbols, TakeAValueForEachPeOneForAllOrANumber) {
  Simulation simulation = grid();
  simulation.set("v", Array::of(counting(12), {2, 3, 2}));
  EXPECT_EQ(simulation.run().get("v").values<float>(), counting(12));
  simulation.set("v", Array::of(counting(2), {2}));
  EXPECT_THAT(simulation.run().get("v").values<float>(),
              ElementsAre(1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2));
  simulation.set("v", 0.1);
  const Result result = simulation.run();
  EXPECT_THAT(result.get("v").values<float>(), Each(0.1F));
  EXPECT_THAT(result.diagnostics(), IsEmpty());
}

TEST(Symbols, AsRawWordsIncludeAStructsPadding) {
  Simulation simulation(program("code(tile() 'cell [])"));
  simulation.set("p.tol", 1.0);
  simulation.set("p.limit", -2);
  set_raw(simulation, "many", std::string("\0\0\0\0\3\0\0\0\0\0\0\0\4\0\0\0", 16));
  const Result result = simulation.run();
  EXPECT_EQ(get_raw(result, "p"), std::string("\0\0\x80\x3f\xfe\xff\0\0", 8));
  EXPECT_THAT(result.get("p").values<std::uint16_t>(), ElementsAre(0, 0x3f80, 0xfffe, 0));
  EXPECT_THAT(result.get("many.limit").values<std::int16_t>(), ElementsAre(3, 4));
}

TEST(Symbols, HoldAFieldsBlocksInsideTheirHalos) {
  Simulation simulation(program("code(rect(0 0 2 1) 'cell [])"));
  const Array field = Array::of(counting(4), {1, 4});
  simulation.set_field("padded", field);
  const Result result = simulation.run();
  EXPECT_THAT(result.get("padded").values<float>(),
              ElementsAre(0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 4, 0, 0, 0, 0, 0));
  EXPECT_EQ(result.get_field("padded", {.columns = 2, .rows = 1}), field);
  EXPECT_THAT([&] { result.get_field("padded", {3, 1}); }, refuses("wrong-shape", "(3, 4)"));
}

TEST(Symbols, ComeBackWholeFromMoreWordsThanOneBatch) {
  Simulation simulation(program("code(rect(0 0 9 7) 'cell [N:5000])"));
  const Array values = Array::of(counting(std::size_t{63} * 5000), {7, 9, 5000});
  simulation.set("v", values);
  EXPECT_TRUE(simulation.run().get("v") == values);
}

TEST(Symbols, MayReachPastTheArrayThatTheyLieOver) {
  Simulation simulation(
      Program::from_text("code(tile() 'over [])",
                         {.texts = {{"over.w", "sp m[2]; sp big[400] address(&m); main {}"}}}));
  simulation.set("big", Array::of(counting(400), {400}));
  EXPECT_EQ(simulation.run().get("big").values<float>(), counting(400));
}

TEST(Symbols, RefuseWhatDoesNotFitWithBothShapes) {
  Simulation simulation = grid();
  EXPECT_THAT([&] { simulation.set("v", Array::of(counting(3), {3})); },
              refuses("wrong-shape", "f32 of shape (2, 3, 2)", "(2,)", "shape (3,)"));
  EXPECT_THAT(
      [&] {
        simulation.set("v", Array::of(counting(12), {3, 2, 2}));
      },
      refuses("wrong-shape"));
  EXPECT_THAT([&] { simulation.set("v", Array::of(counting(1), {2})); }, refuses("wrong-shape"));
  EXPECT_THAT([&] { set_raw(simulation, "v", "12345"); }, refuses("48 raw bytes", "given 5"));
  EXPECT_THAT([&] { simulation.set("p", 1); }, refuses("is a struct"));
  EXPECT_THAT([&] { simulation.set("after", 1.5); }, refuses("1.5"));
  EXPECT_THAT([&] { simulation.set("after", 70000); }, refuses("70000"));
}

TEST(Symbols, AreConvertedSilentlyOnlyWhereNothingIsLost) {
  Simulation simulation = grid();
  simulation.set("v", Array::of(std::vector<std::int64_t>{3, -4}, {2}));
  EXPECT_THAT(simulation.diagnostics(), IsEmpty());
  EXPECT_EQ(simulation.run().get("v").at(1), -4);
  simulation.set("v", Array::of(std::vector{0.1, 0.2}, {2}));
  EXPECT_THAT(simulation.run().diagnostics(),
              ElementsAre(Field(&Diagnostic::severity, Severity::warning)));
}

TEST(Symbols, ForgetAValueThatIsWrittenOver) {
  Simulation simulation = grid();
  simulation.set("v", Array::of(std::vector{0.1, 0.2}, {2}));
  simulation.set("padded", 7);
  simulation.set_field("padded", Array::of(counting(12), {2, 6}));
  simulation.set("v", 1);
  EXPECT_THAT(simulation.diagnostics(), IsEmpty());
  EXPECT_EQ(simulation.run().get("padded").at(0), 7);  // The field left its halo alone.
}

TEST(Symbols, TakeNoTypedListWithItsDimensionsExchanged) {
  Array typed = Array::of(counting(12), {3, 2, 2});
  typed.from_text = true;
  EXPECT_THAT([&] { grid().set("v", typed); }, refuses("wrong-shape"));
}

TEST(Symbols, AreNoFieldOfEmptyOrHugeBlocks) {
  const Result result = grid().run();
  for (const Block block : {Block{1, 0}, Block{2, 1ULL << 63}, Block{~0ULL, ~0ULL}}) {
    EXPECT_THAT([&] { result.get_field("padded", block); }, refuses("wrong-shape"));
  }
}

TEST(Arrays, GiveTheirValuesInAnyTypeThatHoldsThem) {
  EXPECT_THAT(grid().run().get("after").values<float>(), AllOf(SizeIs(6), Each(7)));
  const Array half = Array::of(std::vector{0.5F}, {});
  EXPECT_THAT([&] { half.values<int>(); }, refuses("0.5"));
  EXPECT_THROW(half.at(1), std::out_of_range);
}

TEST(Runs, TakeThreadsUpToTheLimitAndNoNegativeCount) {
  EXPECT_EQ(grid().run({.threads = 1024}).status(), Status::finished);
  EXPECT_THAT([] { grid().run({.threads = 1025}); }, refuses("1024 threads"));
  EXPECT_THAT([] { grid().run({.threads = -1}); }, refuses("threads"));
  EXPECT_THAT([] { grid().run({.max_cycles = -1}); }, refuses("max_cycles"));
}

TEST(Symbols, MustBeKnownUniqueAndEven) {
  Simulation simulation(program(R"(hstack(name(code(tile() 'cell [N:2]) 'a)
                                          name(code(tile() 'cell [N:3]) 'b)
                                          name(code(tile() 'other []) 'c)))"));
  EXPECT_THAT([&] { simulation.set("a.aftr", 1); }, refuses("unknown-symbol", "`a.after`?"));
  EXPECT_THAT([&] { simulation.set("x", 1); }, refuses("ambiguous-symbol", "`c.x`"));
  EXPECT_THAT([&] { simulation.set("v", 1); }, refuses("uneven-symbol"));
  const Result result = simulation.run();
  EXPECT_EQ(result.get("after").shape, (Shape{1, 2}));
  EXPECT_EQ(result.get("own").at(0), 6);
  EXPECT_EQ(result.get("b.v").shape, (Shape{1, 1, 3}));
}

Simulation doublers(int rows) {
  return Simulation(program("let feed = color() let drain = color() let r = rect(0 0 1 " +
                            std::to_string(rows) + R"()
    r : paint(feed [L>C])
    r : paint(drain [C>R])
    r : code('twice [from:feed to:drain]))"));
}

TEST(Streams, PassThroughTheOneOpenPortWithNoWarning) {
  Simulation simulation = doublers(1);
  EXPECT_THAT(simulation.diagnostics(), ElementsAre(Field(&Diagnostic::code, "route-open")));
  simulation.stream_in("feed", {0x3f800000, 0x40000000});
  simulation.stream_out("drain");
  const Result result = simulation.run();
  EXPECT_EQ(result.status(), Status::finished);
  EXPECT_THAT(result.stream("drain"), ElementsAre(0x40000000, 0x40800000));
  EXPECT_THAT(result.diagnostics(), IsEmpty());
}

TEST(Streams, AnswerOnlyTheWarningAboutTheirOwnWayOut) {
  Simulation simulation(program(R"(let a = color()  let b = color()
    code(paint(paint(tile() a [L>R]) b [D>U]) 'other []))"));
  simulation.stream_in("a", {1});
  EXPECT_THAT(simulation.diagnostics(), SizeIs(2));
  simulation.stream_out("a");
  EXPECT_THAT(simulation.diagnostics(), ElementsAre(Field(&Diagnostic::message, HasSubstr("`b`"))));
}

TEST(Streams, NeedAPlaceWhereThereAreSeveral) {
  Simulation simulation = doublers(2);
  EXPECT_THAT([&] { simulation.stream_out("drain"); }, refuses("stream-port", "drain@0,1"));
  EXPECT_THAT([&] { simulation.stream_out("drain@5,5"); }, refuses("no port"));
  EXPECT_THAT([&] { simulation.stream_out("drain@1"); }, refuses("COLOR@X,Y"));
  EXPECT_THAT([&] { simulation.stream_out("feed"); }, refuses("cannot leave"));
  EXPECT_THAT([&] { simulation.stream_out("drian"); }, refuses("unknown-color", "`drain`?"));
  simulation.stream_in("feed@0,1", {0x3f800000});
  EXPECT_THAT([&] { simulation.stream_in("feed@0,1", {}); }, refuses("already"));
  simulation.stream_out("drain@0,0");
  simulation.stream_out("drain@0,1");
  const Result result = simulation.run();
  EXPECT_THAT(result.stream("drain@0,0"), IsEmpty());
  EXPECT_THAT(result.stream("drain@0,1"), ElementsAre(0x40000000));
}

TEST(Links, CarryWaveletsFromOnePortToAnother) {
  Simulation simulation = doublers(2);
  simulation.stream_in("feed@0,0", {0x3f800000});
  simulation.link("drain@0,0", "feed@0,1");
  EXPECT_THAT([&] { simulation.stream_out("drain@0,0"); }, refuses("has a link already"));
  simulation.stream_out("drain@0,1");
  const Result result = simulation.run({.link_cycles = 41});
  EXPECT_THAT(result.stream("drain@0,1"), ElementsAre(0x40800000));
  EXPECT_EQ(result.cycles(), simulation.run({.link_cycles = 1}).cycles() + 40);
  // By default a cable takes one hop, which on wse3 is 2 cycles.
  EXPECT_EQ(result.cycles(), simulation.run().cycles() + 41 - 2);
  EXPECT_THAT([&] { simulation.run({.link_cycles = 0}); }, refuses("bad-option"));
}

TEST(Strictness, MakesAFaultOfLostWavelets) {
  Simulation simulation = doublers(1);
  simulation.stream_in("feed", {1});
  EXPECT_EQ(simulation.run().status(), Status::finished);
  EXPECT_EQ(simulation.run({.strict = true}).status(), Status::fault);
}

}  // namespace
}  // namespace weft
