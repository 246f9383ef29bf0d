"""cs_readelf: shows what Weft's cslc wrote for a kernel, which is its memory and its symbols."""

import sys
from pathlib import Path


def main(words: list[str]) -> int:
    files = [Path(word) for word in words if word.endswith(".elf")]
    if not files:
        print("usage: cs_readelf FOLDER/bin/out_X_Y.elf...\nOptions have no effect.",
              file=sys.stderr)
        return 2
    for file in files:
        text = file.read_text("utf-8", "replace") if file.is_file() else ""
        if not text.startswith("Weft"):
            print(f"cs_readelf: `{file}` is not a file of Weft's cslc", file=sys.stderr)
            return 2
        print(text)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
