"""cslc: has Weft compile a layout, and writes the folder that SdkRuntime opens."""

from __future__ import annotations

import argparse
import json
import os
import sys
from pathlib import Path
from typing import Any

from .link import Link, Refused, SdkError

BUILD = "weft.json"
KERNELS = "out_[0-9]*_[0-9]*.elf"

# These steer the vendor's compiler and linker, and mean nothing to Weft's.
IDLE_OPTIONS = ["--max-inlined-iterations", "--max-parallelism", "--comptime-func-depth-limit",
                "--link-section-address-bytes", "--link-section-start-address-bytes",
                "--width-west-buf", "--width-east-buf"]
IDLE_FLAGS = ["--memcpy", "--single-threaded", "--dump-dsr-alloc-graph", "--out-routes", "-g"]


def pairs(text: str) -> list[tuple[str, str]]:
    found = []
    for item in filter(str.strip, text.split(",")):
        name, _, value = (part.strip() for part in item.partition(":"))
        if not name or not value:
            raise argparse.ArgumentTypeError(f"`{item}` is not of the form NAME:VALUE")
        found.append((name, value))
    return found


def whole_number(text: str) -> int:
    if not (text.strip().isdecimal() and int(text) < 2**31):
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number")
    return int(text)


def two_numbers(text: str) -> list[int]:
    if text.count(",") != 1:
        raise argparse.ArgumentTypeError(f"`{text}` is not two numbers with a comma between")
    return [whole_number(part) for part in text.split(",")]


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="cslc", usage="cslc [OPTIONS] LAYOUT",
                                     description="Weft's compiler for CSL.")
    add = parser.add_argument
    add("layout", metavar="LAYOUT", help="the file with the layout block")
    add("-o", "--output", default="out", metavar="FOLDER", help="where to write (out)")
    add("--output-json", metavar="FILE", help="where to write a copy of out.json")
    add("--arch", choices=["wse2", "wse3"], type=str.lower, default="wse2")
    for option in ["--params", "--colors"]:
        add(option, type=pairs, action="extend", default=[], metavar="NAME:VALUE,...")
    add("--fabric-dims", type=two_numbers, metavar="WIDTH,HEIGHT")
    add("--fabric-offsets", type=two_numbers, default=[0, 0], metavar="X,Y")
    add("--channels", type=whole_number, default=1, metavar="N", help="that share a host's copy")
    add("--import-path", action="append", default=[], metavar="FOLDER", help="for <...> imports")
    add("--fp16-format", choices=["f16", "cb16", "bf16"], default="f16", help="only f16 works")
    add("--warnings-as-errors", action="store_true")
    add("--disable-warnings", action="store_true")
    add("--verbose", action="store_true", help="show notes too")
    add("--version", action="version", version=f"cslc of Weft {os.environ.get('WEFT_SDK_VERSION')}")
    idle = parser.add_argument_group("accepted, with no effect")
    for option in IDLE_OPTIONS:
        idle.add_argument(option, action="append", metavar="VALUE")
    for option in IDLE_FLAGS:
        idle.add_argument(option, action="store_true")
    return parser


def parse(words: list[str]) -> argparse.Namespace:
    parser = make_parser()
    # A long option may have one dash.
    names = [word for word in parser.format_help().split() if word.startswith("--")]
    options = parser.parse_args(["-" + word if "-" + word.partition("=")[0] in names else word
                                 for word in words])
    if options.fp16_format != "f16":
        parser.error(f"--fp16-format={options.fp16_format} is not supported")
    if options.channels < 1:
        parser.error("--channels must be at least 1")
    if not options.output:
        parser.error("-o needs the name of a folder")
    return options


def flags_of(options: argparse.Namespace) -> dict[str, Any]:
    folders = options.import_path + os.environ.get("CSL_IMPORT_PATH", "").split(":")
    return {"layout": os.path.abspath(options.layout), "arch": options.arch,
            "params": dict(options.params), "colors": dict(options.colors),
            "import_paths": [os.path.abspath(folder) for folder in folders if folder],
            "fabric_dims": options.fabric_dims, "fabric_offsets": options.fabric_offsets,
            "channels": options.channels}


def compile_into(folder: Path, options: argparse.Namespace) -> int:
    # So that a script which goes on after an error does not run the program before.
    if (folder / BUILD).exists():
        for old in [*(folder / "bin").glob(KERNELS), folder / BUILD]:
            old.unlink()
    flags = flags_of(options)
    reply, build = Link().ask("compile", flags=flags)
    for line in reply["prints"]:
        print(line)
    shown = {"warning": not options.disable_warnings, "note": options.verbose}
    for said in reply["diagnostics"]:
        if shown[said["severity"]]:
            sys.stderr.write(said["text"])
    if options.warnings_as_errors and any(said["severity"] == "warning"
                                          for said in reply["diagnostics"]):
        print("cslc: error: there are warnings, and --warnings-as-errors", file=sys.stderr)
        return 2

    (folder / "bin").mkdir(parents=True, exist_ok=True)
    for name, text in reply["kernels"]:
        (folder / "bin" / name).write_text(text, encoding="utf-8")
    settings = json.dumps({"params": flags["params"], "colors": flags["colors"]}, indent=2) + "\n"
    (folder / "out.json").write_text(settings)
    if options.output_json:
        Path(options.output_json).write_text(settings)
    (folder / BUILD).write_bytes(build)
    return 0


def main(words: list[str]) -> int:
    options = parse(words)
    try:
        return compile_into(Path(options.output), options)
    except Refused as problem:
        sys.stderr.write(problem.text)
    except (OSError, SdkError) as problem:
        print(f"cslc: error: {problem}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
