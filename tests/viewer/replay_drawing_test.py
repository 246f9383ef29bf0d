"""What the replay draws on its grid and its timeline."""

import itertools
import unittest

from replay_page import LESSONS, InReplay

PURPLE = (0xB0, 0x1F, 0xC9)
CORE_TOP = (0.6, 0.93, 0.8, 0.99)

# For each pixel along a row of the timeline, at a height in it, whether a phase is painted there.
PHASE_PIXELS = """
    const canvas = byId("timeline");
    const y = Math.floor((3 + arguments[0]) * TIMELINE_ROW * textSize() - 4) - arguments[1];
    const left = Math.round(TIMELINE_LABELS * textSize());
    const { data } = canvas.getContext("2d").getImageData(left, y, canvas.width - left, 1);
    return [...data].filter((_, i) => i % 4 === 0).map((red) => red < 200);"""

TEXTS_ON_GRID = """
    const pen = byId("grid").getContext("2d");
    const texts = [];
    pen.fillText = (text) => texts.push(text);
    player.draw();
    delete pen.fillText;
    return texts;"""


class Timeline(InReplay):
    def assert_even_passes(self, row: int, count: int) -> None:
        pixels = self.script(PHASE_PIXELS, row, 0)
        starts = [x for x, lit in enumerate(pixels) if lit and (x == 0 or not pixels[x - 1])]
        self.assertEqual(len(starts), count)
        for first, second in itertools.pairwise(starts):
            self.assertAlmostEqual(second - first, len(pixels) / count, delta=4)

    def test_every_sweep_of_a_long_solve_is_drawn(self) -> None:
        self.replay("solve", "--grid", "4x4", "--block", "24", "--maxit", "50")
        phases = self.script("return player.scene.replay.program.phases")
        for name in ["exchange", "allreduce"]:
            self.assert_even_passes(phases.index(name), 50)

    def test_a_phase_that_ends_with_a_long_instruction_fills_its_row(self) -> None:
        self.replay("run", LESSONS / "01-vectors/vectors.toml")
        for row in range(2):
            self.assertAlmostEqual(
                sum(self.script(PHASE_PIXELS, row, 10)), sum(self.script(PHASE_PIXELS, row, 0)),
                delta=6)

    def test_a_phase_is_counted_while_it_is_under_way(self) -> None:
        words = ("run", LESSONS / "04-back-pressure/back_pressure.toml", "N=1000")
        self.replay(*words)
        samples = self.script("return player.scene.replay.samples")
        report = self.report(*words)
        totals = [phase["total"]["max"] for phase in report["phases"]]
        self.assertEqual(samples[-1]["phases"], totals)
        self.assertEqual(samples[-1]["busy"], report["usage"]["busy"]["total"])
        self.assertEqual(samples[-1]["stalled"], report["usage"]["stalled"]["total"])
        # Each has one pass, from the first cycle on.
        for sample in samples[:500]:
            self.assertEqual(sample["phases"], [sample["cycle"]] * 2)


class Grid(InReplay):
    def test_a_wavelet_is_followed_across_its_swap(self) -> None:
        (self.folder / "sends.w").write_text("xp socket s; s[] <- 4711;")
        (self.folder / "takes.w").write_text("xp socket s; xp x; x = s[];")
        (self.folder / "swap.paint").write_text("""let own = color() let link = color()
            hstack(tile() : paint(link [CXR]) : code('sends [s:own]) tile() : paint(link [L>R])
                   tile() : paint(own [LXC]) : code('takes [s:own])) : colorpair(own link)""")
        self.replay("run", "swap.paint")
        self.click_link("colors", "own")
        found = []
        while dots := self.script("return player.grid.dots.map((dot) => dot.at)"):
            self.assertIn("4711", self.script(TEXTS_ON_GRID))
            pixel = self.script(
                "return byId('grid').getContext('2d').getImageData(...arguments, 1, 1).data",
                *dots[0])
            self.assertLess(min(pixel[:3]), 100, "the dot has faded")
            self.click_grid(*dots[0])
            self.assertEqual(self.words("#queues mark"), "4711")
            found.append((self.words("#pe-name"), self.words("#queues td")))
            self.press(".")
        self.assertEqual(list(dict.fromkeys(found)), [
            ("PE (0, 0)", "own"), ("PE (1, 0)", "link"),
            ("PE (2, 0)", "link"), ("PE (2, 0)", "own")])

    def test_the_critical_path_is_drawn_through_every_pe_of_a_repeat(self) -> None:
        self.replay("run", LESSONS / "06-chain/chain.paint", "W=7", "N=2")
        self.assertEqual(self.tiles_painted(PURPLE, CORE_TOP), set())
        self.find("#path-tab").click()
        self.assertIn("from (1, 0) 4 × (", self.words("#figure"))
        self.assertEqual(self.tiles_painted(PURPLE, CORE_TOP), {(x, 0) for x in range(1, 7)})
        self.find("#show-path").click()
        self.assertEqual(self.tiles_painted(PURPLE, CORE_TOP), set())

    def test_the_critical_path_crosses_a_pe_without_code(self) -> None:
        self.replay("run", "pair.paint")
        before = self.script("return byId('grid').toDataURL()")
        self.find("#show-path").click()
        self.assertNotEqual(self.script("return byId('grid').toDataURL()"), before)
        self.assertEqual(self.tiles_painted(PURPLE, CORE_TOP), {(0, 0), (2, 0)})
        places = self.script("return player.scene.replay.recording.criticalPath.places")
        links = [place[:3] for place in places if place[2] != "C"]
        self.assertEqual(links, [[0, 0, "R"], [1, 0, "R"]])


if __name__ == "__main__":
    unittest.main()
