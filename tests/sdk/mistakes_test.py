"""Hangs, faults and bad arguments: each is explained, and none is silent."""

import os
import signal
import subprocess

from harness import CSLC, FIRST_LINE, PATIENCE, WEFT, SdkCase


class Hangs(SdkCase):
    def line_of(self, text):
        lines = (self.folder / "pe.csl").read_text().splitlines()
        return 1 + next(place for place, line in enumerate(lines) if text in line)

    def test_a_function_that_does_not_unblock_is_named_with_the_call_that_waits(self):
        said = self.host("""
            runner.launch("forget")
            runner.memcpy_d2h(ramp, x, 0, 0, 3, 2, 4)""", code=3).stderr
        self.assert_says(said, "error[deadlock]", f"memcpy_d2h of `x` at run.py:{FIRST_LINE + 1}",
                         f"cause: `forget` (pe.csl:{self.line_of('fn forget')})",
                         "PEs (1..2, 0..1)", "`unblock_cmd_stream`")
        self.assertEqual(said.count("error[deadlock]"), 1)
        self.assertLess(said.index("error[deadlock]"), said.index("SdkError: deadlock"))

    def test_the_exit_code_tells_of_a_hang_that_the_script_caught(self):
        done = self.host("""
            runner.launch("forget", nonblock=True)
            runner.launch("stamp", 0, nonblock=True)
            try: runner.stop()
            except RuntimeError: print("caught")
            runner.stop()""", code=3)
        self.assertEqual(done.stdout, "caught\n")
        self.assert_says(done.stderr, "the host waits in stop", "the earlier launch of `stamp`")

    def test_polling_for_ever_is_a_hang_too(self):
        self.host("""
            runner.launch("forget")
            task = runner.launch("stamp", 0, nonblock=True)
            assert not runner.is_task_done(task)
            while not runner.is_task_done(task): pass""", code=3)

    def test_a_host_that_wants_more_of_a_stream(self):
        said = self.host("""
            runner.memcpy_h2d(0, ramp[:3], 1, 1, 1, 1, 3, streaming=True)
            runner.memcpy_d2h(ramp[:5], 2, 1, 1, 1, 1, 5, streaming=True)""", code=3).stderr
        self.assertRegex(said, r"the host wants 5 words on .* from PE \(1, 1\), which has sent 3")

    def test_a_pe_that_wants_more_of_a_stream(self):
        said = self.host("""
            runner.launch("gather")
            runner.memcpy_h2d(1, ramp[:18], 0, 0, 3, 2, 3, streaming=True)
            read_x()""", code=3).stderr
        self.assert_says(said, "the host has streamed 3 words", "than the host has streamed to it",
                         f"pe.csl:{self.line_of('fn gather')}")
        self.assertNotIn("WEST", said)

    def test_a_host_that_waits_for_a_stream_before_it_launches_the_sender(self):
        self.edit_kernel("task double(value: f32) void { @fmovs(to_host, 2.0 * value); }",
                         "task double(value: f32) void {}")
        self.edit_kernel("fn fail() void {", "fn fail() void { @fmovs(to_host, 1.0);")
        said = self.host("runner.memcpy_d2h(ramp[:1], 2, 0, 0, 1, 1, 1, streaming=True)",
                         code=3).stderr
        self.assert_says(said, "nothing has been launched yet",
                         "launch `fail` first, or give the copy `nonblock=True`")

    def test_a_function_that_waits_for_another_pe_is_not_blamed(self):
        said = self.host('runner.launch("relay", 1, 2); read_x()', code=3).stderr
        self.assert_says(said, "has not called `unblock_cmd_stream` on PEs (1, 0..1)",
                         "cause: PE (0, ")
        self.assertNotIn("has returned on", said)

    def test_what_is_unfinished_at_the_stop_is_a_warning(self):
        said = self.host("""
            runner.memcpy_h2d(1, np.zeros(100, np.float32), 0, 0, 1, 1, 100, streaming=True)
            runner.launch("forget")
            runner.stop()""").stderr
        self.assert_says(said, "warning[launch-unfinished]", "warning[wavelets-unsent]")
        self.assertNotIn("wavelets-left", said)

    def test_the_stop_gives_the_cause_of_an_unfinished_launch(self):
        said = self.host('runner.launch("gather"); runner.stop()').stderr
        self.assert_says(said, "warning[launch-unfinished]", "cause: PE (0, 0) wants more words")

    def test_the_stop_tells_of_a_task_that_waits_for_ever(self):
        self.edit_kernel("receives: u32) void {",
                         "receives: u32) void { system.unblock_cmd_stream();")
        said = self.host('runner.launch("relay", 1, 2); runner.stop()').stderr
        self.assert_says(said, "warning[task-unfinished]: a task on PEs (1, 0..1)",
                         "cause: PE (0, 0) will not send on color 3")
        for script in ['runner.launch("relay", 2, 2)', 'runner.launch("spin")']:
            self.assertNotIn("unfinished", self.host(script + "; runner.stop()").stderr)

    def test_a_very_long_wait_is_told_once(self):
        script = 'runner.launch("await_spin"); read_x()'
        self.assertNotIn("warning[", self.host(script, "--max-cycles", "990000000", code=5).stderr)
        said = self.host(script, "--max-cycles", "2100000000", code=5).stderr
        self.assert_says(said, "warning[long-wait]: memcpy_d2h of `x` at run.py:", "Ctrl-C")
        self.assertEqual(said.count("warning["), 1)


