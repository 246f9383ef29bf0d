"""`weft sdk` itself, its cslc, and the options that look into a run."""

import json
import shutil

from harness import CSLC, FIRST_LINE, HERE, SdkCase

SESSION = """
    runner.memcpy_h2d(x, ramp, 0, 0, 3, 2, 4)
    runner.launch("relay", 50, 50)
    runner.memcpy_h2d(0, ramp, 0, 0, 3, 2, 4, streaming=True)
    runner.memcpy_d2h(ramp, 2, 0, 0, 3, 2, 4, streaming=True)
    read_x()
    runner.stop()"""


class Command(SdkCase):
    def test_a_script_runs_and_has_standard_output_to_itself(self):
        shutil.copytree(HERE.parents[1] / "examples/csl-hello", self.folder, dirs_exist_ok=True)
        done = self.weft("sdk", "./run.sh")
        self.assertEqual(done.stdout, "SUCCESS!\n")
        self.assertRegex(done.stderr,
                         r"^weft: finished after [\d,]+ cycles on 2x1 PEs of wse3-sdk.*\n$")
        self.assertEqual(self.weft("sdk", "-q", "./run.sh").stderr, "")

    def test_the_words_after_the_command_and_its_exit_code_are_its_own(self):
        done = self.weft("sdk", "--threads", "1", "echo", "--json", "a", "--help", "-q", "--", "")
        self.assertEqual(done.stdout, "--json a --help -q -- \n")
        self.assertFalse((self.folder / "a").exists())
        self.shell("exit 7", code=7)

    def test_a_bad_command_line_runs_nothing(self):
        self.assertIn("needs its COMMAND", self.weft("sdk", code=2).stderr)
        self.assertIn("error[sdk-command]", self.weft("sdk", "./absent", code=2).stderr)
        self.assertIn("weft sdk cslc layout.csl", self.weft("sdk", "layout.csl", code=2).stderr)
        for options in [["--profil"], ["--tune", "ramp.latncy=1"], ["--html", "no/such/page.html"]]:
            self.assertEqual(self.weft("sdk", *options, "echo", "ran", code=2).stdout, "")

    def test_a_script_needs_no_first_line_to_name_its_shell(self):
        script = self.folder / "plain"
        script.write_text('echo "$1"\n')
        script.chmod(0o755)
        self.assertEqual(self.weft("sdk", "./plain", "a  b").stdout, "a  b\n")

    def test_the_tools_are_gone_afterwards(self):
        tools = self.shell("command -v cslc").stdout.strip()
        self.assertIn("weft-sdk-", tools)
        self.assertIsNone(shutil.which(tools))

    def test_a_wrapper_that_looks_for_python_on_the_path_does_not_find_ours(self):
        wrapper = self.folder / "python3"
        wrapper.write_text(
            '#!/bin/sh\nPATH=$(echo "$PATH" | sed "s|${0%/*}:||") exec python3 "$@"\n')
        wrapper.chmod(0o755)
        done = self.weft("sdk", "python3", "-c", "import numpy, cerebras.sdk; print(1)",
                         PATH=f"{self.folder}:/usr/bin:/bin")
        self.assertEqual(done.stdout, "1\n")


