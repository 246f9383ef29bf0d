"""`./dev lint`: format, lint and type checks, of the given files and folders or of everything."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import tidy

ROOT = Path(__file__).resolve().parents[2]
SOURCE_FOLDERS = ["sim", "tests", "examples", "docs"]
DEBIAN_NODE_MODULES = "/usr/share/nodejs"


def files_under(paths: list[Path]) -> list[Path]:
    """The files at or under these paths, from the root of the checkout."""
    found = [file for path in paths for file in [path, *path.rglob("*")] if file.is_file()]
    return sorted({Path(os.path.relpath(file.resolve(), ROOT)) for file in found})


def whole_checkout() -> list[Path]:
    return [ROOT / name for name in [*SOURCE_FOLDERS, "dev", ".ci"]] + list(ROOT.glob("*.py"))


def is_shell_script(file: Path) -> bool:
    with open(ROOT / file, "rb") as stream:
        first_line = stream.readline(100).rstrip()
    return file.suffix == ".sh" or (first_line.startswith(b"#!") and first_line.endswith(b"sh"))


def needs_types(file: Path) -> bool:
    return file.parts[0] != "tests" or file.parts[1] == "lint"


def passes(command: list[str], files: list[Path]) -> bool:
    if not files:
        return True
    print(f"{command[0]}: {len(files)} files", flush=True)
    return subprocess.run([*command, *files], cwd=ROOT).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("paths", type=Path, nargs="*", metavar="FILE")
    arguments = parser.parse_args()
    for path in arguments.paths:
        if not path.exists():
            parser.error(f"there is no {path}")

    files = files_under(arguments.paths or whole_checkout())
    cpp = [file for file in files if file.suffix in (".cpp", ".hpp")]
    python = [file for file in files if file.suffix in (".py", ".pyi")]
    scripts = [file for file in files if file.suffix in (".js", ".ts")]
    os.environ["NODE_PATH"] = DEBIAN_NODE_MODULES  # Another maker's Node does not look there.
    mypy = ["mypy", "--strict", "--ignore-missing-imports", "--no-error-summary"]
    results = [
        passes(["clang-format", "--dry-run", "--Werror"], cpp),
        passes(["shellcheck"], list(filter(is_shell_script, files))),
        passes(["flake8"], python),
        passes(mypy, list(filter(needs_types, python))),
        passes(["eslint", "--format=unix"], [file for file in scripts if file.suffix == ".js"]),
        # The scripts of the pages share one scope, so they are checked as a whole.
        passes(["tsc", "--project"], [Path("sim/viewer")] if scripts else []),
        tidy.passes(ROOT, [ROOT / file for file in cpp], arguments.jobs),
    ]
    print("lint passed" if all(results) else "lint FAILED")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