class Impatience(SdkCase):
    def test_the_host_waits_for_work_that_goes_on_after_unblock_cmd_stream(self):
        report = self.report(
            'runner.launch("count", 20000); same(read_x()[0], 20000); runner.stop()')
        self.assertGreater(report["cycles"], 100_000)
        self.assertEqual(report["diagnostics"], [])

    def test_the_first_read_or_stop_that_overtakes_it_is_told(self):
        for calls, named in [("read_x(); read_x(); ", "memcpy_d2h of `x`"), ("", "stop")]:
            script = f'runner.launch("count", 20000); {calls}runner.stop()'
            said, stepped = (self.host(script, "--tune", "host.patience=50000", *how).stderr
                             for how in [[], ["--every-cycle"]])
            self.assert_says(said, f"warning[host-impatient]: {named} at run.py:",
                             "`host.patience`, which is 50,000 cycles")
            self.assertEqual(said.count("warning["), 1)
            self.assertEqual(said, stepped)

    def test_a_pe_that_is_read_before_the_others_is_told_only_if_it_was_not_done(self):
        for times, is_told in [(4000, False), (9000, True)]:
            done = self.host(f"""
                runner.launch("count", {times})
                runner.launch("relay", 30000, 30000)
                print(read_x()[8] < {times})
                runner.stop()""", "--tune", "host.patience=50000")
            self.assertEqual(done.stdout, f"{is_told}\n")
            self.assertEqual("host-impatient" in done.stderr, is_told)

    def test_calls_that_nothing_waited_for_are_told(self):
        for before in ["", "read_x(); "]:
            said = self.host(before + 'runner.launch("fail", nonblock=True)').stderr
            self.assert_says(said, "warning[calls-dropped]",
                             f"launch of `fail` at run.py:{FIRST_LINE} never ran")
        self.assertNotIn("warning[", self.host("read_x()").stderr)


class Endings(SdkCase):
    def test_a_fault_and_the_cycle_limit(self):
        self.assertIn("pe.csl", self.host('runner.launch("fail")', code=4).stderr)
        report = self.report('runner.launch("relay", 10000, 10000)', "--max-cycles", "5000", code=5)
        self.assertEqual((report["status"], report["cycles"]), ("cycle-limit", 5000))

    def test_out_of_bounds_is_a_warning_unless_strict(self):
        script = 'runner.launch("peek", 4); runner.stop()'
        self.assertIn("warning[", self.host(script).stderr)
        self.host(script, "--strict", code=4)

    def test_a_copy_past_its_variable_is_a_warning_unless_strict(self):
        script = """
            runner.memcpy_h2d(x, ramp[1:7], 0, 0, 1, 1, 6)
            runner.memcpy_d2h(ramp[:6], x, 0, 0, 1, 1, 6)
            same(ramp[:6], [1, 2, 3, 4, 0, 0])
            assert not runner.read_symbol(0, 0, "small").any()
            runner.stop()"""
        self.assert_says(self.host(script).stderr, "warning[copy-overrun]", "has room for 4")
        self.assertIn("has room for 4", self.host(script, "--strict", code=1).stderr)

    def test_an_interrupt_ends_a_run_that_would_not_end(self):
        self.write_host("""
            import threading; threading.Timer(0.5, print, ["going"], {"flush": True}).start()
            runner.launch("relay", 2**30, 2**30); read_x()""")
        self.shell(CSLC)
        for send in [os.killpg, os.kill]:  # As Ctrl-C does, and to Weft alone.
            with subprocess.Popen([WEFT, "sdk", "--every-cycle", "cs_python", "run.py"], text=True,
                                  cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                  start_new_session=True) as weft:
                self.assertEqual(weft.stdout.readline(), "going\n")
                send(weft.pid, signal.SIGINT)
                self.assert_says(weft.communicate(timeout=PATIENCE)[1], "error[interrupted]",
                                 "KeyboardInterrupt")
                self.assertEqual(weft.returncode, 130)

    def test_a_run_ends_with_the_script_that_is_killed(self):
        self.host("""
            import signal; signal.alarm(1)
            runner.launch("relay", 2**30, 2**30); read_x()""", "--every-cycle", code=130)


