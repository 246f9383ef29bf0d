"""Checks that Markdown pages show what really happens, or rewrites them so that they do.

  ```console            Each `$ ` line is run, and must print the lines under it.
  ```sh                 The lines are run, and must succeed.
  ```console|sh slow    The same, but only when WEFT_FULL=1.
  ```sh checkout        Needs a whole checkout: tests/install runs it.
  ```LANGUAGE from=FILE The lines must stand in that file, however they are indented.
  ```LANGUAGE file=NAME The lines are saved under that name, for later commands.
  `weft solve --grid 4` A command in the text must succeed too, unless it has a PLACEHOLDER.

A line `...` stands for any lines, and ` ...` at the end of a line for the rest of it. Times and
the widths of gaps are not compared. A command that fails must show its `error[...]` line, or be
followed by `$ echo $?`.

A page's commands run in order in one scratch copy of the checkout's programs: in the page's own
folder if it is an example's, and otherwise at the top. $WEFT names the program; by default it
is build/weft. The commands in bin/ stand in for those of their names.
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
PATH = f"{ROOT / 'tests/examples/bin'}:{os.environ['PATH']}"
PATIENCE = 3600  # Seconds, so that a command that never ends still ends the check.

GAP = "..."
BLOCK = re.compile(r"^```(?P<info>.*)\n(?P<body>(?:.*\n)*?)```$", re.MULTILINE)
CODE = re.compile(BLOCK.pattern + r"|`(?P<inline>weft (?:--[^`]+|[a-z]+ [^`]+))`", re.MULTILINE)
PLACEHOLDER = re.compile(r"[ \[][A-Z]+\b(?!=)")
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

    def code(self, found: re.Match[str]) -> str:
        """The block, or the command in the text, as it should be."""
        if not found["inline"]:
            return f"```{found['info']}\n{self.block(found['info'], found['body'])}```"
        if not PLACEHOLDER.search(found["inline"]):
            self.script(found["inline"].replace("\n", " "))
        return found[0]

    def block(self, info: str, body: str) -> str:
        match info.split():
            case ["console" | "sh" as kind, "slow"] if os.environ.get("WEFT_FULL"):
                return self.block(kind, body)
            case ["console" | "sh", "slow"] | ["sh", "checkout"]:
                pass
            case ["console"] if body.startswith("$ "):
                return COMMAND.sub(self.command, body)
            case ["sh"]:
                self.script(body)
            case ["console" | "sh" | "bash" | "shell", *_]:
                self.problems.append(f"{self.page}: cannot run this `{info}` block:\n{body}")
            case [_, source] if source.startswith("from="):
                self.excerpt(source.removeprefix("from="), body)
            case [_, name] if name.startswith("file="):
                (self.folder / name.removeprefix("file=")).write_text(body)
        return body

    def script(self, lines: str) -> None:
        printed = self.run(f"set -e -o pipefail; {lines}")
        if self.last_status != 0:
            self.problems.append("\n".join([f"{self.page}: this fails: {lines}", *printed]))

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
        script = f"(exit {self.last_status}); {command}"
        done = subprocess.run(["bash", "-c", script], cwd=self.folder, encoding="utf-8",
                              env=os.environ | {"WEFT": str(WEFT), "PATH": PATH}, timeout=PATIENCE,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT)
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
        return found.problems, CODE.sub(found.code, page.read_text())


def checkout_scripts(page: Path) -> list[str]:
    return [block["body"] for block in BLOCK.finditer(page.read_text())
            if block["info"] == "sh checkout"]


def pages_under(paths: list[Path]) -> list[Path]:
    return [page for path in paths
            for page in (sorted(path.rglob("*.md")) if path.is_dir() else [path])]


def all_pages() -> list[Path]:
    return pages_under([ROOT / "README.md", ROOT / "docs", ROOT / "examples"])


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
