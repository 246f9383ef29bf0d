"""Runs clang-tidy, quickly.

Nearly all of its time goes on library headers, so the files of a folder are read together, as one
translation unit. Where that does not compile, as when two files use one local name, they are split
into groups that do. A file that has passed is remembered, and skipped until it, a header of ours
that it includes, its flags or the checks change.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CLANG_TIDY = "clang-tidy-19"
# Version 19 comes without an omp.h; that of libomp-14-dev serves.
OPENMP_HEADERS = sorted(Path("/usr/lib/llvm-14/lib/clang").glob("*/include"))
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "weft" / "tidy"


@dataclass(frozen=True)
class Unit:
    """A .cpp file, as the build compiles it."""

    file: Path
    flags: tuple[str, ...]
    stamp: Path  # Exists once exactly this input has passed.


def flags_of(command: str) -> tuple[str, ...]:
    """The flags of a compiler command that bear on how its source reads."""
    words = shlex.split(re.sub(r' -include (".*?"|\S+)', "", command))  # The precompiled header.
    flags = words[1:words.index("-o")]
    kept = [flag for flag in flags if not flag.startswith(("-W", "-O"))]
    return (*kept, *(f"-idirafter{folder}" for folder in OPENMP_HEADERS))


def with_includes(root: Path, file: Path) -> set[Path]:
    """The file, and every file of ours that it includes, however indirectly."""
    found, waiting = {file}, [file]
    while waiting:
        current = waiting.pop()
        for name in re.findall(r'^#\s*include\s*["<](.+?)[">]', current.read_text(), re.MULTILINE):
            for folder in (current.parent, root / "sim", root / "tests"):
                header = (folder / name).resolve()
                if header not in found and header.is_file():
                    found.add(header)
                    waiting.append(header)
    return found


def sources_of(root: Path, file: Path) -> list[Path]:
    """The files of ours that compiling this one compiles: itself, or those of a united folder."""
    if "Unity" in file.parts:
        return [Path(name) for name in re.findall(r'#include "(.+)"', file.read_text())]
    return [file] if file.is_file() and not file.is_relative_to(root / "build") else []


def units_for(root: Path, files: list[Path]) -> list[Unit]:
    """The units among the files, and for a header those of its folder that include it."""
    units = []
    entries = json.loads((root / "build" / "compile_commands.json").read_text())
    for file, command in [(file, entry["command"]) for entry in entries
                          for file in sources_of(root, Path(entry["file"]))]:
        inputs = with_includes(root, file)
        if any(wanted in inputs and wanted.parent == file.parent for wanted in files):
            flags = flags_of(command)
            digest = hashlib.sha256(repr((CLANG_TIDY, file, flags)).replace(str(root), "").encode())
            for path in [root / ".clang-tidy", *sorted(inputs)]:
                digest.update(path.read_bytes())
            units.append(Unit(file, flags, PASSED / digest.hexdigest()))
    return list(dict.fromkeys(units))  # Two targets may build one file.


def complaints(root: Path, units: list[Unit]) -> str:
    """What clang-tidy says of these units, read as one. If it is nothing, they have passed."""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as combined:
        combined.writelines(f'#include "{unit.file}"\n' for unit in units)
        combined.flush()
        command = [CLANG_TIDY, "--quiet", f"--config-file={root / '.clang-tidy'}",
                   f"--header-filter=^{re.escape(str(root))}/(sim|tests|examples)/",
                   combined.name, "--", "-ferror-limit=0", *units[0].flags]
        result = subprocess.run(command, cwd=root / "build", capture_output=True, text=True)
    if result.returncode != 0:
        return result.stdout or result.stderr or f"{CLANG_TIDY} died on {units[0].file}\n"
    for unit in units:
        unit.stamp.touch()
    return ""


def group_passes(root: Path, units: list[Unit]) -> bool:
    said = complaints(root, units)
    compile_errors = re.findall(r"^(.+?):\d+:\d+: error: .*\[clang-diagnostic-error", said, re.M)
    if compile_errors and len(units) > 1:
        clashing = [unit for unit in units if str(unit.file) in compile_errors]
        if len(clashing) in (0, len(units)):
            clashing = units[len(units) // 2:]
        others = [unit for unit in units if unit not in clashing]
        return all([group_passes(root, others), group_passes(root, clashing)])
    print(said, end="", flush=True)
    return not said


def passes(root: Path, files: list[Path], jobs: int) -> bool:
    units = units_for(root, files)
    changed = [unit for unit in units if not unit.stamp.exists()]
    print(f"clang-tidy: {len(changed)} files; {len(units) - len(changed)} more have passed before",
          flush=True)
    PASSED.mkdir(parents=True, exist_ok=True)
    groups = defaultdict(list)
    for unit in changed:
        groups[unit.file.parent, unit.flags].append(unit)
    with ThreadPoolExecutor(jobs) as pool:
        return all(list(pool.map(lambda group: group_passes(root, group), groups.values())))
