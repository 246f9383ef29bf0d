"""Editing and running on the page of `weft serve`."""

import unittest

from selenium.webdriver import ActionChains, Keys

from playground import InPlayground


class Playground(InPlayground):
    def test_an_error_is_shown_under_its_line_and_a_hang_at_its_pe(self) -> None:
        self.open("pair.paint")
        self.edit("next += 1", "nxet += 1")
        self.find("#parameters").send_keys("WANTED=41", Keys.ENTER)
        self.await_status("invalid")
        self.reload("invalid")
        self.assertRegex(self.find("#editor div:has(> .line-error)").text, r"(?s)^9\s+nxet.*`next`")

        self.edit("nxet += 1", "next += 2")
        self.run_it("deadlock")
        self.assertRegex(self.find("#findings").text, r"(?s)\(0, 0\) ended.*\(2, 0\) waits")
        self.click("(2, 0)", "findings")
        self.assertIn("in[]", self.find("#source .current").text)
        self.assertIn("1580", self.find("#memory").text)

    def test_sources_in_other_folders_are_found_and_downloaded(self) -> None:
        for name, folder in [("producer.w", "kernels"), ("consumer.w", "shared")]:
            (self.folder / folder).mkdir()
            (self.folder / name).rename(self.folder / folder / name)
        layout = self.folder / "pair.paint"
        layout.write_text(layout.read_text().replace("'producer", '"kernels/producer.w"'))
        (self.folder / "runs").mkdir()
        (self.folder / "runs/up.toml").write_text(
            'format = 1\nlayout = "../pair.paint"\ninclude = ["../shared"]\n')
        self.open("runs/up.toml")
        self.weft("run", self.download("up"))

    def test_a_bundled_source_passes_over_a_namesake_of_the_users(self) -> None:
        (self.folder / "halo.w").write_text("xp something_else;")
        (self.folder / "small.toml").write_text(
            'format = 1\nlayout = "jacobi.paint"\nparameters = { W = 2, H = 2, B = 2 }\n'
            "inputs.grid.params.maxit = 2")
        cycles = self.report("run", "small.toml")["cycles"]
        self.open("small.toml")
        self.assertRegex(self.find("#details").text, f"^{cycles:,} cycles")
        self.assertEqual(self.report("run", self.download("small"))["cycles"], cycles)
        self.pick("poisson/w2h2")
        self.assertIn("halo.w", self.tabs())

    def test_a_comment_does_not_hide_an_import(self) -> None:
        (self.folder / "one.paint").write_text("code(tile() 'one)")
        (self.folder / "one.w").write_text(
            "// We import it.\nimport part;\nmain { assert(x == 1); }")
        (self.folder / "part.w").write_text("xp x = 1;")
        self.open("one.paint")
        self.click("part.w", "tabs")
        self.edit("1", "2")
        self.run_it("fault")

    def test_files_are_added_renamed_and_deleted(self) -> None:
        self.open("starter")
        tabs = self.tabs()
        self.write("import helper;\n" + self.source())
        self.run_it("invalid")
        self.name_file("#add", "../helper.w")
        self.assertIn("experiment's folder", self.find("#naming-fault").text)
        self.find("#naming-cancel").click()
        self.name_file("#add", "helpr.w")
        self.press("xp mine;")
        self.name_file("#rename", "starter.w")
        self.assertIn("already", self.find("#naming-fault").text)
        self.find("#naming-cancel").click()
        self.name_file("#rename", "helper.w")
        self.reload()
        self.assertEqual(set(self.tabs()), {*tabs, "helper.w"})
        self.assertIn("mine", self.find("#memory").text)

        self.click("starter.paint", "tabs")
        self.find("#delete").click()
        self.page.switch_to.alert.accept()
        self.assertFalse(self.find("#delete").is_enabled())
        self.run_it("invalid")
        self.assertIn("cannot find `starter.paint`", self.find("#findings").text)
        self.name_file("#add", "starter.paint")
        self.run_it()
        self.reset()
        self.assertEqual(self.tabs(), tabs)

    def assert_result_is_old(self, status: str) -> None:
        self.await_status(status)
        self.assertIn("This result is old", self.find("#results").text)
        self.assertNotIn("as expected", self.find("#results").text)

    def test_an_old_result_is_marked(self) -> None:
        self.open("starter")
        self.assertIn("as expected", self.find("#results").text)
        text = self.source()
        self.write(text + " ")
        self.assert_result_is_old("edited")
        self.write(text)
        self.await_status("finished")
        self.page.execute_script("byId('run').click(); byId('cancel').click();")
        self.assert_result_is_old("cancelled")
        self.run_it()
        self.assertNotIn("This result is old", self.find("#results").text)

        self.stop(self.server)
        self.find("#run").click()
        self.assert_result_is_old("failed")
        self.assertIn("weft serve", self.find("#details").text)
        self.assertEqual((self.download("starter").parent / "starter.w").read_text(), text)
        self.until(lambda: "no data or parameters" in self.find("#notices").text)
        self.assertTrue(all("net::ERR" in each["message"] for each in self.page.get_log("browser")))

    def test_tab_indents_and_escape_lets_it_leave(self) -> None:
        self.open("starter")
        self.write("")
        self.find(".CodeMirror").click()
        self.press(Keys.TAB, "a", Keys.ESCAPE, "b", Keys.TAB)
        self.assertEqual(self.source(), "  ab  ")
        self.press(Keys.ESCAPE, Keys.TAB)
        self.assertEqual(self.page.switch_to.active_element, self.find("#add"))

    def test_lines_wrap_and_panes_resize(self) -> None:
        self.open("starter")
        self.write("// " + "word " * 100 + "\n" + self.source())
        scroller = self.find(".CodeMirror-scroll")
        self.assertLessEqual(*map(scroller.get_property, ["scrollWidth", "clientWidth"]))
        width = self.find("#workbench").size["width"]
        bar = self.find("#workbench + .divider")
        ActionChains(self.page).drag_and_drop_by_offset(bar, 100, 0).perform()
        self.assertAlmostEqual(self.find("#workbench").size["width"], width + 100, delta=5)
        bar.send_keys(Keys.ARROW_LEFT)
        narrower = self.find("#workbench").size["width"]
        self.assertLess(narrower, width + 90)
        self.reload()
        self.assertEqual(self.find("#workbench").size["width"], narrower)

    def test_the_page_opens_with_many_cookies_and_a_query(self) -> None:
        self.open()
        self.addCleanup(self.page.delete_all_cookies)
        for name in "abc":
            self.page.add_cookie({"name": name, "value": "x" * 3100})
        self.page.get(f"http://127.0.0.1:{self.port}/?x")
        self.await_status("finished")

    def test_the_solver_takes_any_size(self) -> None:
        self.open("any_size")
        self.find("#parameters").send_keys("W=5 H=1 B=3", Keys.ENTER)
        self.await_status("finished")
        self.assertIn("7 × 3 PEs", self.find("#details").text)


if __name__ == "__main__":
    unittest.main()
