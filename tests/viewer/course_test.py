"""The course, as the playground shows it."""

import unittest
from pathlib import Path

from playground import InPlayground

LESSONS = Path(__file__).resolve().parents[2] / "examples/lessons"


class Course(InPlayground):
    def settle(self) -> None:
        self.until(lambda: self.find("#status").text != "running")

    def test_a_student_does_every_exercise(self) -> None:
        self.open()
        self.assertIn("Welcome", self.find("#lesson h1").text)
        exercises = sorted(LESSONS.rglob("exercise.toml"))
        for done, exercise in enumerate(exercises):
            [solution] = exercise.parent.glob("solution.*")
            self.find("#to-course").click()
            self.find(".course li:nth-child(%d) button" % (done + 1)).click()
            self.settle()
            self.assertEqual(self.find("#progress").text, f"{done} of {len(exercises)} done")
            self.assertEqual(self.source(), solution.with_stem("exercise").read_text())
            self.assertRegex(self.find("#lesson h1").text, rf"^({done + 1}\.|Broken)")
            self.write(solution.read_text())
            self.run_it()
            self.assertEqual(self.find("#verdict").text, "Exercise done.")
        self.reload()
        self.find("#to-course").click()
        self.assertEqual(self.find(".course").text.count("✓"), 15)

    def test_the_address_of_the_welcome_leads_back_to_it(self) -> None:
        self.open()
        self.assertIn("#example=", self.page.current_url)
        self.reload()
        self.assertIn("Welcome", self.find("#lesson h1").text)

    def test_the_cycle_and_the_last_share_a_line(self) -> None:
        self.open()
        cycle, last = self.find("#cycle").rect, self.find("#last").rect
        self.assertGreater(last["x"], cycle["x"])
        self.assertLess(last["y"], cycle["y"] + cycle["height"])

    def test_a_run_with_another_test_does_not_count(self) -> None:
        self.open("lessons/01-vectors/exercise", status="cycle-limit")
        self.click("exercise.toml", "tabs")
        self.edit("max_cycles", "# max_cycles")
        self.run_it()
        self.assertRegex(self.find("#verdict").text, "does not count.*exercise.toml")
        self.assertEqual(self.find("#progress").text, "0 of 15 done")

        self.click("exercise.w", "tabs")
        self.write((LESSONS / "01-vectors/solution.w").read_text())
        self.click("exercise.toml", "tabs")
        self.find("#restore").click()
        self.page.switch_to.alert.accept()
        self.run_it()
        self.assertEqual(self.find("#verdict").text, "Exercise done.")

    def test_importing_the_solution_does_not_count(self) -> None:
        self.open("lessons/01-vectors/exercise", status="cycle-limit")
        self.write("import solution;")
        self.run_it()
        self.assertRegex(self.find("#verdict").text, "does not count.*solution")
        self.write((LESSONS / "01-vectors/solution.w").read_text())
        self.run_it()
        self.assertEqual(self.find("#verdict").text, "Exercise done.")

    def test_a_lesson_runs_its_commands_and_leads_on(self) -> None:
        self.open()
        self.page.get(f"http://127.0.0.1:{self.port}/#example=lessons/06-chain/chain")
        self.until(lambda: "chain.toml" in self.tabs())
        self.page.execute_script("byId('lesson-text').scrollTop = 200")
        self.find(".try[aria-label='Run chain.toml N=500']").click()
        self.await_status("finished")
        self.assertEqual(self.find("#parameters").get_property("value"), "N=500")
        self.assertGreaterEqual(self.find("#lesson-text").get_property("scrollTop"), 200)
        self.find("#lesson p:last-child a").click()
        self.assertIn("07-halo/exercise", self.page.current_url)
        self.find("#to-course").click()
        self.click("The kernel language", "lesson")
        self.assertGreater(len(self.page.find_elements("css selector", "#lesson table")), 2)
        self.find("#to-lesson").click()
        self.assertIn("Halo", self.find("#lesson h1").text)

    def test_a_users_readme_stays_text(self) -> None:
        markup = ["<img src=x id=injected>", "<script id=injected>alert(1)</script>"]
        (self.folder / "README.md").write_text(
            f"# Mine {markup[0]}\n\n{markup[1]}\n\n"
            "[a](javascript:alert(1)) [b](100%.md) [c](%ff)\n\n"
            "</details>\n\n<details><summary>A hint</summary>\n\nHidden.\n\n</details>\n\nShown.")
        self.open("pair.paint")
        self.assertEqual(self.page.find_elements("css selector", "#injected, #lesson a"), [])
        text = self.find("#lesson").text
        for words in [*markup, "A hint", "Shown."]:
            self.assertIn(words, text)
        self.assertNotIn("Hidden.", text)


if __name__ == "__main__":
    unittest.main()
