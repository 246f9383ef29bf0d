"""What CSL costs: compiling against the number of PEs, and the solver beside the Tungsten one.

    csl_bench.py [ROUNDS]

Each figure is the median processor time of a whole command on one thread, or the peak memory of its
largest process.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
WEFT = os.environ.get("WEFT", str(ROOT / "build/weft"))
ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 3
BLOCK = 6


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.mebibytes:5.0f} MiB"


def cost_once(words: list[str]) -> Cost:
    with subprocess.Popen([WEFT, *words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True) as child:
        output = child.stdout.read() if child.stdout else ""
        _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode != 0:
        sys.exit(f"weft {' '.join(words)} failed:\n{output}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def costs(*commands: str) -> list[Cost]:
    """The commands take turns, so that a busy moment slows them alike."""
    rounds = [[cost_once(command.split()) for command in commands] for _ in range(ROUNDS)]
    return [Cost(statistics.median(cost.seconds for cost in tries),
                 max(cost.mebibytes for cost in tries), tries[-1].output) for tries in zip(*rounds)]


def compile_command(side: int) -> str:
    return (f"sdk cslc layout.csl --arch=wse3 --fabric-dims={side + 7},{side + 2} --memcpy "
            f"--fabric-offsets=4,1 --params=W:{side},H:{side},BX:{BLOCK},BY:{BLOCK}")


def time_compiling(title: str, sides: list[int]) -> None:
    print(title)
    for side in sides:
        shutil.rmtree("out", ignore_errors=True)
        cost, = costs(compile_command(side))
        kernels = len(list(Path("out/bin").iterdir()))
        print(f"  {side:3}x{side:<3} {cost} {1e6 * cost.seconds / side**2:6.1f} µs a PE, "
              f"{kernels} kernels", flush=True)


def skipped_share(cost: Cost) -> str:
    found = re.search(r"skipped ([\d,]+) of ([\d,]+) cycles", cost.output)
    skipped, cycles = (int(text.replace(",", "")) for text in found.groups()) if found else (0, 1)
    return f"{skipped / cycles:4.0%} skipped"


def time_solving() -> None:
    print(f"Solving with B = {BLOCK}, from compiling the layout to reading the field back")
    for side, sweeps in [(100, 1000), (100, 5), (512, 5)]:
        cost_once(compile_command(side).split())
        csl, tungsten = costs(
            f"sdk --threads 1 -v cs_python solve.py --tol2=-1 --maxit {sweeps} --no-check",
            f"solve --threads 1 -v --grid {side}x{side} --block {BLOCK} --tol2=-1 --maxit {sweeps}")
        print(f"  {side}x{side}, {sweeps} sweeps\n    CSL      {csl} {skipped_share(csl)}\n"
              f"    Tungsten {tungsten} {skipped_share(tungsten)}\n"
              f"    {csl.seconds / tungsten.seconds:.2f} times the time, and "
              f"{csl.mebibytes / tungsten.mebibytes:.2f} times the memory", flush=True)


def replace(file: str, replacements: dict[str, str]) -> None:
    text = Path(file).read_text()
    for old, new in replacements.items():
        assert old in text, old
        text = text.replace(old, new)
    Path(file).write_text(text)


def pass_coordinates() -> None:
    """Makes the solver like the many programs whose params differ on every PE."""
    replace("layout.csl", {".total = total,": ".total = total, .px = x, .py = y,"})
    replace("jacobi.csl", {"param W: u16;": "param W: u16; param px: u16; param py: u16;",
                           "place.get_x_coord()": "px", "place.get_y_coord()": "py"})


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(shutil.copytree(ROOT / "examples/csl/jacobi", Path(scratch, "jacobi")))
    time_compiling("Compiling the solver", [64, 128, 256, 512])
    time_solving()
    pass_coordinates()
    time_compiling("Compiling it with each PE's coordinates as params", [64])
