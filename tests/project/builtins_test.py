"""Every builtin of CSL is used by a tiny program, or by a library that those import."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def names_in(folder, suffix, pattern):
    return {name for path in (ROOT / folder).rglob(f"*{suffix}")
            for name in re.findall(pattern, path.read_text())}


class Builtins(unittest.TestCase):
    def test_each_is_used(self):
        offered = names_in("sim/languages/csl/builtins", ".cpp", r'\{"(@\w+)", (?:\d|Op::)')
        own = {name for name in offered if name.startswith("@__")}
        self.assertGreater(len(offered), 100)
        self.assertEqual(offered - own - names_in("tests/languages/csl", ".csl", r"@\w+"), set())
        self.assertEqual(own - names_in("kernels/csl", ".csl", r"@\w+"), set())


if __name__ == "__main__":
    unittest.main()
