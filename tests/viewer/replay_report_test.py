"""What the replay says of a run: its errors, and the figures of the command line."""

import re
import unittest

from replay_page import LESSONS, InReplay

RED = (0xC4, 0x29, 0x1C)
# The upper and the lower edge of a tile, clear of its corners.
EDGES = [(0.3, 0.9, 0.7, 1), (0.3, 0, 0.7, 0.1)]
GROWN = ("run", LESSONS / "broken/grown/exercise.toml", "N=64")


class Errors(InReplay):
    def outlined(self) -> set[tuple[int, ...]]:
        return set().union(*(self.tiles_painted(RED, edge) for edge in EDGES))

    def test_a_circle_is_outlined_but_not_those_that_wait_for_it(self) -> None:
        self.replay(*GROWN, code=3)
        self.assertIn("PEs (0..3, 0) wait in turn", self.words("#findings"))
        self.assertEqual(self.outlined(), {(4, 0), (5, 0)})
        self.assertEqual(self.words("#pe-name"), "PE (4, 0)")

    def write_rows(self, width: int, height: int, silent: int) -> None:
        """Each row passes a value to the right, but for the PE in the column `silent`."""
        (self.folder / "row.w").write_text(f"""import id_registers; xp socket east; xp v;
            if (column_id[0] > 0) v = east[];
            if (column_id[0] < {width - 1} && column_id[0] != {silent}) east[] <- v;""")
        (self.folder / "row.paint").write_text(
            f"let east = color() let link = color() rect(0 0 {width} {height})"
            " : colorpair(east link) : paint(east [L|LXC]) : paint(link [CXR|R])"
            " : code('row [east:east])")

    def test_every_pe_of_a_range_at_fault_is_outlined(self) -> None:
        self.write_rows(6, 4, silent=2)
        self.replay("run", "row.paint", code=3)
        self.assertIn("the same goes for PEs (2, 1..3)", self.words("#findings"))
        self.assertEqual(self.tiles_painted(RED, (0, 0.6, 0.1, 0.8)), {(2, y) for y in range(4)})

    def test_a_large_fabric_has_detail_where_it_hangs(self) -> None:
        self.write_rows(60, 20, silent=50)
        self.replay("run", "row.paint", code=3)
        self.assertEqual(self.words("#inspector p"), "PE (50, 0) ended")

    def test_a_fault_outlines_its_pe_whatever_its_text_names(self) -> None:
        kernel = self.folder / "consumer.w"
        kernel.write_text(kernel.read_text().replace(
            "total += item;", 'assert(item < 3, "not (1, 0) or (7, 7)");'))
        self.replay("run", "pair.paint", code=4)
        self.assertEqual(self.outlined(), {(2, 0)})
        self.click_link("findings", "consumer.w:9")
        self.assertIn("assert(item < 3", self.words("#source .pointed"))

    def test_a_line_in_a_message_is_a_link_to_it(self) -> None:
        self.replay("run", LESSONS / "broken/moved/exercise.toml", code=3)
        self.click_link("findings", "weft:layouts/hop.paint:8")
        layout = (LESSONS.parents[1] / "layouts/hop.paint").read_text().split("\n")
        self.assertEqual(self.words("#source .pointed").split(), layout[7].split())
        listing, line = self.find("#source").rect, self.find("#source .pointed").rect
        self.assertTrue(0 <= line["y"] - listing["y"] < listing["height"] - line["height"])
        self.press(",")
        self.assertEqual(self.words("#source-name"), "weft:kernels/scalar_allreduce.w")

    def test_a_queue_has_one_size(self) -> None:
        self.replay(*GROWN, code=3)
        for side, pattern in [("output", r"output queue \(\D*(\d+)"),
                              ("input", r"input queue of PE \(4, 0\) \(\D*(\d+)")]:
            size = re.search(pattern, self.words("#findings"))[1]
            self.assertIn(f"{side} {size} of {size}", self.words("#queues"))


class Figures(InReplay):
    def assert_tab_has(self, tab: str, heading: str, printed: str) -> None:
        """The table with that heading, as the command line has printed it."""
        if self.find(f"#{tab}-tab").get_attribute("aria-expanded") != "true":
            self.find(f"#{tab}-tab").click()
        table = re.search(rf"^ *{heading} .*?\n\n", printed + "\n", re.M | re.S)[0]
        rows = [row.split() for row in table.strip().split("\n")]
        self.assertGreater(len(rows), 1)
        shown = self.script("""return [...byId("figure").querySelectorAll("tr")]
            .map((row) => [...row.cells].map((cell) => cell.textContent).join(" "))""")
        # The terminal cuts a long line of source short.
        pattern = "\n".join(re.escape(" ".join(row)).replace("…", ".*") for row in rows)
        self.assertRegex("\n".join(" ".join(row.split()) for row in shown), f"(?m)^{pattern}$")

    def test_the_tables_are_those_of_the_command_line(self) -> None:
        self.replay("run", "pair.paint")
        printed = self.weft("run", "pair.paint", "--profile").stdout
        for tab, heading in [("phases", "phase"), ("budget", "budget of a PE"), ("profile", "line"),
                             ("profile", "busiest links"), ("profile", "fullest queues")]:
            self.assert_tab_has(tab, heading, printed)
        shares = re.search(r"The PEs ran.*\n.*", printed)[0]
        self.assertIn(shares.replace("\n", " "), self.words("#figure"))

    def test_the_page_adds_no_profile_to_the_report(self) -> None:
        self.assertNotIn("profile", self.report("run", "pair.paint", "--html", "page.html"))

    def test_the_profile_and_the_notes_lead_to_their_lines(self) -> None:
        self.replay("run", LESSONS / "10-profile/profile.toml")
        self.find("#profile-tab").click()
        self.click_link("figure", "energy.w:15")
        self.assertIn("total = sum", self.words("#source .pointed"))
        self.find("#notes-tab").click()
        self.assertIn("note[scalar-loop]", self.words("#figure"))
        self.click_link("figure", "energy.w:14")
        self.assertIn("settings.gain", self.words("#source .pointed"))

    def test_each_expectation_has_its_verdict(self) -> None:
        (self.folder / "pair.toml").write_text(
            'format = 1\nlayout = "pair.paint"\n'
            '[expect]\n"right.total" = 800\n"right.countdown" = 5\n')
        self.replay("run", "pair.toml", code=1)
        self.assertEqual(self.words(".finding.met"), "as expected right.total")
        self.assertEqual(self.words(".finding.unmet"), "not as expected right.countdown")
        self.click_link("findings", "pair.toml:5")
        self.assertIn("= 5", self.words("#source .pointed"))


if __name__ == "__main__":
    unittest.main()