class Compiler(SdkCase):
    def test_flags_in_all_their_spellings(self):
        self.shell("sdk_debug_shell compile --params=width:9,height:1 --param width:2 -arch=WSE3 "
                   "./layout.csl --fabric-dim 9,3 --fabric-offset=4,1 -o=deep/er --memcpy "
                   "--channels 1 --max-inlined-iterations=1000 --width-west-buf=0 --verbose")
        self.assertEqual(json.loads((self.folder / "deep/er/out.json").read_text()),
                         {"params": {"width": "2", "height": "1"}, "colors": {}})
        self.assertRegex(self.shell("cs_readelf -m deep/er/bin/out_1_0.elf").stdout,
                         r" x +\d+ +16\n")

    def test_the_version_and_a_copy_of_out_json(self):
        self.assertEqual(self.weft("sdk", "cslc", "--version").stdout.split()[-1],
                         self.weft("--version").stdout.split()[-1])
        self.shell(f"{CSLC} --params=width:2 --output-json=copy.json")
        self.assertEqual(json.loads((self.folder / "copy.json").read_text())["params"],
                         {"width": "2"})

    def test_a_mistake_is_told_by_cslc_and_leaves_no_old_program(self):
        for flags, said in [("--params=width", "NAME:VALUE"), ("--arch=wse9", "wse9"),
                            ("--fabric-dims=3", "two numbers"), ("--channels=0", "at least 1"),
                            ("--nonsense", "--nonsense"), ("--fp16-format=bf16", "not supported")]:
            self.assertIn(said, self.shell(f"{CSLC} {flags} 2>&1", code=2).stdout)
        self.shell(CSLC)
        (self.folder / "pe.csl").write_text("\nconst a = ;")
        done = self.shell(f"{CSLC} 2>&1", "--json", "report.json", code=2)
        self.assertRegex(done.stdout, r"^pe.csl:2:\d+: error\[")
        self.assertEqual(done.stderr, "")
        self.assertEqual(json.loads((self.folder / "report.json").read_text())["status"], "invalid")
        self.assertFalse((self.folder / "out/weft.json").exists())

    def test_the_folder_runs_without_its_sources_and_where_it_is_moved(self):
        (self.folder / "library").mkdir()
        (self.folder / "library/offset.csl").write_text("const value: f32 = 100.0;")
        source = self.folder / "pe.csl"
        source.write_text('const extra = @import_module("<offset>");\n'
                          + source.read_text().replace("x[i] + @as", "x[i] + extra.value + @as"))
        self.shell(f"{CSLC} -o built --import-path library")
        shutil.rmtree(self.folder / "library")
        source.write_text("spoilt")
        elsewhere = self.folder / "elsewhere"
        elsewhere.mkdir()
        (self.folder / "built").rename(elsewhere / "out")
        self.folder = elsewhere
        self.write_host('runner.launch("affine", 0, 1); same(read_x(), 101); runner.stop()')
        self.weft("sdk", "cs_python", "run.py")

    def test_a_damaged_folder_is_refused(self):
        self.shell(CSLC)
        self.write_host("")
        build = self.folder / "out/weft.json"
        for text in [build.read_text()[:200], '{"format": 2}', "[]"]:
            build.write_text(text)
            self.assertIn("error[sdk-folder]", self.weft("sdk", "python3", "run.py", code=1).stderr)

    def test_check_and_run_take_a_layout_as_their_program(self):
        checked = json.loads(self.weft("check", "layout.csl", "width=4", "--map", "--listing",
                                       "--routes", "routes.svg", "--json", "-").stdout)
        self.assertEqual((checked["machine"], checked["pes"]), ("wse3-sdk", 8))
        self.assertIn("spins", [symbol["name"] for symbol in checked["kernels"][0]["symbols"]])
        self.weft("run", "layout.csl", "--machine", "wse2", "--set", "spins=5",
                  "--get", "spins=s.csv")
        self.assertEqual((self.folder / "s.csv").read_text().count("5"), 6)


