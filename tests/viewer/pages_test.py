"""Both pages, in one headless Chromium."""

import tarfile
import unittest
from collections.abc import Callable

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.ui import Select, WebDriverWait

import browser
from harness import InScratchFolder

SHOWN_STATE = """
    const { replay, cycle } = player.scene;
    const pes = replay.pes.map((pe) =>
        ({ ...replay.state(pe, cycle), memory: replay.memory(pe, cycle) }));
    return [cycle, pes];"""

# Each stops at its first cycle, since compiling is all that matters here.
RUN_EVERY_EXAMPLE = r"""
    const { files } = JSON.parse(byId("data").textContent);
    const library = new Map(files.map(({ name, text }) => [name, text]));
    const codes = [];
    for (const { name, text } of files.filter((file) => file.name.endsWith(".toml"))) {
      library.set(name, "max_cycles = 1\n" + text.replace(/^max_cycles.*/m, ""));
      const body = new Workspace(library, name).submission();
      const { report } = await (await fetch("/run", { method: "POST", body })).json();
      codes.push([name, report.diagnostics.map((each) => each.code)]);
    }
    return codes;"""


class Pages(InScratchFolder):
    @classmethod
    def setUpClass(cls) -> None:
        cls.page = cls.enterClassContext(browser.start())

    def tearDown(self) -> None:
        self.assertEqual(self.page.get_log("browser"), [])

    def find(self, selector: str) -> WebElement:
        return self.page.find_element("css selector", selector)

    def press(self, *keys: str) -> None:
        ActionChains(self.page).send_keys(*keys).perform()

    def until(self, condition: Callable[[], bool]) -> None:
        WebDriverWait(self.page, 100, poll_frequency=0.05).until(lambda _: condition())

    def cycle(self) -> int:
        return int(self.find("#cycle").get_property("value"))

    def go_to(self, cycle: int) -> None:
        self.find("#cycle").send_keys(Keys.CONTROL, "a", Keys.NULL, str(cycle), Keys.ENTER)

    def replay(self, *words: str, code: int = 0) -> None:
        self.weft(*words, "--html", "page.html", code=code)
        self.page.get((self.folder / "page.html").as_uri())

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
        self.assertEqual(self.page.execute_script("return player.inspector.followedLine"), 3)

    def test_the_state_is_that_of_at(self) -> None:
        self.replay("solve")
        for cycle in [0, 37, 90, 333, 1234, 10**9]:
            self.go_to(cycle)
            self.assert_state_is_that_of("solve")

    def test_the_critical_path_leads_to_its_pes(self) -> None:
        self.replay("run", "pair.paint")
        self.find(".path summary").click()
        report = self.report("run", "pair.paint", "--profile")
        self.assertIn(f"{report['cycles']:,} cycles", self.find(".path summary").text)
        step = report["critical_path"]["steps"][-1]
        self.find(".path > ol > li:last-child > button").click()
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

    def edit(self, old: str, new: str) -> None:
        self.page.execute_script(
            "const editor = document.querySelector('.CodeMirror').CodeMirror;"
            "editor.setValue(editor.getValue().replace(...arguments));", old, new)

    def await_status(self, status: str) -> None:
        self.until(lambda: self.find("#status").text != "running")
        self.assertEqual(self.find("#status").text, status, self.find("main").text)

    def test_the_playground_sends_all_the_sources_of_every_example(self) -> None:
        self.page.get(f"http://127.0.0.1:{self.serve('pair.paint')}/")
        self.await_status("finished")
        self.page.set_script_timeout(300)
        codes = dict(self.page.execute_script(RUN_EVERY_EXAMPLE))
        self.assertGreater(len(codes), 20)
        self.assertEqual([path for path in codes if "source-not-found" in codes[path]], [])

    def test_the_playground_finds_sources_in_other_folders(self) -> None:
        for name, folder in [("producer.w", "kernels"), ("consumer.w", "shared")]:
            (self.folder / folder).mkdir()
            (self.folder / name).rename(self.folder / folder / name)
        layout = self.folder / "pair.paint"
        layout.write_text(layout.read_text().replace("'producer", '"kernels/producer.w"'))
        (self.folder / "runs").mkdir()
        (self.folder / "runs/up.toml").write_text(
            'format = 1\nlayout = "../pair.paint"\ninclude = ["../shared"]\n')
        self.page.get(f"http://127.0.0.1:{self.serve('runs/up.toml')}/")
        self.await_status("finished")

    def test_the_playground(self) -> None:
        self.page.get(f"http://127.0.0.1:{self.serve('pair.paint')}/")
        self.await_status("finished")
        self.edit("next += 1", "nxet += 1")
        self.find("#parameters").send_keys("WANTED=41", Keys.ENTER)
        self.await_status("invalid")
        self.page.refresh()
        self.await_status("invalid")
        self.assertRegex(self.find("#editor div:has(> .line-error)").text, r"(?s)^9\s+nxet.*`next`")

        self.edit("nxet += 1", "next += 2")
        self.find("#run").click()
        self.await_status("deadlock")
        self.assertRegex(self.find("#findings").text, r"(?s)\(0, 0\) ended.*\(2, 0\) waits")
        self.page.find_element("xpath", "//*[@id='findings']//button[.='(2, 0)']").click()
        self.assertIn("in[]", self.find("#source .current").text)
        self.assertIn("1580", self.find("#memory").text)

        self.page.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(self.folder)})
        self.find("#download").click()
        self.until((self.folder / "pair.tar").exists)
        with tarfile.open(self.folder / "pair.tar") as archive:
            archive.extractall(self.folder)
        self.assertIn("next += 2", (self.folder / "pair/producer.w").read_text())
        self.weft("run", "pair/pair.toml")

        Select(self.find("#example")).select_by_visible_text("poisson/tutorial")
        self.await_status("finished")
        self.assertIn("jacobi.w", self.find("#tabs").text)
        self.page.execute_script("byId('run').click(); byId('cancel').click();")
        self.await_status("cancelled")


if __name__ == "__main__":
    unittest.main()
