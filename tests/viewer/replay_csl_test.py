"""The replay of a CSL program, whose y grows southward and whose PEs run tasks."""

import unittest
from pathlib import Path

from selenium.webdriver import Keys

from replay_page import InReplay

HANGS = Path(__file__).resolve().parents[1] / "languages/csl/programs/hangs"


class Compass(InReplay):
    def test_row_0_is_on_top_and_the_inspector_has_tasks(self) -> None:
        self.replay("run", HANGS / "blocked_data_task.csl", code=3)
        self.find("#end").click()
        first, second = self.script(
            "return [0, 1].map((y) => player.grid.toScreen({ x: 0, y }, [0.5, 0.5]))")
        self.assertLess(first[1], second[1])
        self.click_grid(*first)
        self.assertEqual(self.words("#pe-name"), "PE (0, 0)")
        self.assertIn("on microthread 2", self.words("#threads"))
        self.find("#grid").send_keys(Keys.ARROW_DOWN)
        self.assertEqual(self.words("#pe-name"), "PE (0, 1)")
        self.assertIn("but is blocked", self.words("#tasks"))
        self.assertIn("from NORTH", self.words("#queues"))
        self.assertIn("[NORTH → RAMP]", self.words("#routes"))

    def test_other_programs_have_no_panel_of_tasks(self) -> None:
        self.replay("solve")
        self.assertFalse(self.find("#task-panel").is_displayed())


if __name__ == "__main__":
    unittest.main()
