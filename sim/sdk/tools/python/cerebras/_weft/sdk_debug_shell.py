"""sdk_debug_shell: only its `compile`, which is cslc."""

import sys

from . import cslc

if __name__ == "__main__":
    if sys.argv[1:2] == ["compile"]:
        sys.exit(cslc.main(sys.argv[2:]))
    print("sdk_debug_shell: only `compile` is supported; to look into a run, give `weft sdk` "
          "--html FILE, --profile or --trace FILE", file=sys.stderr)
    sys.exit(2)
