"""The page that --html writes."""

import unittest

from selenium.webdriver import Keys

from replay_page import InReplay

SHOWN_STATE = """
    const { replay, cycle } = player.scene;
    const pes = replay.pes.map((pe) =>
        ({ ...replay.state(pe, cycle), memory: replay.memory(pe, cycle) }));
    return [cycle, pes];"""


class Replay(InReplay):
    def assert_state_is_that_of(self, *words: str) -> None:
        cycle, pes = self.page.execute_script(SHOWN_STATE)
        self.assertEqual(pes, self.report(*words, "--at", cycle)["at"]["pes"])

    def test_stepping_playing_and_picking_a_pe(self) -> None:
        self.replay("run", "pair.paint")
        first = self.cycle()
        self.assertIn("items output 1 of", " ".join(self.find("#queues").text.split()))
        self.press(".", ".", ",")
        self.assertEqual(self.cycle(), first + 1)
        self.press(",", ",")
        self.assertEqual(self.find("#queues").text, "All are empty.")
        self.press("]")
        self.assertEqual(self.cycle(), first)
        self.press(" ")
        self.until(lambda: self.cycle() > first + 1)
        self.find("#cycle").click()
        self.assertEqual(self.find("#play").text, "Play")

        self.go_to(300)
        self.assertEqual(self.find("#source .current").text.strip(), "out[] <- next;")
        self.find("#grid").click()
        self.assertEqual(self.find("#pe-name").text, "PE (1, 0)")
        self.press(Keys.ARROW_RIGHT, Keys.END)
        self.assertEqual(self.find("#memory").text.split(), ["total", "800", "countdown", "-3"])

    def test_a_router_is_shown_as_it_stands(self) -> None:
        self.replay("run", "phases.paint")
        for cycle in [0, 20, 35, 50, 300, 10**9]:
            self.go_to(cycle)
            self.assert_state_is_that_of("run", "phases.paint")
        self.go_to(300)
        self.find("#grid").click()
        routes = " ".join(self.find("#routes").text.split())
        for words in ["3 [R>C] written by the kernel", "items [L>C] torn down",
                      "items a filter has kept 2", "post a packet to PE (2, 0)"]:
            self.assertIn(words, routes)

    def test_a_cable_and_the_layouts_prints_are_shown(self) -> None:
        words = ("run", "ring.paint", "--link", "east=west", "--link-cycles", "200")
        self.replay(*words)
        for cycle in [20, *range(203, 215), 150]:
            self.go_to(cycle)
            self.assert_state_is_that_of(*words)
        self.assertEqual(" ".join(self.find("#queues").text.split()),
                         "west on the cable from the left 40")
        self.assertIn("a ring of one", self.find("#findings").text)

    def test_a_busy_thread_is_shown_before_a_server_that_rests(self) -> None:
        (self.folder / "serves.w").write_text(
            "xp socket own; xp x;\nforever x = own[];\nmain { [[scalar]] ∀i in [0, 99) x += 1; }")
        (self.folder / "serves.paint").write_text(
            "let c = color()  code(paint(tile() c [C>C]) 'serves [own:c])")
        self.replay("run", "serves.paint")
        self.go_to(80)
        self.assertEqual(self.script("return player.inspector.listing.centredLine"), 3)

    def test_the_state_is_that_of_at(self) -> None:
        self.replay("solve")
        for cycle in [0, 37, 90, 333, 1234, 10**9]:
            self.go_to(cycle)
            self.assert_state_is_that_of("solve")

    def test_the_critical_path_leads_to_its_pes(self) -> None:
        self.replay("run", "pair.paint")
        self.find("#path-tab").click()
        report = self.report("run", "pair.paint", "--profile")
        self.assertIn(f"{report['cycles']:,} cycles", self.find("#figure p").text)
        step = report["critical_path"]["steps"][-1]
        self.find("#figure > ol > li:last-child > button").click()
        self.assertEqual(self.find("#pe-name").text, f"PE ({step['x']}, {step['y']})")
        self.assertEqual(self.cycle(), report["cycles"] - step["cycles"])

    def test_a_large_run_says_what_it_left_out(self) -> None:
        words = ("solve", "--grid", "40x40", "--maxit", "4")
        self.replay(*words)
        self.assertRegex(self.find("#omissions").text, r"Only PEs \(0\.\.15, 0\.\.15\).*After")
        self.assertLess((self.folder / "page.html").stat().st_size, 20 << 20)
        self.press(Keys.END)
        self.assert_state_is_that_of(*words)
        self.find("#grid").click()
        self.assertIn("not recorded", self.find("#pe-summary").text)

    def test_a_heat_map_has_its_key(self) -> None:
        self.replay("collective", "reduce", "--grid", "200x1")
        self.assertTrue(self.find("#heat-key").is_displayed())
        self.press(*"++++")
        self.assertFalse(self.find("#heat-key").is_displayed())

    def test_a_diverging_solve_is_a_wrong_result(self) -> None:
        self.replay("solve", "--grid", "1", "--u0", "3e38", code=1)
        self.assertEqual(self.find("#status").text, "wrong result")

    def test_markup_stays_text(self) -> None:
        name = "<img src=x id=injected>.paint"
        (self.folder / "pair.paint").rename(self.folder / name)
        self.replay("run", name)
        self.assertEqual(self.page.find_elements("id", "injected"), [])
        for text in [name, "</script><img", "<b id=injected>send</b>", "<i id=injected>sent</i>"]:
            self.assertIn(text, self.find("main").get_property("textContent"))


if __name__ == "__main__":
    unittest.main()