class BadArguments(SdkCase):
    def test_each_raises_and_the_run_goes_on(self):
        cases = {
            "runner.memcpy_h2d(x, np.zeros(24), 0, 0, 3, 2, 4)": "32 bits, not float64",
            "runner.memcpy_h2d(x, [1], 0, 0, 1, 1, 1)": "a NumPy array, not a list",
            "runner.memcpy_d2h(ramp, x, 0, 0, 3, 2, 5)": "has 24 elements",
            "runner.memcpy_d2h(ramp, x, 1, 0, 3, 2, 4)": "do not lie within the program's 3 × 2",
            "runner.memcpy_d2h(ramp, x, -1, 0, 3, 2, 4)": "px must be from 0",
            "runner.memcpy_d2h(ramp, x, 0, 0, 3.0, 2, 4)": "w must be an integer",
            "runner.memcpy_d2h(np.zeros(10**6, 'f'), x, 0, 0, 1, 1, 10**6)": "a PE's memory",
            "runner.memcpy_d2h(ramp, 2, 0, 0, 3, 2, 4)": "a color needs streaming=True",
            "runner.memcpy_d2h(ramp, x, 0, 0, 3, 2, 4, streaming=True)": "give a color",
            "runner.memcpy_d2h(ramp, 1, 0, 0, 3, 2, 4, streaming=True)": "those are 2",
            "runner.memcpy_h2d(99, ramp, 0, 0, 3, 2, 4, streaming=True)": "those are 0, 1",
            "runner.memcpy_d2h(ramp, x, 0, 0, 3, 2, 4, order='C')": "a MemcpyOrder",
            "runner.memcpy_d2h(ramp, runner.get_id('smal'), 0, 0, 3, 2, 4)": "mean `small`?",
            "runner.memcpy_d2h(ramp, runner.get_id('spin'), 0, 0, 3, 2, 4)": "no variable is",
            "runner.launch('afine')": "did you mean `affine`?",
            "runner.launch('x')": "a variable, not a function",
            "runner.launch('affine', 1)": "takes 2 arguments, not 1",
            "runner.launch('affine', 1, 0.5)": "argument 2 of `affine` is of type i16",
            "runner.launch('affine', 1, 70000)": "cannot hold 70000",
            "runner.launch('narrow', 256, True)": "type u8, and cannot hold 256",
            "runner.launch('narrow', 255, 2)": "type bool, and cannot hold 2",
            "runner.launch('count', 10**400)": "cannot hold 1000",
            "runner.memcpy_h2d(x, ramp, 0, 0, 3, 2, 4, nonblocking=1)": "memcpy_h2d() got an",
            "runner.launch('affine', '1', 1)": "must be a number",
            "runner.task_wait(3)": "needs a task",
            "runner.read_symbol(0, 0, 'spinz')": "did you mean `spins`?",
            "runner.run()": "only once",
            "runner.send('port', ramp)": "not supported",
            "SdkRuntime('out').run()": "call load()",
            "SdkRuntime('out').launch('spin')": "call load() and run()",
            "SdkRuntime('nowhere')": "holds no program",
            "SdkRuntime('out', cmaddr='a real system')": "not supported",
            "from cerebras.sdk.runtime.sdkruntimepybind import SdkLayout as L; L()": "supported",
            "from cerebras.sdk.client import SdkCompiler; SdkCompiler()": "not supported",
            "from cerebras_appliance.sdk import SdkRuntime as R; R('out')": "not supported",
            "from cerebras.elf.cs_elf_runner import CSELFRunner as R; R([])": "not supported",
            "runner.launch('affine', 1, 1); same(read_x(), 1); runner.stop(); read_x()": "stopped",
        }
        done = self.host(f"""
            for case in {list(cases)}:
                try: exec(case); print("nothing was raised")
                except (TypeError, ValueError, RuntimeError) as problem: print(problem)""",
                         "--json", "report.json")
        self.assertEqual(len(done.stdout.splitlines()), len(cases))
        for (case, wanted), said in zip(cases.items(), done.stdout.splitlines()):
            self.assertIn(wanted, said, case)
        self.assertIn('"host-call"', (self.folder / "report.json").read_text())

    def test_what_does_no_harm_by_itself_is_a_warning_unless_strict(self):
        for script, said in [("runner.get_id('y')", "no PE exports `y`"),
                             ("runner.memcpy_h2d(x, ramp, 0, 0, 1, 1, 4)", "has 24 elements"),
                             ("runner.memcpy_h2d(x, ramp, 0, 0, 3, 2, 4, "
                              "data_type=MemcpyDataType.MEMCPY_16BIT)", "copies them as halves")]:
            self.assert_says(self.host(script).stderr, f"run.py:{FIRST_LINE}: RuntimeWarning", said)
            self.assert_says(self.host(script, "--strict", code=1).stderr, "ValueError", said)
