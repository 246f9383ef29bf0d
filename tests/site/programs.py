"""Programs as the page sends them: see playground.hpp."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXPERIMENT = 'format = 1\nlayout = "{}"\n'


def submission(path, experiment, parameters="", sources=()):
    fields = [path, experiment, parameters, *(field for source in sources for field in source)]
    return "".join(f"{field}\0" for field in fields)


def program(layout, kernel="", experiment=""):
    """The layout knows the kernel as `'k`."""
    return submission("a.toml", EXPERIMENT.format("a.paint") + experiment, "",
                      [("a.paint", layout), ("k.w", kernel)])


def on_one_pe(kernel, experiment=""):
    return program("tile() : code('k) : name('pe)", kernel, experiment)


def examples(parameters=""):
    return {name: submission(f"weft:{name}", path.read_text(), parameters)
            for path in sorted(ROOT.glob("examples/**/*.toml"))
            for name in [str(path.relative_to(ROOT))]}


def text_of(path):
    return path.read_text(errors="replace")


def remarked(key, text):
    return " ".join(re.findall(rf"{key}:(.*?)(?:\*\)|\*/|//|expect-|$)", text, re.M)).split()


def loopback_layout(kernel, parameters):
    declared = " ".join(re.findall(r"^[\w ]*\bsocket +([\w, ]+);", text_of(kernel), re.M))
    sockets = re.findall(r"\w+", declared)
    bindings = [f"{name}:c{i}" for i, name in enumerate(sockets)]
    bindings += ["{0}:{0}".format(pair.split("=")[0]) for pair in parameters]
    routes = [f"let c{i} = color()  pe : paint(c{i} [C>C])\n" for i in range(len(sockets))]
    return f'let pe = tile()\n{"".join(routes)}pe : code("{kernel.stem}" [{" ".join(bindings)}])'


def tiny_programs():
    """Those of tests/programs, set up much as its runner does. Many are meant to fail."""
    found = {}
    for path in sorted(ROOT.glob("tests/programs/**/*.*")):
        is_main = path.suffix == ".paint" or not path.with_suffix(".paint").exists()
        if path.suffix not in (".w", ".paint") or "parts" in path.parts or not is_main:
            continue
        beside = [path, *path.parent.glob(f"{path.stem}.w"), *path.parent.glob("parts/**/*.*")]
        sources = {str(file.relative_to(path.parent)): text_of(file) for file in beside}
        parameters = remarked("params", text_of(path))
        layout = path.name if path.suffix == ".paint" else "loopback.paint"
        sources.setdefault(layout, loopback_layout(path, parameters))
        experiment = EXPERIMENT.format(layout) + "max_cycles = 20000\n"
        found[str(path.relative_to(ROOT))] = submission(
            "a.toml", experiment, " ".join(parameters), sources.items())
    return found
