"""Programs, symbols, streams and errors."""

import pickle

import numpy as np
from numpy.testing import assert_array_equal

import weft
from support import ROOT, Case

KERNELS = {
    "cell.w": "xp param N = 2; sp v[N]; sp padded[4][5]; xp count; main { count += 1; }",
    "twice.w": "sp socket from, to; forever to[] <- 2.0 * from[];",
    "waits.w": "sp socket from, to; sp got; xp mark; main { mark = 7; got <- from[]; }",
}
PORTS = """let feed = color() let drain = color() let pe = tile()
           pe : paint(feed [L>C])
           pe : paint(drain [C>R])
           pe : code('%s [from:feed to:drain])"""
STARTER = ROOT / "examples/starter/starter.paint"


def simulation_of(layout):
    return weft.Simulation(weft.Program.from_text(layout, texts=KERNELS))


def grid():
    return simulation_of("name(code(rect(0 0 3 2) 'cell []) 'g)")


def codes(said):
    return [diagnostic["code"] for diagnostic in said.diagnostics]


class Programs(Case):
    def test_a_run_reports_what_the_command_line_does(self):
        program = weft.Program.from_file(STARTER, {"W": np.int64(5)}, machine="wse2",
                                         tune={"ramp.latency": 3})
        result = weft.Simulation(program).run()
        self.assertEqual((result.status, result.cycles), ("finished", result.report["cycles"]))
        self.assert_same_report(result.report, "run", STARTER, "W=5", "--machine", "wse2",
                                "--tune", "ramp.latency=3")

    def test_kernels_come_from_folders_unless_the_disk_is_closed(self):
        folder = self.scratch()
        (folder / "own.w").write_text("xp x = 5; main {}")
        for folders in (folder, str(folder), [folder]):
            program = weft.Program.from_text("code(tile() 'own [])", folders=folders)
            self.assertEqual(weft.Simulation(program).run().get("x").item(), 5)
        with self.assertRaisesRegex(weft.Error, "own.w"):
            weft.Program.from_text("code(tile() 'own [])", folders=folder, read_disk=False)

    def test_a_lenient_program_only_warns_of_an_unused_parameter(self):
        program = weft.Program.from_text("tile()", {"SEED": 1}, lenient=True)
        self.assertEqual(codes(program), ["unused-parameter"])

    def test_a_parameter_may_be_a_list(self):
        for sizes in ([2, 3], (2, 3), range(2, 4), np.array([2, 3])):
            program = weft.Program.from_text("code(rect(0 0 SIZES[0] SIZES[1]) 'cell)",
                                             {"SIZES": sizes}, texts=KERNELS)
            self.assertEqual(weft.Simulation(program).run().report["pes"], 6)
        self.assertRaises(TypeError, weft.Program.from_text, "tile()", {"SIZES": [[2]]})

    def test_a_link_feeds_one_port_from_another(self):
        simulation = simulation_of((PORTS % "twice") + " vstackrep(pe 2)")
        simulation.stream_in("feed@0,0", [1.0])
        simulation.link("drain@0,0", "feed@0,1")
        simulation.stream_out("drain@0,1")
        result = simulation.run(link_cycles=41)
        assert_array_equal(result.stream("drain@0,1").view(np.float32), [4])
        self.assertEqual(result.cycles, simulation.run(link_cycles=1, every_cycle=True).cycles + 40)
        # By default a cable takes one hop, which on wse3 is 2 cycles.
        self.assertEqual(result.cycles, simulation.run().cycles + 41 - 2)

    def test_an_error_has_its_place_and_survives_pickling(self):
        with self.refused("unknown-name") as caught:
            weft.Program.from_text("code(tile() 'bad [])", texts={"bad.w": "main {\n  x = 1;\n}"})
        error = pickle.loads(pickle.dumps(caught.exception))
        first = error.diagnostics[0]
        self.assertEqual((first["file"], first["line"], first["column"]), ("bad.w", 2, 3))
        self.assertEqual(error.report["status"], "invalid")
        self.assertIn("x = 1;", str(error))

    def test_a_name_that_is_not_utf8_is_reported(self):
        with self.assertRaisesRegex(weft.Error, "missing"):
            weft.Program.from_file("missing\udcff.paint")

    def test_warnings_are_kept(self):
        self.assertEqual(codes(weft.Program.from_text(PORTS % "twice", texts=KERNELS)),
                         ["route-open"])