class Views(SdkCase):
    def test_the_critical_path_is_the_whole_run_and_shows_the_host(self):
        report = self.report(SESSION, "--profile", "--html", "run.html", "--trace", "trace.json")
        [run] = report["sdk"]["runs"]
        self.assertEqual(run["cycles"], report["cycles"])  # The first run's, and the second's.
        steps = report["critical_path"]["steps"]
        self.assertEqual(sum(step["cycles"] for step in steps), run["cycles"])
        self.assertEqual(sum(step["cycles"] for step in steps if step["kind"] == "host"),
                         run["host_cycles"])
        self.assertGreater(run["program_cycles"], 200)
        self.assertIn("fn relay", (self.folder / "run.html").read_text())
        self.assertTrue(json.loads((self.folder / "trace.json").read_text())["traceEvents"])

    def test_at_shows_one_cycle_and_lets_the_script_end(self):
        done = self.host(SESSION + "; print('ended')", "--at", "500")
        self.assert_says(done.stdout, "ended", "500", "pe.csl:")

    def test_a_hang_can_be_replayed(self):
        self.host('runner.launch("forget"); read_x()', "--html", "run.html", "--profile", code=3)
        self.assertIn("neither it nor any task", (self.folder / "run.html").read_text())

    def test_shaking_reruns_the_calls(self):
        self.assertEqual(self.report(SESSION, "--shake", "3")["shake"],
                         {"runs": 3, "changed": False})

    def add_race(self):
        """`fail` now activates two tasks with adjacent ids, and the later one wins."""
        self.edit_kernel("fn fail() void { @assert(spins == 1); }", """
            task one() void { x[0] = 1.0; }
            task two() void { x[0] = 2.0; }
            comptime {
              @bind_local_task(one, @get_local_task_id(13));
              @bind_local_task(two, @get_local_task_id(14));
            }
            fn fail() void { @activate(one); @activate(two); system.unblock_cmd_stream(); }""")

    def test_one_shaking_finds_a_race_of_two_tasks_on_some_of_six_pes(self):
        self.add_race()
        done = self.host('runner.launch("fail"); runner.stop()', "--shake", "1", code=1)
        self.assertIn("`x` ends with another value", done.stderr)

    def test_shaking_names_the_read_that_differs_though_its_variable_is_overwritten(self):
        self.add_race()
        done = self.host("""
            runner.launch("fail")
            runner.memcpy_d2h(np.zeros(24, np.float32), x, 0, 0, 3, 2, 4)
            runner.memcpy_h2d(x, ramp, 0, 0, 3, 2, 4)
            read_x(); runner.stop()""", "--shake", "3", code=1)
        self.assertIn(f"memcpy_d2h of `x` at run.py:{FIRST_LINE + 1} brings other", done.stderr)

    def test_shaking_does_not_compare_a_read_of_the_clock(self):
        report = self.report("""
            runner.launch("stamp", 0); runner.launch("relay", 5, 5); runner.launch("stamp", 1)
            runner.memcpy_d2h(np.zeros(6, np.uint32), runner.get_id("clock"), 0, 0, 1, 1, 6,
                              data_type=MemcpyDataType.MEMCPY_16BIT)
            runner.stop()""", "--shake", "3")
        self.assertEqual(report["shake"], {"runs": 3, "changed": False})

    def test_a_listing_spells_types_as_csl_does(self):
        listing = self.weft("check", "layout.csl", "--listing").stdout
        self.assert_says(listing, "multiply.f32", "@fadds: add.f32")
        self.assertNotIn(".sp ", listing)

    def test_of_several_runs_the_report_is_on_the_first_that_failed_or_else_the_last(self):
        self.write_host('import sys; runner.launch("relay", 1, int(sys.argv[1])); read_x(); '
                        "runner.stop()")
        for receives, reported, code in [("0 1", 1, 0), ("1 2 0", 1, 3)]:
            report = json.loads(self.shell(
                f"{CSLC}; for n in {receives}; do cs_python run.py $n || true; done", "--json", "-",
                code=code).stdout)
            cycles = [run["cycles"] for run in report["sdk"]["runs"]]
            self.assertEqual(len(cycles), len(receives.split()))
            self.assertEqual(cycles.index(report["cycles"]), reported)

    def test_two_runtimes_may_be_alive_at_once(self):
        self.host("""
            other = SdkRuntime("out"); other.load(); other.run()
            other.launch("affine", 0, 7); runner.launch("affine", 0, 1)
            other.stop()
            same([other.read_symbol(0, 0, "x", "f")[0], read_x()[0]], [7, 1])
            runner.stop()""")

    def test_a_view_of_no_run_is_a_warning(self):
        self.assertIn("warning[no-run]", self.shell(CSLC, "--profile").stderr)
