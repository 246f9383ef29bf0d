"""The site in each browser: it answers as the native Weft does, and outlives any program."""

import json
import re
import tarfile
import unittest

import browsers
from programs import ROOT, examples, on_one_pe, program, tiny_programs

SMALL = on_one_pe('main { print("here"); }')
SPINNING = "i32 n; main { while (1) n = n * 5 + 1; }"
# It takes minutes to reach the playground's limit on cycles.
SLOW_LAYOUT = "rect(0 0 100 100) : code('k)"
SLOW = program(SLOW_LAYOUT, SPINNING)


def less_wall_times(answer):
    return re.sub(r'"simulation_seconds": ?[^,}]+', "", answer)


def report_of(answer):
    return json.loads(answer)["report"]


class SiteTests:
    def as_native(self, submission, route="run"):
        """Returns the answer, once it has proved to be the native one."""
        status, text = self.ask(route, submission)
        self.assertEqual(status, 200, text)
        ours, native = map(less_wall_times, [text, self.ask_native(route, submission).decode()])
        if ours != native:  # They are too long for a diff.
            at = next(i for i, pair in enumerate(zip(ours + "\0", native + "\1"))
                      if pair[0] != pair[1])
            around = slice(max(at - 200, 0), at + 200)
            self.fail(f"the site gave\n{ours[around]}\nfor\n{native[around]}")
        return text

    def codes_as_native(self, submission):
        return [each["code"] for each in report_of(self.as_native(submission))["diagnostics"]]

    def assert_goes_on(self):
        self.assertEqual(report_of(self.as_native(SMALL))["status"], "finished")

    def test_every_example_has_the_native_cycles_and_bits(self):
        ran = 0
        for name, submission in examples().items():
            with self.subTest(name):
                ran += report_of(self.as_native(submission))["status"] == "finished"
                self.as_native(submission, "files")
        self.assertGreater(ran, 30)

    def test_every_download_has_the_native_bytes(self):
        with_arrays = 0
        for name, submission in examples('N=3 größe="a"').items():
            with self.subTest(name):
                parts = self.ask_bytes("download", submission)
                self.assertTrue(parts == self.ask_native("download", submission), parts[:900])
                with_arrays += b"\x93NUMPY" in parts  # Which is not UTF-8.
        self.assertGreater(with_arrays, 10)

    def test_every_tiny_program_has_the_native_result_or_error(self):
        ran = 0
        for name, submission in tiny_programs().items():
            with self.subTest(name):
                ran += report_of(self.as_native(submission))["status"] != "invalid"
        self.assertGreater(ran, 200)

    def test_letters_blanks_and_line_ends(self):
        kernel = '\ufeffsp Δx², 温度[2];\r\n'
        kernel += 'main {\u00a0∀ i ∈ [0, 2) 温度[i] ← Δx²;\rprint("é\u202e"); }'
        self.assertEqual(self.codes_as_native(on_one_pe(kernel)), [])
        for character in "§€😀\a\u202e":
            self.assertNotEqual(self.codes_as_native(on_one_pe(f"sp a{character}; main {{}}")), [])

    def test_numbers_at_the_ends_of_their_range(self):
        for number in ["0.1", "1e-45", "4e-324", "1e-400", "3.4028235e38", "1e39", "1e400", "1e",
                       "1.5x", "9007199254740993.0", "0x1p3", "4294967296"]:
            with self.subTest(number):
                self.as_native(on_one_pe(f"sp a = {number}; main {{ print(a); }}"))
                self.as_native(program(f"print({number}) tile()"))

    def test_bundled_csv_is_split_into_its_cells(self):
        """These tables hold words, so the error shows a cell and its place."""
        for table in ["chain", "countdown", "add-pair"]:
            reading = f'[inputs]\npe.a = "weft:examples/timing/{table}.csv"\n'
            self.assertEqual(self.codes_as_native(on_one_pe("sp a; main {}", reading)),
                             ["csv-not-a-number"])

    def test_a_fast_forwarded_run_on_a_large_fabric(self):
        kernel = """sp a[8]; i32 n;
            main { while (n < 3000) { forall k in [0, 8) a[k] = a[k] * 0.999 + 1; n += 1; } }"""
        self.assertEqual(self.codes_as_native(program("rect(0 0 40 30) : code('k)", kernel)), [])

    def test_an_endless_program_meets_the_limit_on_cycles(self):
        self.assertEqual(report_of(self.as_native(on_one_pe(SPINNING)))["status"], "cycle-limit")

    def test_a_slow_program_meets_the_limit_on_time(self):
        answer = self.script("""
            window.backEnd.maxSeconds = 0.5;
            return ask("run", arguments[0]).finally(() => (window.backEnd.maxSeconds = 60));
            """, SLOW)
        self.assertEqual(answer,
                         [503, "The run was stopped after 0.5 s. `weft run` has no such limit."])
        self.assert_goes_on()

    def test_an_oversized_fabric_is_refused(self):
        # About the 2 GiB that there are, more, and more than what 32 bits can count.
        for height in [104, 140, 240]:
            large = program(f"rect(0 0 500 {height}) : code('k)", "sp a[10000]; main { a[0] = 1; }")
            _, text = self.ask("run", large)
            self.assertEqual(report_of(text)["diagnostics"][0]["code"], "fabric-memory", text[:900])
        self.assert_goes_on()

    def test_a_layout_that_uses_up_the_memory_is_stopped(self):
        kernel_each = "for y in [0, 250) { for x in [0, 250) { code(tile(x y) 'k [N:y*250 + x]) } }"
        _, text = self.ask("run", program(kernel_each, "i32 param N; i32 a[11000] = {N}; main {}"))
        self.assertRegex(text, "used up its memory|want of memory")
        self.assert_goes_on()

    def test_nesting_up_to_the_limits_fits_the_stack(self):
        for kernel in [f"i32 a; main {{ a = {'(' * 250}a{')' * 250}; }}",
                       f"i32 a; main {{ a = a{' + a' * 500}; }}",
                       f"i32 a; main {{ {'if (a) ' * 250} a = 1; }}"]:
            self.assertEqual(self.codes_as_native(on_one_pe(kernel)), [])
        self.as_native(program(f"{'(' * 250}tile(){')' * 250}"))

    def test_deep_recursion_ends_in_a_result_or_a_sentence(self):
        deep = f"define f(n) {{ {'-(' * 100}f(n + 1){')' * 100} }} f(0)"
        status, text = self.ask("run", program(deep))
        if status == 200:
            self.assertEqual(self.codes_as_native(program(deep)), ["layout-recursion"])
        else:
            self.assertIn("too deeply for this browser", text)
        self.assert_goes_on()

    def test_asks_wait_their_turn_and_are_cancelled_singly(self):
        outcomes = self.script("""
            const [slow, small] = arguments;
            await ask("files", small);
            const [running, waiting] = [new AbortController(), new AbortController()];
            const asks = [ask("run", slow, running.signal), ask("run", slow, waiting.signal),
                          ask("files", small), ask("no such", small), ask("run", small)]
              .map((asked) => asked.then(([status]) => status, (problem) => problem.name));
            await new Promise((resolve) => setTimeout(resolve, 100));
            waiting.abort();
            await asks[1];
            running.abort();
            return Promise.all(asks);""", SLOW, SMALL)
        self.assertEqual(outcomes, ["AbortError", "AbortError", 200, 404, 200])

    def test_a_student_does_an_exercise(self):
        self.await_status("finished")
        self.assertIn("Welcome", self.find("#lesson h1").text)
        self.click("4. Back-pressure and deadlock", "lesson")
        self.await_status("deadlock")
        self.write((ROOT / "examples/lessons/04-back-pressure/solution.w").read_text())
        self.run_it()
        self.assertEqual(self.find("#verdict").text, "Exercise done.")
        self.reload()
        self.assertRegex(self.find("#progress").text, "^1 of")

    def test_the_page_is_cancelled_and_goes_on(self):
        self.await_status("finished")
        for name, text in [("starter.w", SPINNING), ("starter.paint", SLOW_LAYOUT),
                           ("starter.toml", 'format = 1\nlayout = "starter.paint"')]:
            self.click(name, "tabs")
            self.write(text.replace("'k", "'starter"))
        self.find("#run").click()
        self.find("#cancel").click()
        self.await_status("cancelled")
        self.reset()

    def test_the_download_button_saves_what_weft_run_takes(self):
        self.pick("wave/wave")
        self.find("#download").click()
        archive = self.downloads / "wave.tar"
        self.until(lambda: archive.exists() and archive.stat().st_size > 0)
        bundled = self.report("run", "wave")
        with tarfile.open(archive) as members:
            members.extractall(self.folder)
        saved = self.report("run", "wave/wave.toml")
        self.assertTrue((self.folder / "wave/surface.npy").exists())
        for key in ["cycles", "expectations"]:
            self.assertEqual(saved[key], bundled[key])

    def test_a_file_that_does_not_come_is_reported_and_asked_for_again(self):
        for ending in [".js", ".wasm"]:
            self.files.missing = (ending,)
            self.visit()
            self.until(lambda: "Weft could not be loaded" in self.find("body").text)
            self.files.missing = ()
            self.assert_goes_on()

    def test_opened_as_a_file_it_says_what_to_do(self):
        self.page.get((browsers.SITE / "index.html").as_uri())
        self.until(lambda: "python3 -m http.server" in self.find("body").text)

    def test_a_request_to_another_host_would_be_noticed(self):
        """Every test ends by checking that there was none."""
        other = f"http://localhost:{self.files.server_port}/"
        self.script("await fetch(arguments[0]).catch(() => {});", other)
        self.until(lambda: self.files.foreign)
        self.assertIn("localhost", self.files.foreign.pop())


class Chromium(SiteTests, browsers.OnSite):
    start_browser = staticmethod(browsers.start_chromium)


class Firefox(SiteTests, browsers.OnSite):
    start_browser = staticmethod(browsers.start_firefox)


if __name__ == "__main__":
    unittest.main()
