"""Checks that Markdown pages show what really happens, or rewrites them so that they do.

  ```console            Each `$ ` line is run, and must print the lines under it.
  ```console slow       The same, but only when WEFT_FULL=1.
  ```console unchecked  Not run: a benchmark, a server, an installation.
  ```LANGUAGE from=FILE The lines must stand in that file, however they are indented.

A line `...` stands for any lines, and ` ...` at the end of a line for the rest of it. Times and
the widths of gaps are not compared. A command that fails must show its `error[...]` line, or be
followed by `$ echo $?`.

A page's commands run in order in one scratch copy of the checkout's programs: in the page's own
folder if it is an example's, and otherwise at the top. $WEFT names the program; by default it
is build/weft.
"""

import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WEFT = Path(os.environ.get("WEFT", ROOT / "build/weft")).resolve()
PROGRAM_FOLDERS = ["examples", "kernels", "layouts"]
PATIENCE = 3600  # Seconds, so that a server in a block that is not marked ends the check.

GAP = "..."
BLOCK = re.compile(r"^```(?P<info>.*)\n(?P<body>(?:.*\n)*?)```$", re.MULTILINE)
COMMAND = re.compile(r"^\$ (?P<command>(?:.*\\\n)*.*)\n(?P<shown>(?:(?!\$ ).*\n)*)", re.MULTILINE)
NUMBER = r"\d+(?:[,.]\d+)*(?:e[-+]?\d+)?"
TIME = re.compile(NUMBER + r" ?(?:ns|µs|us|ms|s)\b")


def without_times(line: str) -> str:
    return " ".join(TIME.sub("TIME", line).split())


def without_figures(line: str) -> str:
    return re.sub(NUMBER, "0", without_times(line))


def align(shown: list[str], real: list[str], blur: Callable[[str], str]) -> list[str] | None:
    """The shown lines, each replaced by the real line that it stands for; None if they do not fit.

    Two lines fit if `blur` makes them equal.
    """
    def fit(line: str, real_line: str) -> str | None:
        if line.endswith(" " + GAP):
            start = line.removesuffix(GAP)
            words = re.match(r"\s*(\S+\s+){%d}" % len(start.split()), real_line)
            return words[0] + GAP if words and blur(words[0]) == blur(start) else None
        return real_line if blur(line) == blur(real_line) else None

    # For each count of real lines that the shown lines so far can account for, one way to do so.
    ways: dict[int, list[str]] = {0: []}
    for line in shown:
        if not ways:
            return None
        if line.strip() == GAP:
            first = min(ways)
            ways = dict.fromkeys(range(first, len(real) + 1), ways[first] + [line])
        else:
            fits = {used: fit(line, real[used]) for used in ways if used < len(real)}
            ways = {used + 1: ways[used] + [it] for used, it in fits.items() if it is not None}
    return ways.get(len(real))


@dataclass
class Review:
    """What is wrong with one page, whose commands run in `folder`."""

    page: Path
    folder: Path
    problems: list[str]
    last_status: int = 0

    def block(self, block: re.Match[str]) -> str:
        """The block as it should be."""
        words, body = block["info"].split(), block["body"]
        if words == ["console"] or (words == ["console", "slow"] and os.environ.get("WEFT_FULL")):
            if not body.startswith("$ "):
                self.problems.append(f"{self.page}: a console block must open with `$ `:\n{body}")
            body = COMMAND.sub(self.command, body)
        elif words[:1] == ["console"] and words[1:] not in (["slow"], ["unchecked"]):
            self.problems.append(f"{self.page}: unknown kind of block `{block['info']}`")
        elif words and words[-1].startswith("from="):
            self.excerpt(words[-1].removeprefix("from="), body)
        return f"```{block['info']}\n{body}```"

    def excerpt(self, file: str, body: str) -> None:
        real = (self.folder / file).read_text().splitlines()
        if align([GAP, *body.splitlines(), GAP], real, str.strip) is None:
            self.problems.append(f"{self.page}: these lines are not in {file}:\n{body}")

    def command(self, entry: re.Match[str]) -> str:
        """The command with its output as it should be."""
        command, shown = entry["command"], entry["shown"].splitlines()
        real = self.run(command)
        if align(shown, real, without_times) is None:
            difference = difflib.unified_diff(shown, real, "shown", "real", lineterm="")
            self.problems.append("\n".join([f"{self.page}: $ {command}", *difference]))
            shown = align(shown, real, without_figures) or real
        failure_is_shown = (any("error[" in line for line in shown)
                            or entry.string.startswith("$ echo $?", entry.end()))
        if self.last_status != 0 and not failure_is_shown:
            self.problems.append(f"{self.page}: `{command}` exits with {self.last_status}")
        return "".join(f"{line}\n" for line in [f"$ {command}", *shown])

    def run(self, command: str) -> list[str]:
        script = f'weft() {{ "$WEFT" "$@"; }}; (exit {self.last_status}); {command}'
        done = subprocess.run(["bash", "-c", script], cwd=self.folder, encoding="utf-8",
                              env=os.environ | {"WEFT": str(WEFT)}, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=PATIENCE)
        self.last_status = done.returncode
        return [line.rstrip() for line in done.stdout.splitlines()]


def review(page: Path) -> tuple[list[str], str]:
    """What is wrong with the page, and its text with the real output."""
    home = page.resolve().parent
    with tempfile.TemporaryDirectory() as scratch:
        for name in PROGRAM_FOLDERS:
            shutil.copytree(ROOT / name, Path(scratch, name))
        is_example = home.is_relative_to(ROOT / "examples")
        found = Review(page, Path(scratch, home.relative_to(ROOT) if is_example else ""), [])
        return found.problems, BLOCK.sub(found.block, page.read_text())


def pages_under(paths: list[Path]) -> list[Path]:
    return [page for path in paths
            for page in (sorted(path.rglob("*.md")) if path.is_dir() else [path])]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rewrite", action="store_true", help="put the real output in the pages")
    parser.add_argument("paths", type=Path, nargs="+", metavar="PAGE|FOLDER")
    arguments = parser.parse_args()

    all_problems = []
    for page in pages_under(arguments.paths):
        problems, text = review(page)
        if arguments.rewrite and text != page.read_text():
            page.write_text(text)
            print(f"rewrote {page}")
            problems, _ = review(page)
        all_problems += problems
    for problem in all_problems:
        print(problem, end="\n\n")
    return 1 if all_problems else 0


if __name__ == "__main__":
    sys.exit(main())
