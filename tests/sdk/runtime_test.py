"""What a script can do through SdkRuntime. The scripts check their own results."""

import json

from harness import CSLC, SdkCase


class Copies(SdkCase):
    def test_a_copy_a_launch_and_a_copy_on_each_machine(self):
        for flags, machine in [("--arch=wse3", "wse3-sdk"), ("", "wse2-sdk")]:
            report = self.report("""
                runner.memcpy_h2d(x, ramp, 0, 0, 3, 2, 4)
                runner.launch("affine", 0.5, np.int16(-3), nonblock=False)
                same(read_x(), ramp / 2 - 3)
                runner.call("affine", [np.float32(2).view(np.uint32), 1], nonblock=True)
                runner.memcpy_launch(8, [runner.get_id("affine"), 1.0, 5])
                same(read_x(), ramp)
                runner.stop()""", flags=flags)
            self.assertEqual((report["machine"], report["status"], report["diagnostics"]),
                             (machine, "finished", []))

    def test_a_port_map_says_where_each_element_goes(self):
        self.host("""
            from cerebras.sdk.runtime import runtime_utils as maps
            ports = "{ A[j=0:3][i=0:3] -> [PE[1 + i//2, j//2] -> index[i%2, j%2]] }"
            *box, data = maps.convert_input_tensor(ports, ramp[:16].reshape(4, 4))
            same(box, [1, 0, 2, 2, 4])
            runner.memcpy_h2d(x, data, *box)
            same(runner.read_symbol(2, 1, "x", np.float32), [10, 14, 11, 15])
            *box, data = maps.prepare_output_tensor(ports, np.float32)
            runner.memcpy_d2h(data, x, *box)
            same(maps.format_output_tensor(ports, np.float32, data), ramp[:16].reshape(4, 4))
            runner.stop()""")

    def test_a_run_leaves_a_folder_of_traces_unless_told_not_to(self):
        self.host("""
            import os
            runner.stop()
            assert not os.path.exists("simfab_traces")
            runner = SdkRuntime("out")
            runner.load()
            runner.run()
            runner.stop()
            os.rmdir("simfab_traces")""")

    def test_each_element_lands_where_its_order_says(self):
        self.host("""
            runner.memcpy_h2d(x, ramp, 0, 0, 3, 2, 4, order=MemcpyOrder.COL_MAJOR)
            same(runner.read_symbol(2, 1, "x", "float32"), [5, 11, 17, 23])
            runner.memcpy_d2h(got := np.zeros(24, np.float32), x, 0, 0, 3, 2, 4,
                              order=MemcpyOrder.COL_MAJOR)
            same(got, ramp)
            runner.memcpy_h2d(x, ramp, 0, 0, 3, 2, 4)
            same(runner.read_symbol(1, 1, "x", np.float32), [16, 17, 18, 19])
            spaced = np.zeros((4, 2), np.float32)
            runner.memcpy_d2h(spaced[:, 1], x, 1, 1, 2, 1, 2)
            same(spaced, [[0, 16], [0, 17], [0, 20], [0, 21]])

            runner.memcpy_h2d_rowbcast(x, ramp[:2], 0, 0, 3, 2, 1)
            same(read_x()[::4], [0, 0, 0, 1, 1, 1])
            runner.memcpy_h2d_colbcast(x, ramp[:3], 0, 0, 3, 2, 1)
            same(read_x()[::4], [0, 1, 2, 0, 1, 2])
            runner.memcpy_h2d_stride(x, ramp[10:14], 0, 0, 3, 2, 1, 2, 1)
            same(read_x()[::4], [10, 1, 11, 12, 1, 13])
            same(runner.coord_logical_to_physical((2, 1)), (6, 2))
            same(runner.coord_logical_to_physical(2, 1), (6, 2))
            same(runner.coord_logical_to_physical(logical_coords=(2, 1)), (6, 2))
            same([int(MemcpyOrder.COL_MAJOR), int(MemcpyDataType.MEMCPY_32BIT)], [1, 0])
            runner.stop()""")

    def test_16_bit_elements_travel_in_the_low_half(self):
        self.host("""
            words = sdk_utils.input_array_to_u32(np.array([-1, 2, 3, 4], np.int16), 1, 2)
            same(words, [0xffff, 0x10002, 3, 0x10004])
            runner.memcpy_h2d(small, words, 1, 0, 1, 1, 4, data_type=MemcpyDataType.MEMCPY_16BIT)
            runner.memcpy_d2h(words, small, 1, 0, 1, 1, 4, data_type=MemcpyDataType.MEMCPY_16BIT)
            same(words, [0xffff, 2, 3, 4])
            same(sdk_utils.memcpy_view(words, np.int16), [-1, 2, 3, 4])
            runner.memcpy_d2h(words[:2], small, 1, 0, 1, 1, 2)
            same(words[:2], [0x2ffff, 0x40003])
            runner.stop()""")

    def test_calls_that_do_not_block_keep_their_order(self):
        self.host("""
            first, second, third = np.zeros((3, 24), np.float32)
            runner.memcpy_h2d(x, ramp, 0, 0, 3, 2, 4, nonblock=True)
            runner.memcpy_d2h(first, x, 0, 0, 3, 2, 4, nonblock=True)
            runner.launch("affine", 1, 1, nonblock=True)
            task = runner.memcpy_d2h(second, x, 0, 0, 3, 2, 4, nonblock=True)
            while not runner.is_task_done(task): pass
            same([first, second], [ramp, ramp + 1])
            runner.task_wait(runner.launch("affine", 1, 1, nonblock=True))
            runner.memcpy_d2h(third, x, 0, 0, 3, 2, 4, nonblock=True)
            runner.stop()
            same(third, ramp + 2)""")

    def test_the_counters_run_on_through_a_copy_at_its_stated_cost(self):
        script = """
            runner.launch("stamp", 0)
            for _ in range(COPIES): runner.memcpy_h2d(x, ramp, 0, 0, 3, 2, 4)
            runner.launch("stamp", 1)
            clock = np.zeros(3, np.float32)
            runner.memcpy_d2h(clock, runner.get_id("clock"), 0, 0, 1, 1, 3)
            runner.stop()
            print(sdk_utils.calculate_cycles(clock))"""

        def cycles(copies):
            return int(self.host(script.replace("COPIES", str(copies)),
                                 "--tune", "host.latency=300", "--tune", "host.word_cycles=5",
                                 flags="--channels=4").stdout)
        self.assertEqual(cycles(7) - cycles(0), 7 * (300 + 24 * 5 // 2))  # A channel a row.

    def test_a_program_that_never_rests_still_takes_calls(self):
        report = self.report("""
            runner.launch("spin")
            runner.memcpy_h2d(x, ramp, 0, 0, 3, 2, 4)
            runner.launch("affine", 2, 0)
            same(read_x(), 2 * ramp)
            runner.stop()
            assert runner.read_symbol(2, 1, "spins", np.uint32)[0] > 1000""",
                             "--tune", "host.patience=65536")
        self.assertEqual(report["status"], "finished")


class Streams(SdkCase):
    def test_every_pe_has_its_own_streams_which_may_be_drained_in_parts(self):
        for flags in ["--arch=wse2", "--arch=wse3"]:
            self.host("""
                given = np.arange(6 * 500, dtype=np.float32)
                start, rest = np.zeros(6 * 100, np.float32), np.zeros(6 * 400, np.float32)
                runner.memcpy_d2h(start, 2, 0, 0, 3, 2, 100, streaming=True, nonblock=True)
                runner.memcpy_h2d(0, given, 0, 0, 3, 2, 500, streaming=True, nonblock=True)
                runner.memcpy_d2h(rest, 2, 0, 0, 3, 2, 400, streaming=True)
                same(np.hstack([start.reshape(6, -1), rest.reshape(6, -1)]).ravel(), 2 * given)
                runner.stop()""", flags=flags)

    def test_a_stream_may_come_before_its_function_or_while_that_runs(self):
        self.host("""
            runner.memcpy_h2d(1, ramp, 0, 0, 3, 2, 4, streaming=True)
            runner.launch("gather")
            same(read_x(), ramp)
            runner.launch("gather")
            runner.memcpy_h2d(1, -ramp, 0, 0, 3, 2, 4, streaming=True)
            same(read_x(), -ramp)
            runner.stop()""")


class Debugging(SdkCase):
    def test_debug_util_counts_from_the_corner_of_the_fabric_even_in_a_later_script(self):
        self.write_host("runner.memcpy_h2d(x, ramp, 0, 0, 3, 2, 4)\nrunner.dump_core('core')\n"
                        "runner.stop()")
        (self.folder / "look.py").write_text("""if True:
            import numpy as np
            from cerebras.sdk.debug.debug_util import debug_util
            debug = debug_util("out")
            print(debug.get_symbol(5, 2, "x", np.float32))
            print(debug.get_symbol_rect(((5, 1), (2, 2)), "x", np.float32)[:, :, 0].tolist())
            print(np.arange(16, 20, dtype=np.float32).tobytes() in np.load("core")["1,1"].tobytes())
            debug.get_symbol(0, 0, "x", np.float32)""")
        done = self.shell(f"{CSLC}; python3 run.py; python look.py", code=1)
        self.assertEqual(done.stdout, "[16. 17. 18. 19.]\n[[4.0, 16.0], [8.0, 20.0]]\nTrue\n")
        self.assertIn("(0, 0) of the fabric is outside the program", done.stderr)

    def test_debug_util_reads_the_latest_run_of_each_of_the_last_four_folders(self):
        self.host("""
            import shutil
            from cerebras.sdk.debug.debug_util import debug_util
            def run(folder, value):
                other = SdkRuntime(shutil.copytree("out", folder, dirs_exist_ok=True))
                other.load(); other.run(); other.launch("affine", 0, value); other.stop()
            def first_of(folder): return debug_util(folder).get_symbol(4, 1, "x", "f")[0]
            for value, folder in enumerate("abcdbe"): run(folder, value)
            same([first_of(folder) for folder in "bcde"], [4, 2, 3, 5])
            np.testing.assert_raises_regex(RuntimeError, "last 4 folders", first_of, "a")""")

    def test_a_run_leaves_its_statistics(self):
        report = self.report('runner.launch("relay", 50, 50); runner.stop()')
        stats = json.loads((self.folder / "sim_stats.json").read_text())
        self.assertEqual(stats["cycle_count"], report["cycles"])
        self.assertEqual((stats["fabric_x"], stats["fabric_y"], stats["tile_count"]), (3, 2, 6))
        self.assertAlmostEqual(stats["cycles_per_second"] * stats["sim_time"], report["cycles"])
        self.assertIn("total_time", stats)

    def test_a_trace_is_read_record_by_record(self):
        (self.folder / "layout.csl").write_text("""
            layout { @set_rectangle(1, 1); @set_tile_code(0, 0, "pe.csl"); }""")
        (self.folder / "pe.csl").write_text("""
            export var log: [21]u16 linkname("trace.key") =
              [21]u16 {19, 1, 1, 3, 0xfffe, 6, 0x3e00, 8, 0xffff, 0xffff, 10, 5, 0, 1,
                       11, 2, 104, 105, 4, 7, 99};""")
        self.write_host("""
            from cerebras.sdk.runtime.sdkruntimepybind import SdkRuntime
            from cerebras.sdk.debug.debug_util import debug_util
            runner = SdkRuntime("out")
            runner.load(); runner.run(); runner.stop()
            print(debug_util("out").read_trace(4, 1, "key"))""", prologue="")
        self.assertEqual(self.shell(f"{CSLC}; cs_python run.py").stdout,
                         f"[True, -2, 1.5, -1, {2**32 + 5}, 'hi', 7]\n")

    def test_prints_are_joined_into_lines_of_sim_log_even_after_a_hang(self):
        source = self.folder / "pe.csl"
        text = 'const log = @import_module("<simprint>");\n' + source.read_text()
        source.write_text(text.replace(
            "fn forget() void {", 'fn forget() void { log.print_string("role ");'
            'log.print_u16_decimal(@as(u16, role)); log.print_string("\\n");'))
        self.host('runner.launch("forget"); read_x()', code=3)
        lines = [line.split(" ", 1) for line in (self.folder / "sim.log").read_text().splitlines()]
        self.assertEqual(sorted(text for _, text in lines), [f"role {i // 2}" for i in range(6)])
        self.assertRegex(lines[0][0], r"^@\d+$")
