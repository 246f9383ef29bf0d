// weft machine, and the counts and energy of a run.
#include "cli/harness.hpp"

namespace weft::cli {
namespace {

using Machine = InScratchFolder;
using Counts = InScratchFolder;

double number_at(const Reply& reply, const std::string& path) { return std::stod(reply.at(path)); }

TEST_F(Machine, ListsKeysThatTuneTakes) {
  const Reply reply = weft("machine wse2 --tune fabric.link_width=2 --json -");
  EXPECT_EQ(reply.at("/machine_keys/fabric.link_width/value"), "2");
  EXPECT_EQ(reply.at("/machine_keys/fabric.link_width/basis"), "user");
  EXPECT_THAT(reply.at("/machine_keys/fabric.link_width/meaning"), says("Wavelets a cycle"));
  EXPECT_EQ(reply.at("/machine_keys/core.output_queues/value/2"), "6");
  EXPECT_EQ(reply.at("/machine_keys/energy.flop_fj/basis"), "assumed");
  EXPECT_THAT(weft("machine").out, says("fabric.hop_cycles"));
  EXPECT_THAT(weft("machine wse4").err, says("not a bundled machine"));
}

TEST_F(Machine, AnswersAMistypedKeyWithOneThatExists) {
  for (const auto& [typed, meant] : {std::pair{"fabric.link_widht", "fabric.link_width"},
                                     {"link_width", "fabric.link_width"},
                                     {"link.width", "fabric.link_width"},
                                     {"fabric.hop", "fabric.hop_cycles"},
                                     {"core.memory", "core.memory_words"},
                                     {"mem", "core.memory_words"},
                                     {"router.adder", "fabric.adder"},
                                     {"fabrik", "weft machine"},
                                     {"wrap", "fabric.wrap_x"}}) {
    EXPECT_THAT(weft(std::string("solve --tune ") + typed + "=1").err,
                says(std::string("`") + meant + "`"))
        << typed;
  }
}

TEST_F(Counts, OfAChainReduceEqualTheirFormulas) {
  constexpr int pes = 37;
  constexpr int length = 50;
  const Reply reply = weft("collective reduce --algorithm chain --grid 37x1 --length 50 --json -");
  for (const std::string counts : {"/counts/", "/phases/0/counts/"}) {
    EXPECT_EQ(number_at(reply, counts + "flops"), (pes - 1) * length);
    EXPECT_EQ(number_at(reply, counts + "memory_reads"), pes * length);
    EXPECT_EQ(number_at(reply, counts + "memory_writes"), length);
    EXPECT_EQ(number_at(reply, counts + "ramp_wavelets"), 2 * (pes - 1) * length);
    EXPECT_EQ(number_at(reply, counts + "link_wavelets"), (pes - 1) * length);
  }
}

TEST_F(Counts, OfTheSolverEqualTheirFormulasHoweverMuchIsSkipped) {
  constexpr int pes = 5 * 3;
  constexpr int cells = pes * 4 * 4;
  constexpr int sweeps = 500;
  for (const std::string how : {"", " --every-cycle"}) {
    const Reply reply = weft("solve --grid 5x3 --block 4 --tol2 -1 --maxit 500 --json -" + how);
    ASSERT_EQ(reply.at("/phases/1/name"), "update");
    // Four additions and a product for the point, and a difference, a square and a sum for its
    // change.
    EXPECT_EQ(number_at(reply, "/phases/1/counts/flops"), 8 * cells * sweeps);
    EXPECT_EQ(number_at(reply, "/counts/flops"), (8 * cells + pes - 1) * sweeps);
    EXPECT_EQ(number_at(reply, "/phases/1/counts/link_wavelets"), 0);
    EXPECT_EQ(number_at(reply, "/phases/0/counts/link_wavelets"), 4 * 4 * pes * sweeps);
    EXPECT_EQ(number_at(reply, "/phases/0/counts/ramp_wavelets"), 8 * 4 * pes * sweeps);
    EXPECT_EQ(reply.at("/counts/link_wavelets"), reply.at("/wavelet_hops"));
  }
}

TEST_F(Counts, FollowEachColorThatAKernelsSocketIsBoundTo) {
  write("give.w", R"(import id_registers; sp socket s;
    main {
      if (row_id[0] == 0) phase "far" ∀k in [0, 100) s[] <- 1.0;
      else phase "near" ∀k in [0, 100) s[] <- 1.0;
    })");
  write("take.w", "sp socket s; sp v[100]; main { ∀k in [0, 100) v[k] <- s[]; }");
  write("two.paint", R"(let a = color() let b = color()
    union(paint(tile(0 0) a [C>R]) paint(rect(1 0 8 1) a [L>R]) paint(tile(9 0) a [L>C])
          paint(tile(0 1) b [C>R]) paint(tile(1 1) b [L>C])
          code(tile(0 0) 'give [s:a]) code(tile(9 0) 'take [s:a])
          code(tile(0 1) 'give [s:b]) code(tile(1 1) 'take [s:b])))");
  const Reply reply = weft("run two.paint --json -");
  EXPECT_EQ(number_at(reply, "/phases/0/counts/link_wavelets"), 900);
  EXPECT_EQ(number_at(reply, "/phases/1/counts/link_wavelets"), 100);
}

TEST_F(Machine, MeasuresALinksUseAgainstItsWidth) {
  // The ramp brings one wavelet a cycle, which is half of what the link could take.
  EXPECT_THAT(weft("collective broadcast --grid 2x1 --length 9000 --profile --tune "
                   "fabric.link_width=2 --tune ramp.width=1")
                  .out,
              testing::ContainsRegex("9,000 +49\\.[0-9]%"));
}

TEST_F(Machine, NamesTheKeyThatAProgramCannotWorkWith) {
  write("through.paint", "let a = color() paint(tile(0 0) a [L>U])");
  write("in.csv", "1,2\n");
  EXPECT_THAT(weft("run through.paint --stream-in a=in.csv --tune fabric.wrap_x=1").err,
              says("`fabric.wrap_x` joins"));
  write("k.w", "u16 words[256] address(0x7b00); main { print(words[0x30]); }");
  write("k.paint", "code(tile(0 0) 'k [])");
  EXPECT_THAT(weft("run k.paint --tune core.memory_words=49152").err,
              says("registers-moved", "`core.memory_words`"));
  EXPECT_EQ(weft("run k.paint").err, "");
}

TEST_F(Counts, GiveTheEnergyByTheProfile) {
  const Reply reply = weft(
      "collective reduce --algorithm chain --grid 3x1 --length 10 --json - --tune energy.flop_fj=7 "
      "--tune energy.memory_read_fj=0 --tune energy.memory_write_fj=0 --tune "
      "energy.ramp_wavelet_fj=0 "
      "--tune energy.link_wavelet_fj=100 --tune energy.static_uw=1000 --tune core.clock_mhz=1000");
  const double fixed = 3 * 1e-3 * number_at(reply, "/cycles") * 1e-9;
  EXPECT_NEAR(number_at(reply, "/energy/parts/flops"), 140e-15, 1e-25);
  EXPECT_NEAR(number_at(reply, "/energy/parts/static"), fixed, 1e-20);
  EXPECT_NEAR(number_at(reply, "/energy/joules"), 2140e-15 + fixed, 1e-20);
  EXPECT_THAT(weft("solve --counts").out, says("That is rough"));
}

}  // namespace
}  // namespace weft::cli
