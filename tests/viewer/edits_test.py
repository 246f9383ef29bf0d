"""The playground loses no work."""

import json
import unittest
from pathlib import Path

from selenium.webdriver.support.ui import Select

from playground import InPlayground

FILL_THE_STORE = """
    for (let size = 1 << 22, n = 0; size; ) {
      try { localStorage.setItem(n++, "x".repeat(size)); } catch (full) { size >>= 1; }
    }"""


class Edits(InPlayground):
    def test_two_tabs_keep_each_others_work(self) -> None:
        self.open("starter")
        first = self.page.current_window_handle
        self.page.switch_to.new_window("tab")
        second = self.page.current_window_handle
        self.page.get(f"http://127.0.0.1:{self.port}/")
        self.await_status("finished")

        self.page.switch_to.window(first)
        self.write("// Solved.\n" + self.source())
        self.page.switch_to.window(second)
        self.find(".CodeMirror").click()
        self.press(" ")
        both = self.source()
        self.page.close()
        self.page.switch_to.window(first)
        self.reload()
        self.assertIn("Solved.", both)
        self.assertEqual(self.source(), both)

    def serve_project(self, name: str) -> None:
        """On the port of the last one, so that the browser has one store for both."""
        self.stop(self.server)
        self.folder = self.folder.parent / name
        self.serve("starter.toml", port=self.port)
        self.reload()

    def test_projects_with_one_name_have_their_own_edits(self) -> None:
        for name in "ab":
            self.weft("init", f"../{name}")
        self.open()
        self.serve_project("a")
        self.pick("starter")
        self.write("// Of a.\n" + self.source())
        self.serve_project("b")
        self.assertNotIn("Of a.", self.source())
        self.reset()
        self.serve_project("a")
        self.assertIn("Of a.", self.source())

    def test_the_picker_names_what_is_shown_after_back(self) -> None:
        self.open("starter")
        self.write("// Mine.\n" + self.source())
        self.pick("lessons/02-wavelet/wavelet")
        self.page.get("about:blank")
        self.page.back()
        self.await_status("finished")
        self.assertEqual(Select(self.find("#example")).first_selected_option.text,
                         "lessons/02-wavelet/wavelet")
        self.assertEqual(self.tabs()[0], "wavelet.toml")
        self.reset()
        self.pick("starter/starter")
        self.assertIn("Mine.", self.source())

    def test_a_change_on_disk_is_seen(self) -> None:
        self.open("pair.paint")
        kernel = self.folder / "producer.w"
        (self.folder / "new.w").write_text("xp fresh;")
        kernel.write_text("import new;\n" + kernel.read_text())
        self.reload()
        self.assertEqual(self.source(), kernel.read_text())
        self.assertIn("new.w", self.tabs())

        for choice, mine in [("Keep mine", True), ("Take the new one", False)]:
            self.write("// Mine.\n" + self.source())
            kernel.write_text(f"// {choice}\n" + kernel.read_text())
            self.reload()
            self.click(choice, "notices")
            self.reload()
            self.assertEqual(self.find("#notices").text, "")
            self.assertEqual(("Mine." in self.source(), choice in self.source()), (mine, not mine))

    def test_an_experiment_that_is_broken_on_disk_can_be_mended(self) -> None:
        experiment = self.folder / "pair.toml"
        (self.folder / "total.csv").write_text("800")
        experiment.write_text('format = 1\nlayout = "pair.paint"\nexpect.right.total = "total.csv"')
        self.open("pair.toml")
        experiment.write_text(experiment.read_text().replace("layout", "layuot"))
        self.reload("invalid")
        self.edit("layuot", "layout")
        self.run_it()

    def test_not_saved_stays_until_it_is(self) -> None:
        self.open("starter")
        self.page.execute_script(FILL_THE_STORE)
        self.write("// Mine.\n" + self.source())
        self.run_it()
        self.pick("poisson/w2h2")
        self.assertRegex(self.find("#notices").text, "Not saved.*starter")
        self.pick("starter/starter")
        self.page.execute_script("localStorage.clear()")
        self.edit("Mine.", "Still mine.")
        self.assertEqual(self.find("#notices").text, "")
        self.reload()
        self.assertIn("Still mine.", self.source())

    def test_the_edits_of_release_0_1_open(self) -> None:
        self.open("pair.paint")
        for path, name, parameters in [("pair.toml", "producer.w", "WANTED=40"),
                                       ("weft:examples/starter/starter.toml", "starter.w", "")]:
            self.pick(path.removeprefix("weft:examples/").removesuffix(".toml"))
            text = "// Old.\n" + self.source()
            stored = json.dumps({"parameters": parameters, "edits": [[name, text]]})
            self.page.execute_script("localStorage.setItem(...arguments)",
                                     f"weft edits {path}", stored)
            self.reload()
            self.assertEqual(self.source(), text)
            self.assertEqual(self.find("#parameters").get_property("value"), parameters)
            self.assertEqual(self.find("#notices").text, "")
            self.reset()
            self.reload()
            self.assertNotIn("Old.", self.source())

    def test_the_edits_of_release_0_2_open(self) -> None:
        frozen = Path(__file__).resolve().parents[1] / "frozen/0.2/edits.json"
        [(key, stored)] = json.loads(frozen.read_text()).items()
        self.open("starter")
        self.page.execute_script("localStorage.setItem(...arguments)", key, json.dumps(stored))
        self.page.refresh()
        self.until(lambda: self.find("#status").text != "running")
        for name, text, _ in stored["edits"]:
            self.click(name, "tabs")
            self.assertEqual(self.source(), text)


if __name__ == "__main__":
    unittest.main()
