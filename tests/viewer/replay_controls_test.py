"""Moving about in the replay: by keyboard, by pointer and by address, wide and narrow."""

import re
import unittest

from selenium.webdriver import ActionChains, Keys

from replay_page import InReplay

LARGE = ("collective", "reduce", "--grid", "40x40")


class Layout(InReplay):
    def set_window(self, width: int) -> None:
        self.page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
        self.addCleanup(self.page.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})

    def assert_stacked(self, width: int) -> None:
        grid, source = self.find("#grid").rect, self.find("#source").rect
        self.assertGreater(source["y"], grid["y"] + grid["height"])
        self.assertGreater(source["width"], width - 50)
        replay = self.find("#replay")
        self.assertEqual(replay.get_property("scrollWidth"), replay.get_property("clientWidth"))

    def test_panels_stack_in_a_narrow_window(self) -> None:
        self.replay("solve")
        for width in [640, 360]:
            self.set_window(width)
            self.assert_stacked(width)
        cycle = self.cycle()
        self.find("#source").send_keys(Keys.ARROW_RIGHT)
        self.until(lambda: self.find("#source").get_property("scrollLeft") > 0)
        self.assertEqual(self.cycle(), cycle)

    def test_panels_stack_in_a_narrow_pane_of_a_wide_window(self) -> None:
        self.replay("solve")
        self.assertGreater(self.find("#source").rect["x"], self.find("#grid").rect["width"])
        self.script("byId('replay').style.flex = '0 0 500px'")
        self.assert_stacked(500)


class Keyboard(InReplay):
    def test_tab_and_space_work_while_it_plays(self) -> None:
        (self.folder / "counts.w").write_text("i32 n; main { forever n += 1; }")
        (self.folder / "counts.paint").write_text("code(tile() 'counts [])")
        self.replay("run", "counts.paint", "--max-cycles", 20_000, code=5)
        self.script("byId('speed').value = 20")
        self.find("#forward").click()
        self.press(" ")
        reached = []
        while "Routes" not in reached:
            self.assertLess(len(reached), 60, reached)
            self.press(Keys.TAB)
            focused, cycle = self.page.switch_to.active_element, self.cycle()
            self.assertEqual(self.words("#play"), "Pause")
            self.until(lambda: self.cycle() > cycle)  # noqa: B023
            self.assertEqual(self.page.switch_to.active_element, focused)
            reached.append(focused.get_attribute("id") or focused.text)
        self.assertIn("main", reached)
        self.find("#source").send_keys(" ")
        self.assertEqual(self.words("#play"), "Play")

    def test_keys_in_another_pane_are_left_to_it(self) -> None:
        self.replay("run", "pair.paint")
        self.script("""document.body.className = "";
            document.body.prepend(
                make("section", make("p", "Text"), make("button", "Next")));""")
        first = self.cycle()
        for selector in ["body > section p", "body > section button"]:
            self.find(selector).click()
            self.press(".", Keys.END, " ")
            self.assertEqual((self.cycle(), self.words("#play")), (first, "Play"))
        self.find("#pe-name").click()
        self.press(".")
        self.assertEqual(self.cycle(), first + 1)


class Pointer(InReplay):
    def camera(self) -> dict[str, float]:
        return self.script("return player.grid.camera")

    def drag(self, start: str, end: str) -> None:
        ActionChains(self.page, duration=0).click_and_hold(self.find(start)) \
            .move_to_element(self.find(end)).move_by_offset(30, 0).release().perform()

    def test_zooming_keeps_the_view(self) -> None:
        self.replay(*LARGE)
        self.script("player.grid.look({ x: 30, y: 30, size: 80 })")
        self.press("+")
        self.assertEqual(self.camera(), {"x": 30, "y": 30, "size": 128})

    def test_a_drag_moves_only_what_it_began_on(self) -> None:
        self.replay("solve")
        cycle, camera = self.cycle(), self.camera()
        self.drag("#grid", "#timeline")
        self.assertEqual(self.cycle(), cycle)
        self.assertNotEqual(self.camera(), camera)
        camera = self.camera()
        self.drag("#timeline", "#grid")
        self.assertNotEqual(self.cycle(), cycle)
        self.drag("#pe-name", "#grid")
        self.assertEqual(self.camera(), camera)


class Places(InReplay):
    def place(self) -> tuple[int, str]:
        return self.cycle(), self.words("#pe-name")

    def await_address(self, keys: str) -> None:
        self.until(lambda: self.script("return location.hash") == keys)

    def test_the_address_holds_the_place(self) -> None:
        self.replay("run", "pair.paint", address="#example=a/b")
        self.assertEqual(self.script("return location.hash"), "#example=a/b")
        entries = self.script("return history.length")
        self.go_to(120)
        self.find("#grid").click()
        self.await_address("#example=a/b&cycle=120&pe=1,0")
        self.assertEqual(self.script("return history.length"), entries)
        self.page.refresh()
        self.assertEqual(self.place(), (120, "PE (1, 0)"))
        self.script("location.hash = 'cycle=7&pe=2,0'")
        self.until(lambda: self.place() == (7, "PE (2, 0)"))

    def test_a_bad_address_still_opens(self) -> None:
        self.replay("run", "pair.paint")
        first = self.place()
        self.open_page("#cycle=soon&pe=-1,%zz")
        self.assertEqual(self.place(), first)
        self.open_page("#cycle=99999999999999999999999&pe=9,9")
        self.assertEqual(self.words("#landing"),
                         f"This fabric has no PE (9, 9). The run ends at cycle {self.cycle():,}.")

    def test_the_next_run_of_a_page_opens_at_its_own_place(self) -> None:
        self.replay("run", "pair.paint", "WANTED=41", code=3)
        end = self.place()
        self.press(Keys.HOME)
        self.await_address("#cycle=0&pe=0,0")
        self.script("showRun(JSON.parse(byId('data').textContent), null)")
        self.assertEqual((self.place(), self.script("return location.hash")), (end, ""))

    def test_a_link_into_the_sampled_part_says_where_it_landed(self) -> None:
        (self.folder / "late.w").write_text(
            'xp n; [[scalar]] ∀i in [0, 2001) n += 1; print("late");\n'
            '[[scalar]] ∀i in [0, 99) n += 1;')
        (self.folder / "late.paint").write_text("union(rect(0 0 32 32) code(tile() 'late []))")
        self.replay("run", "late.paint")
        wanted = self.report("run", "late.paint")["prints"][0]["cycle"]
        self.find("#findings button").click()
        self.assertLess(self.cycle(), wanted)
        self.assertIn(f"Cycle {wanted:,} was not recorded. This is cycle {self.cycle():,}",
                      self.words("#landing"))
        self.press(".")
        self.assertEqual(self.words("#landing"), "")

    def test_the_advice_on_a_pe_that_was_not_recorded_gives_a_page_open_on_it(self) -> None:
        self.replay(*LARGE)
        length = self.words("#last")
        self.find("#grid").click()
        name = self.words("#pe-name")
        advice = re.search(r"not recorded.*?(--.*)", self.words("#pe-summary"))[1].split()
        self.weft(*LARGE, *advice)
        self.page.get((self.folder / advice[advice.index("--html") + 1]).as_uri())
        self.assertEqual((self.words("#pe-name"), self.words("#last")), (name, length))
        self.assertTrue(self.find("#source").is_displayed())


if __name__ == "__main__":
    unittest.main()
