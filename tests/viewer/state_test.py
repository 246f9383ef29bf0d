"""--at, --focus and --html on the command line."""

import os
import shutil
import subprocess
import unittest
from typing import Any

from harness import WEFT, InScratchFolder


class At(InScratchFolder):
    def at(self, cycle: int, *words: object, code: int = 0) -> Any:
        return self.report("run", "pair.paint", "--at", cycle, *words, code=code)["at"]

    def test_cycle_0_is_the_state_before_the_run(self) -> None:
        left, middle, _ = self.at(0)["pes"]
        self.assertEqual((left["regions"], left["memory"]), (["left"], {"next": [0.5]}))
        self.assertEqual((middle["activity"], middle["queues"]), ("no code", []))

    def test_back_pressure_holds_consecutive_values_in_order(self) -> None:
        left, middle, right = self.at(300)["pes"]
        self.assertEqual(left["activity"], "waiting for room")
        [thread] = left["threads"]
        self.assertEqual((thread["file"], thread["line"]), ("producer.w", 8))
        self.assertEqual(left["phase"], "<b id=injected>send</b>")
        queues = right["queues"][::-1] + middle["queues"] + left["queues"]
        self.assertEqual([queue["kind"] for queue in queues], ["input", "link", "link", "output"])
        values = [float(text) for queue in queues for text in queue["wavelets"]]
        self.assertEqual(values, [values[0] + i for i in range(len(values))])
        self.assertEqual(values[-1] + 1, left["memory"]["next"][0])

    def test_a_cycle_past_the_end_gives_the_end(self) -> None:
        state = self.at(10**9)
        self.assertEqual(state["cycle"], self.report("run", "pair.paint")["cycles"])
        self.assertEqual(state["pes"][2]["memory"], {"total": [800], "countdown": [-3]})
        self.assertEqual(self.at(10**9, "WANTED=41", code=3)["activities"]["waiting for data"], 1)

    def test_a_lower_cycle_limit_is_still_a_failure(self) -> None:
        self.assertEqual(self.at(50, "--max-cycles", 20, code=5)["cycle"], 20)

    def test_text(self) -> None:
        done = self.weft("run", "pair.paint", "--at", 300)
        self.assertEqual(done.stderr, "")
        self.assertIn("PE (0, 0) of left: waiting for room", done.stdout)
        self.assertIn("main waits at producer.w:8 to send on socket `out`", done.stdout)

    def test_an_output_that_is_not_saved_is_mentioned(self) -> None:
        done = self.weft("run", "pair.paint", "--at", 300, "--get", "total=total.npy")
        self.assertIn("no output is saved", done.stderr)
        self.assertFalse((self.folder / "total.npy").exists())

    def test_a_wavelet_keeps_its_type_on_the_partner_color(self) -> None:
        # The first wavelet is on a link after the test (7), the send (3), the ramp (3) and a cycle.
        pes = self.report("run", "lessons/06-chain/chain", "--at", 7 + 3 + 3 + 1)["at"]["pes"]
        links = [queue for pe in pes for queue in pe["queues"] if queue["name"] == "link_out"]
        self.assertTrue(links)
        for queue in links:
            self.assertNotIn("0x", "".join(queue["wavelets"]))

    def test_a_router_is_shown_as_it_stands(self) -> None:
        text = self.weft("run", "phases.paint", "--at", 300).stdout
        for words in [
            "PE (1, 0): ended",
            "handler rests at phases.w:25 until a color is torn down",
            "route `items` is torn down, and was [L>C]",
            "route `3` is now [R>C]",
            "filter on `items` has kept 2 and dropped 1, and will drop the next",
            "packet on `post` to PE (2, 0) holds [L>R] for 1 more of its 2 words",
            "socket `link` receives on `3` and sends on `items`",
        ]:
            self.assertIn(words, text)

    def test_a_header_is_shown_as_its_destination(self) -> None:
        (self.folder / "held.w").write_text(
            "i32 socket mail; ∀i in [0, 99) { mail[] <- 2; mail[] <- 7; mail[] <- 8; }")
        (self.folder / "held.paint").write_text(
            "let net = bank(0)  code(mp(tile() net) 'held [mail:color(net)])")
        text = self.weft("run", "held.paint", "--at", 900, code=3).stdout
        self.assertIn("7, 8, to (0, 0), 7, 8", text)

    def test_a_large_fabric_is_shown_around_the_focus(self) -> None:
        def shown(grid: str, *focus: str) -> list[tuple[int, int]]:
            words = ("collective", "broadcast", "--grid", grid, "--at", 5, *focus)
            return [(pe["x"], pe["y"]) for pe in self.report(*words)["at"]["pes"]]

        self.assertEqual(len(shown("1x1024")), 1024)
        self.assertEqual(shown("1x1025", "--focus", "0,500"), [(0, y) for y in range(372, 628)])
        self.assertEqual(shown("1x1025", "--focus", "(0, 500)")[0], (0, 372))

    def test_bad_options(self) -> None:
        for words in ["--at -1", "--focus 0,0", "--at 1 --focus 3,0", "--at 1 --focus 0"]:
            report = self.report("run", "pair.paint", *words.split(), code=2)
            self.assertEqual(report["diagnostics"][0]["code"], "bad-option", words)


class Html(InScratchFolder):
    def test_recording_changes_nothing(self) -> None:
        plain = self.report("solve", "--out", "plain.npy")
        recorded = self.report("solve", "--out", "recorded.npy", "--html", "page.html")
        for key in ["cycles", "wavelet_hops", "phases", "usage", "solve"]:
            self.assertEqual(plain[key], recorded[key])
        fields = [(self.folder / name).read_bytes() for name in ["plain.npy", "recorded.npy"]]
        self.assertEqual(*fields)

    def test_a_hang_replaces_an_earlier_page(self) -> None:
        page = self.folder / "page.html"
        page.write_text("earlier")
        self.weft("run", "pair.paint", "WANTED=41", "--html", page, code=3)
        self.assertIn('"deadlock"', page.read_text())

    @unittest.skipUnless(shutil.which("mpirun"), "needs Open MPI")
    def test_several_ranks_are_refused(self) -> None:
        root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
        done = subprocess.run(
            ["mpirun", *root, "--oversubscribe", "-n", "2", WEFT, "solve", "--html", "page.html"],
            cwd=self.folder, capture_output=True, text=True,
        )
        self.assertIn("run them without mpirun", done.stderr)
        self.assertFalse((self.folder / "page.html").exists())


if __name__ == "__main__":
    unittest.main()
