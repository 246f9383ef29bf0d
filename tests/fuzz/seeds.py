"""What each fuzzer starts from: the project's own programs, and arrays in many forms."""

import io
import re
import tomllib
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ["tests/programs", "examples", "kernels", "layouts"]
SMALL = 4  # The value of a parameter that has no other.


def sources(suffix):
    return sorted(file for folder in PROGRAMS for file in (ROOT / folder).rglob(f"*{suffix}"))


def text_of(file):
    return file.read_text(errors="replace")


def bundle(layout, parameters, files):
    """One text for a whole program, as bundle.hpp reads it."""
    defaults = "".join(f"param {name} = {value!r}\n" for name, value in parameters.items())
    return (defaults + layout + "".join(f"\n@@ {file.name}\n{text_of(file)}" for file in files))


def with_its_files(layout):
    text = text_of(layout)
    parameters = dict.fromkeys(re.findall(r"\b(?:W|H|N|B)\b", text), SMALL)
    experiment = layout.with_suffix(".toml")
    if experiment.exists():
        parameters = tomllib.loads(text_of(experiment)).get("parameters", {})
    named = [file for file in sorted(layout.parent.rglob("*")) if file != layout
             and file.suffix in (".w", ".paint") and re.search(f"['\"/]{file.stem}\\b", text)]
    return bundle(text, parameters, named)


def round_a_ring(kernel):
    """The kernel on two PEs, with each socket joined to the same one on the other."""
    text = re.sub(r"\[\[.*?]]", "", text_of(kernel))
    sockets = re.findall(r"\w+", " ".join(re.findall(r"\bsocket ([\w, ]+);", text)))
    params = re.findall(r"\w+", " ".join(re.findall(r"\bparam ([\w, ]+);", text)))
    layout = "let a = tile(0 0) let b = tile(1 0)\n"
    for name in sockets:
        layout += (f"let {name} = color() let {name}_out = color() a : colorpair({name} {name}_out)"
                   f" a : paint({name}_out [CXR]) b : paint({name}_out [CXL])"
                   f" a : paint({name} [RXC]) b : paint({name} [LXC])\n")
    bindings = [f"{name}:{name}" for name in sockets] + [f"{name}:{SMALL}" for name in params]
    return bundle(f"{layout}code(union(a b) '{kernel.stem} [{' '.join(bindings)}])", {}, [kernel])


def npy_files():
    values = np.arange(6).reshape(2, 3)
    for version, types in enumerate(["? i1 <u2 >i4 <f2 >f4", "<i8 >u8 <f8", "<c8 >c16 g"], 1):
        for element in types.split():
            for array in (values, values.T, values[0, 1]):
                file = io.BytesIO()
                np.lib.format.write_array(file, np.asarray(array).astype(element), (version, 0))
                yield file.getvalue()


def tables():
    for text in ["1,2\n3,4\n", "x;y\r\n0,5;1.234,5\r\n", "# u0\nTitle\n\n1\t2e-3\t0x10\n4 nan -inf",
                 ',0,1\n0,"1,5","2,5"\n1,3,1D2\n', "| 1 | 2 |\n% end\n", "sep=;\n1;\u22122\n"]:
        yield from (text.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16"))


def layouts():
    return [with_its_files(layout).encode() for layout in sources(".paint")]


def csl_programs():
    """Each tiny program, completed as its test completes it, once for each machine."""
    for program in sorted((ROOT / "tests/languages/csl/programs").rglob("[!_]*.csl")):
        text = text_of(program)
        if "layout {" not in text:
            text += "\nlayout { @set_rectangle(1, 1); @set_tile_code(0, 0); }"
        if "fn main()" in text:
            text += """\ntask call_main() void { main(); }
            comptime { @bind_local_task(call_main, @get_local_task_id(20)); }
            comptime { @activate(call_main); }"""
        imported = [file for file in sorted(program.parent.glob("_*.csl")) if file.name in text]
        yield from ((bundle(text, {}, imported) + end).encode() for end in ("", "\n"))


SEEDS = {
    "csl": csl_programs,
    "kernel": lambda: [kernel.read_bytes() for kernel in sources(".w")],
    "layout": layouts,
    "npy": npy_files,
    "csv": tables,
    "run": lambda: layouts() + [round_a_ring(kernel).encode() for kernel in sources(".w")],
}
