"""What the page of a large run leaves out, from both sides of each cap."""

import json
import os
import re
import unittest
from typing import Any

from harness import InScratchFolder

MEBIBYTE = 1 << 20
COUNTER = "i32 n; main { forever n += 1; }"
# Each pass rewrites 4,096 words, of which the page keeps the changes.
REWRITER = "i32 a[2048]; main { forever forall k in [0, 2048) a[k] += 65537; }"

slow = unittest.skipUnless(os.environ.get("WEFT_FULL") == "1", "needs WEFT_FULL=1")


class Caps(InScratchFolder):
    def page(self, width: int, height: int, cycles: int, *words: str,
             kernel: str = COUNTER, with_code: str = "tile()") -> Any:
        """The data of the page for so many cycles of a fabric that is mostly without code."""
        (self.folder / "work.w").write_text(kernel)
        (self.folder / "work.paint").write_text(
            f"union(rect(0 0 {width} {height}) code({with_code} 'work []))")
        run = ("run", "work.paint", "--max-cycles", cycles, "--html", "page.html")
        self.weft(*run, *words, code=5)
        data = re.search(r'id="data">(.*?)</script>', (self.folder / "page.html").read_text(), re.S)
        assert data
        return json.loads(data[1])

    def recording(self, width: int, height: int, cycles: int, **program: str) -> Any:
        return self.page(width, height, cycles, **program)["recording"]

    def test_tiles_in_detail(self) -> None:
        self.assertEqual(len(self.recording(32, 32, 1)["program"]["pes"]), 1024)
        self.assertEqual(len(self.recording(41, 25, 1)["program"]["pes"]), 256)

    def test_tiles_in_the_heat_map(self) -> None:
        self.assertEqual(self.recording(500, 500, 1)["overview"]["stride"], 1)
        self.assertEqual(self.recording(499, 502, 1)["overview"]["stride"], 2)

    def interval(self, width: int, height: int, cycles: int) -> int:
        return int(self.recording(width, height, cycles)["overview"]["samples"][1]["cycle"])

    def test_cycles_of_the_heat_map(self) -> None:
        self.assertEqual(self.interval(1, 1, 600), 1)
        self.assertEqual(self.interval(1, 1, 601), 2)

    def test_cycles_of_the_heat_map_of_many_tiles(self) -> None:
        self.assertEqual(self.interval(100, 100, 600), 1)
        self.assertEqual(self.interval(73, 137, 600), 2)

    def test_pe_cycles_in_detail(self) -> None:
        self.assertEqual(self.recording(40, 25, 4000)["denseUntil"], 4000)
        self.assertLess(self.recording(40, 25, 4001)["denseUntil"], 4001)

    def rewriters(self, cycles: int) -> Any:
        return self.recording(8, 8, cycles, kernel=REWRITER, with_code="rect(0 0 8 8)")

    def assert_detail_has_about(self, recording: Any, size: int) -> None:
        text = json.dumps(recording["history"], separators=(",", ":"))
        self.assertAlmostEqual(len(text) / size, 1, delta=0.02)

    def test_bytes_of_detail_at_every_cycle(self) -> None:
        most = self.rewriters(5000)["denseUntil"]
        self.assertLess(most, 5000)
        fitting = self.rewriters(most)
        self.assertEqual(fitting["denseUntil"], most)
        self.assert_detail_has_about(fitting, 5 * MEBIBYTE)

    @slow
    def test_bytes_of_detail_at_all(self) -> None:
        recording = self.rewriters(60_000)
        most = recording["sampledUntil"]
        self.assertLess(recording["denseUntil"], most)
        self.assertLess(most, 60_000)
        for tracks in recording["history"]["pes"]:
            self.assertEqual({each[0] for each in tracks["memory"] if each[0] > most}, {60_000})
            tracks["memory"] = [each for each in tracks["memory"] if each[0] <= most]
        self.assert_detail_has_about(recording, 10 * MEBIBYTE)

    @slow
    def test_tile_cycles_with_a_critical_path(self) -> None:
        self.assertEqual(self.recording(50, 40, 10_000)["criticalPath"]["cycles"], 10_000)
        self.assertIsNone(self.recording(50, 40, 10_001)["criticalPath"])
        profiled = self.page(50, 40, 10_001, "--profile")
        self.assertEqual(profiled["report"]["critical_path"]["cycles"], 10_001)

    def words_shown(self, words: int, with_code: str) -> set[int]:
        kernel = f"xp a[{words}]; main {{ forever a[0] += 1; }}"
        recording = self.recording(32, 32, 1, kernel=kernel, with_code=with_code)
        shown = {tracks["words"] for tracks in recording["history"]["pes"]} - {0}
        self.assertEqual(recording["memoryShare"], None if shown == {words} else min(shown))
        return shown

    def test_words_of_memory(self) -> None:
        self.assertEqual(self.words_shown(512, "rect(0 0 32 32)"), {512})
        self.assertEqual(self.words_shown(514, "rect(0 0 32 32)"), {512})
        self.assertIn("first 512 words", self.weft("run", "work.paint", "--at", 1).stdout)

    def test_tiles_without_code_take_no_share_of_the_memory(self) -> None:
        self.assertEqual(self.words_shown(16_384, "rect(0 0 32 1)"), {16_384})


if __name__ == "__main__":
    unittest.main()