class Symbols(Case):
    def test_any_real_array_arrives_by_value(self):
        values = np.arange(12).reshape(2, 3, 2)
        forms = [values.astype(dtype) for dtype in "i1 u1 >i2 u2 i4 u4 i8 u8 f2 >f4 f8".split()]
        for form in [*forms, values > 3, np.asfortranarray(values), values[::-1], values.tolist()]:
            with self.subTest(form=form):
                simulation = grid()
                simulation.set("g.v", form)
                result = simulation.run()
                assert_array_equal(result.get("v"), np.array(form, np.float32), strict=True)
                self.assertEqual(result.diagnostics, [])

    def test_only_a_rounded_array_is_worth_a_warning(self):
        for values, warnings in [(0.1, 0), ([0.1, 0.1], 0), (np.array([0.1, 0.1]), 1)]:
            simulation = grid()
            simulation.set("v", values)
            result = simulation.run()
            assert_array_equal(result.get("v"), np.full((2, 3, 2), 0.1, np.float32))
            self.assertEqual(len(result.diagnostics), warnings)

    def test_each_run_starts_afresh_and_arrays_are_copies(self):
        simulation = grid()
        start = np.full((2, 3), 4, np.int16)
        simulation.set("count", start)
        start[:] = 0
        first = simulation.run()
        first.get("count")[:] = 0
        for result in (first, simulation.run()):
            assert_array_equal(result.get("count"), np.full((2, 3), 5, np.int16), strict=True)

    def test_a_field_is_cut_into_blocks_inside_their_halos(self):
        field = np.arange(36, dtype=np.float32).reshape(4, 9)
        simulation = grid()
        simulation.set_field("padded", field)
        result = simulation.run()
        assert_array_equal(result.get("padded")[1, 2, 1:3, 1:4], field[2:, 6:])
        assert_array_equal(result.get_field("padded", (3, 2)), field)
        with self.refused("wrong-shape"):
            result.get_field("padded", 2)
        self.assertRaises(ValueError, result.get_field, "padded", 0)

    def test_what_does_not_fit_is_refused(self):
        simulation = grid()
        with self.refused("unknown-symbol"):
            simulation.set("cont", 1)
        for values in ([], [1, 2, 3]):
            with self.refused("wrong-shape"):
                simulation.set("v", values)
        self.assertRaisesRegex(weft.Error, "1.5", simulation.set, "count", 1.5)
        for values in (1j, "1", None, np.ma.array([1, 2], mask=[0, 1])):
            self.assertRaises(TypeError, simulation.set, "v", values)


class Runs(Case):
    def test_streams_pass_through(self):
        simulation = simulation_of(PORTS % "twice")
        simulation.stream_in("feed", np.array([0.1, -3]))
        simulation.stream_out("drain")
        result = simulation.run()
        assert_array_equal(result.stream("drain").view(np.float32), np.float32([0.2, -6]))
        self.assertEqual([said["severity"] for said in result.diagnostics], ["warning"])
        with self.refused("stream-port"):
            simulation.stream_out("feed")

    def test_a_deadlock_raises_unless_it_is_to_be_looked_into(self):
        simulation = simulation_of(PORTS % "waits")
        with self.refused("deadlock") as caught:
            simulation.run()
        self.assertEqual(caught.exception.report["status"], "deadlock")
        result = simulation.run(check=False)
        self.assertEqual((result.status, result.get("mark").item()), ("deadlock", 7))

    def test_limits_and_strictness_reach_the_run(self):
        simulation = simulation_of(PORTS % "twice")
        simulation.stream_in("feed", range(100))
        self.assertEqual(simulation.run(threads=1024).status, "finished")
        self.assertEqual(simulation.run(strict=True, check=False).status, "fault")
        with self.refused("cycle-limit"):
            simulation.run(max_cycles=0)
        self.assertEqual(simulation.run(max_cycles=1e6).status, "finished")
        for options in ({"threads": 1025}, {"threads": -1}, {"max_cycles": -1},
                        {"max_cycles": 1.5}, {"max_cycles": 2**63}):
            self.assertRaises(ValueError, simulation.run, **options)
