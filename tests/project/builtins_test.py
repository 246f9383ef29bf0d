"""Every builtin of CSL is used by a tiny program, or by a library that those import. So is
every public function of the libraries."""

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

    def test_each_public_function_is_called(self):
        libraries = ROOT / "kernels/csl"
        public = set()
        for path in libraries.rglob("*.csl"):
            library = Path(path.relative_to(libraries).parts[0]).stem
            interface = path.read_text().partition("// The rest is private.")[0]
            if library != "weft":
                public |= {(library, name) for name in re.findall(r"\bfn (\w+)", interface)}
        called = set()
        for path in (ROOT / "tests/languages/csl/programs/libraries").glob("*.csl"):
            text = path.read_text()
            called |= {(library, name) for library in re.findall(r'"<(\w+)', text)
                       for name in re.findall(r"\.(\w+)\(", text)}
        self.assertGreater(len(public), 200)
        self.assertEqual(public - called, set())


if __name__ == "__main__":
    unittest.main()
