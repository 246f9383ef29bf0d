"""The last step of `./dev site`: puts the page, and the two files that it names, in a folder."""

import argparse
import hashlib
import json
import re
import subprocess
import sys
from pathlib import Path

PAGE = "index.html"
BACK_END = Path(__file__).parent / "page/back_end.js"
# Only a page that was made here has this line.
DEFINITION = "const siteBackEnd = new WorkerBackEnd"
VERSIONED_NAME = re.compile(r"weft-[0-9a-f]{16}\.(js|wasm)")


def site_files(built: Path) -> dict[str, bytes]:
    """The page comes last. The others are named for their contents, so no cache mixes versions."""
    script, code = (built / "worker.js").read_bytes(), (built / "worker.wasm").read_bytes()
    stem = f"weft-{hashlib.sha256(script + code).hexdigest()[:16]}"
    names = {"script": f"{stem}.js", "code": f"{stem}.wasm"}
    back_end = BACK_END.read_bytes() + f"{DEFINITION}({json.dumps(names)});\n".encode()
    page = subprocess.run(["node", built / "write_page.js"], input=back_end,
                          stdout=subprocess.PIPE, check=True).stdout
    return {names["script"]: script, names["code"]: code, PAGE: page}


def publish(files: dict[str, bytes], folder: Path) -> None:
    """Replaces an earlier site in the folder, and nothing else. A whole site is always there."""
    page = folder / PAGE
    if page.exists() and DEFINITION.encode() not in page.read_bytes():
        raise FileExistsError(f"{page} is not Weft's; move it, or name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name, contents in files.items():
        partial = folder / f".{name}.weft-partial"
        try:
            partial.write_bytes(contents)
            partial.replace(folder / name)
        finally:
            partial.unlink(missing_ok=True)
    for file in folder.iterdir():
        if VERSIONED_NAME.fullmatch(file.name) and file.name not in files:
            file.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("built", type=Path, help="where the build left worker.wasm")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    try:
        publish(site_files(arguments.built), arguments.folder)
    except (OSError, subprocess.CalledProcessError) as problem:
        print(f"dev: cannot write the site: {problem}", file=sys.stderr)
        sys.exit(2)
    print(f"Wrote {arguments.folder / PAGE}. Put the folder on any web host.")


if __name__ == "__main__":
    main()
