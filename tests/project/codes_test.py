"""Every diagnostic code is provoked by a test: by a tiny program, where a program can do it."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# The folders whose diagnostics are about programs.
ABOUT_PROGRAMS = {"languages", "fabric", "analysis"}

# What no tiny program can provoke on its own.
NEEDS_MORE = {
    "include-depth": "a long chain of files",
    "interrupted": "a signal",
    "launch-unfinished": "a host that stops",
    "task-unfinished": "a host that stops",
    "trace-filter": "the options of a trace",
    "wavelets-unsent": "a host stream",
}


def declared_codes():
    """Each code, with the folder of sim/ that gives it."""
    return {(code, path.relative_to(ROOT / "sim").parts[0])
            for path in (ROOT / "sim").rglob("*.[ch]pp")
            for code in re.findall(r'Code\{"([^"]+)"\}', path.read_text())
            if path.name != "diagnostic.hpp"}


def text_of(folder, *suffixes):
    return "\n".join(path.read_text(errors="replace") for path in folder.rglob("*")
                     if path.suffix in suffixes and path != Path(__file__).resolve())


class Codes(unittest.TestCase):
    def test_each_code_about_programs_has_a_program_that_expects_it(self):
        programs = text_of(ROOT / "tests/programs", ".w", ".paint")
        programs += text_of(ROOT / "tests", ".csl")
        expected = set(re.findall(r"expect-(?:error|warning|note): ([\w-]+)", programs))
        wanted = {code for code, folder in declared_codes() if folder in ABOUT_PROGRAMS}
        self.assertGreater(len(wanted), 50)
        self.assertEqual(wanted - expected, set(NEEDS_MORE))

    def test_each_code_is_named_by_some_test(self):
        tests = text_of(ROOT / "tests", ".w", ".paint", ".csl", ".cpp", ".py")
        named = set(re.findall(r'(?:["\[]|expect-\w+: )([\w-]+)(?=["\]\s*])', tests))
        self.assertEqual({code for code, _ in declared_codes()} - named, set())


if __name__ == "__main__":
    unittest.main()
