"""The TextMate grammars know the words that the front ends know, and no others.

Neither lexer has keywords: the parsers test for words where they stand. So the words are read from
those tests, and from the tables of built-in functions.
"""

import json
import re
import unittest
from pathlib import Path

LANGUAGES = Path(__file__).resolve().parents[2] / "sim/languages"
TEXTMATE = LANGUAGES / "textmate"
TESTED = r'\b(?:at|is|accept|expect|at_operator)\("([a-z]\w+)"'
QUOTED = r'"(\w+)"'
TABULATED = r'^ +\{"(\w+)", '


def found(pattern, files):
    """Not in habits.cpp, which only refuses the keywords of C."""
    return {word for path in LANGUAGES.glob(files) if path.name != "habits.cpp"
            for word in re.findall(pattern, path.read_text(), re.MULTILINE)}


def colored(language):
    text = (TEXTMATE / f"{language}.tmLanguage.json").read_text()
    return {word for choice in re.findall(r"\\\\b\(\?:([\w|]+)\)\\\\b", text)
            for word in choice.split("|")}


class Grammars(unittest.TestCase):
    def check(self, language, builtins):
        words = found(TESTED, f"{language}/parse/*.cpp") | found(TABULATED, builtins)
        self.assertGreater(len(words), 30)
        self.assertEqual(words - colored(language), set())
        # The names of some types, and of a route's modes, are the Image's.
        known = found(QUOTED, f"{language}/**/*.[ch]pp") | found(QUOTED, "../image/*.[ch]pp")
        self.assertEqual(colored(language) - known, set())

    def test_tungsten(self):
        self.check("tungsten", "tungsten/check/values/expressions.cpp")

    def test_paint(self):
        self.check("paint", "paint/evaluate/builtins.cpp")

    def test_csl(self):
        lexer = (LANGUAGES / "csl/syntax/lexer.cpp").read_text()
        keywords = lexer.partition("keywords = ")[2].partition(";")[0]
        late = re.findall(r'word\.text == "(\w+)"', lexer)
        self.assertEqual(colored("csl"), {*re.findall(QUOTED, keywords), *late})

    def test_the_manifest_leads_to_each_grammar(self):
        parts = json.loads((TEXTMATE / "package.json").read_text())["contributes"]
        self.assertEqual([it["extensions"] for it in parts["languages"]],
                         [[".w"], [".paint"], [".csl"]])
        for language, entry in zip(parts["languages"], parts["grammars"], strict=True):
            configuration = json.loads((TEXTMATE / language["configuration"]).read_text())
            self.assertIn("comments", configuration)
            grammar = json.loads((TEXTMATE / entry["path"]).read_text())
            self.assertEqual((entry["language"], entry["scopeName"]),
                             (language["id"], grammar["scopeName"]))


if __name__ == "__main__":
    unittest.main()
