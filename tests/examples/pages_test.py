"""The pages show what really happens, and the checker notices when one does not."""

import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import pages


class Pages(unittest.TestCase):
    def test_every_page_shows_the_real_output(self):
        for page in pages.all_pages():
            with self.subTest(page=str(page)):
                problems, _ = pages.review(page)
                if problems:
                    self.fail("\n\n".join([*problems, "See tests/examples/pages.py --help."]))


def review_text(text):
    """How many problems a page has, and its text when rewritten."""
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.md")
        page.write_text(text)
        problems, text = pages.review(page)
    return len(problems), text


def review(body, info="console"):
    """The same for a page of one block, and its body."""
    count, text = review_text(f"```{info}\n{body}```\n")
    return count, text.removeprefix(f"```{info}\n").removesuffix("```\n")


class Checker(unittest.TestCase):
    def assert_passes(self, body, info="console"):
        self.assertEqual(review(body, info), (0, body))

    def test_gaps_stand_for_any_lines_or_the_rest_of_one(self):
        self.assert_passes("$ seq 5\n1\n...\n4\n...\n5\n")
        self.assert_passes("$ echo one two three\none two ...\n")

    def test_lines_may_not_be_left_out_silently_or_be_out_of_order(self):
        self.assertEqual(review("$ seq 3\n1\n2\n"), (1, "$ seq 3\n1\n2\n3\n"))
        self.assertEqual(review("$ seq 3\n...\n3\n2\n...\n")[0], 1)

    def test_times_are_ignored_but_other_figures_are_not(self):
        self.assert_passes("$ echo 7 cycles in 1.5 ms\n7 cycles in 900 µs\n")
        self.assertEqual(review("$ echo 7 sweeps\n8 sweeps\n"), (1, "$ echo 7 sweeps\n7 sweeps\n"))

    def test_rewriting_keeps_the_gaps(self):
        command = "$ printf 'a\\nb 1,024 c d\\ne\\n'\n"
        self.assertEqual(review(command + "...\nb 9 c ...\n...\n"),
                         (1, command + "...\nb 1,024 c ...\n...\n"))

    def test_a_failure_cannot_hide_in_a_gap(self):
        self.assertEqual(review("$ weft run no-such-example\n...\n")[0], 1)
        self.assert_passes("$ weft run no-such-example\n...\n$ echo $?\n2\n")

    def test_commands_share_a_scratch_folder(self):
        self.assert_passes("$ echo kept \\\n  > scratch.txt\n$ cat scratch.txt\nkept\n")
        self.assertFalse((pages.ROOT / "scratch.txt").exists())

    def test_every_line_of_a_script_must_succeed(self):
        self.assert_passes("true\nweft --version\n", "sh")
        self.assertEqual(review("false | cat\ntrue\n", "sh")[0], 1)

    def test_a_command_in_the_text_is_run_unless_it_is_a_pattern(self):
        self.assertEqual(review_text("`weft run` and `weft run FILE.toml`, `weft run\nw2h2`")[0], 0)
        self.assertEqual(review_text("Try `weft run w2h2 W=0`.")[0], 1)

    def test_a_block_may_be_a_file_for_later_commands(self):
        page = "```text file=a.txt\nhello\n```\n```console\n$ cat a.txt\nhello\n```\n"
        self.assertEqual(review_text(page), (0, page))

    def test_slow_blocks_wait_for_a_full_run(self):
        with mock.patch.dict(os.environ, WEFT_FULL=""):
            self.assert_passes("$ false\n", "console slow")
        with mock.patch.dict(os.environ, WEFT_FULL="1"):
            self.assertEqual(review("$ false\n", "console slow")[0], 1)
        self.assertEqual(review("$ true\n", "console sloe")[0], 1)

    def test_an_excerpt_must_be_in_its_file(self):
        self.assert_passes("  xp param CELLS;\n", "c from=examples/wave/wall.w")
        self.assertEqual(review("xp param CELL;\n", "c from=examples/wave/wall.w")[0], 1)


if __name__ == "__main__":
    unittest.main()
