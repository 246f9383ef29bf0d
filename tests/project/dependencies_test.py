"""Each folder of sim/ includes only what the table in docs/contributing.md allows it."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ROW = re.compile(r"^\| `([\w/]+)` \|[^|]*\|([\w/, ]*)\|$", re.MULTILINE)


def reach(folder, uses):
    return {folder}.union(*(reach(used, uses) for used in uses[folder]))


class Dependencies(unittest.TestCase):
    def setUp(self):
        page = (ROOT / "docs/contributing.md").read_text()
        rows = ROW.findall(page.split("## The shape of the code")[1].split("\n## ")[0])
        self.uses = {folder: re.findall(r"[\w/]+", used) for folder, used in rows}

    def test_the_table_lists_every_folder_after_those_that_it_uses(self):
        folders = {str(path.parent.relative_to(ROOT / "sim"))
                   for path in ROOT.glob("sim/*/**/CMakeLists.txt")}
        self.assertEqual(set(self.uses), folders)
        for place, used in enumerate(self.uses.values()):
            self.assertLessEqual(set(used), set(list(self.uses)[:place]))

    def test_no_file_includes_what_its_folder_may_not_use(self):
        for folder in self.uses:
            for path in (ROOT / "sim" / folder).rglob("*.[ch]pp"):
                text = path.read_text().replace('#include "weft/', '#include "api/')
                folders = {other for other in self.uses
                           if re.search(rf'#include ["<](\.\./)*{other}/', text)}
                self.assertEqual(folders - reach(folder, self.uses), set(), path)


if __name__ == "__main__":
    unittest.main()
