// Every public C++ call of release 0.1.
#include <gtest/gtest.h>

#include <bit>
#include <weft/weft.hpp>

namespace {

const std::filesystem::path programs = "tests/frozen/0.1/programs";

TEST(Release01, CompilesSetsRunsAndGets) {
  const weft::CompileOptions options{.parameters = {{"N", "3"}},
                                     .machine = programs / "slow-links.toml",
                                     .tunings = {"ramp.latency=3"},
                                     .folders = {programs / "lib"}};
  const weft::Program program = weft::Program::from_file(programs / "values.paint", options);
  weft::Simulation simulation(program);
  simulation.set("pe.given.limit", 41);
  EXPECT_EQ(simulation.diagnostics().size(), program.diagnostics().size());

  const std::atomic<bool> stop = false;
  weft::Cycle latest = 0;
  const weft::Result result =
      simulation.run({.threads = 1,
                      .max_cycles = 100'000,
                      .strict = true,
                      .shake = 7,
                      .stop = &stop,
                      .progress = [&latest](weft::Cycle cycle) { latest = cycle; }});
  ASSERT_EQ(result.status(), weft::Status::finished);
  EXPECT_GE(result.cycles(), latest);
  EXPECT_GE(result.seconds(), 0);
  EXPECT_EQ(result.wavelet_hops(), 0);
  EXPECT_EQ(result.get("done").values<std::int16_t>(), std::vector<std::int16_t>{42});

  const weft::Array m = result.get("pe.m");
  EXPECT_EQ(m.type, weft::element_type<float>());
  EXPECT_EQ(to_string(weft::ElementType::f32), "f32");
  EXPECT_EQ(m.shape, (weft::Shape{1, 1, 2, 3}));
  EXPECT_EQ(m.bytes.size(), 4 * m.size());
  EXPECT_EQ(m.at(4), 2.5);

  const weft::Phase phase = result.phases().at(0);
  EXPECT_EQ(phase.name, "fill");
  EXPECT_EQ(phase.count, 1);
  EXPECT_EQ(phase.last.min, phase.total.max);
}

TEST(Release01, CutsAndJoinsFields) {
  weft::Simulation simulation(weft::Program::from_text(
      "include \"jacobi.paint\"", {.parameters = {{"W", "2"}, {"H", "1"}, {"B", "2"}}}));
  simulation.set_field("grid.u", weft::Array::of<float>({0, 4, 0, 0, 0, 0, 0, 8}, {2, 4}));
  simulation.set("grid.params.maxit", 1);
  EXPECT_EQ(simulation.run().get_field("grid.u", weft::Block{.columns = 2, .rows = 2}),
            weft::Array::of<float>({1, 0, 1, 2, 0, 1, 2, 0}, {2, 4}));
}

TEST(Release01, StreamsInAndOut) {
  weft::Simulation simulation(weft::Program::from_file(programs / "scale.paint"));
  simulation.set("weights", weft::Array::of<double>({2, 10, 100}, {3}));
  simulation.stream_in("feed@0,0", {std::bit_cast<std::uint32_t>(1.5F)});
  simulation.stream_out("drain");
  EXPECT_EQ(simulation.run().stream("drain"), std::vector{std::bit_cast<std::uint32_t>(3.0F)});
}

TEST(Release01, NamesEachEnding) {
  const weft::Simulation simulation(weft::Program::from_file(programs / "hang.paint"));
  const weft::Result result = simulation.run();
  EXPECT_EQ(result.status(), weft::Status::deadlock);
  const weft::Diagnostic diagnostic = result.diagnostics().at(0);
  EXPECT_EQ(diagnostic.code, "deadlock");
  const weft::Note cause = diagnostic.notes.at(0);
  EXPECT_NE(cause.message, "");

  EXPECT_EQ(to_string(weft::Status::fault), "fault");
  EXPECT_EQ(to_string(weft::Status::cycle_limit), "cycle-limit");
  EXPECT_EQ(to_string(weft::Status::interrupted), "interrupted");
  EXPECT_NE(weft::version(), "");
}

TEST(Release01, ThrowsLocatedErrors) {
  try {
    weft::Program::from_text("code(tile() 'k)",
                             {.texts = {{"k.w", "sp x;\nx = y;"}}, .read_disk = false});
    FAIL() << "it compiled";
  } catch (const weft::Error& error) {
    const weft::Diagnostic& diagnostic = error.diagnostics().at(0);
    EXPECT_EQ(diagnostic.severity, weft::Severity::error);
    EXPECT_EQ(diagnostic.code, "unknown-name");
    EXPECT_EQ(diagnostic.span.file->name, "k.w");
    EXPECT_EQ(diagnostic.span.line(), 2);
    EXPECT_EQ(diagnostic.span.column(), 5);
    EXPECT_EQ(diagnostic.span.text(), "y");
    EXPECT_NE(weft::render(diagnostic).find(diagnostic.message), std::string::npos);
    EXPECT_NE(std::string(error.what()).find(diagnostic.message), std::string::npos);
  }
}

}  // namespace
