"""`./dev fuzz`: runs the fuzzers, each until it finds something or its time is up.

Each keeps its corpus, and any input that failed, in build/fuzz/NAME.
"""

import argparse
import hashlib
import subprocess
import sys

from seeds import ROOT, SEEDS

FUZZERS = ROOT / "build/sanitize/tests/fuzz"


def survives(name, seconds, flags):
    folder = ROOT / "build/fuzz" / name
    corpus, seeds = folder / "corpus", folder / "seeds"
    for made in (corpus, seeds):
        made.mkdir(parents=True, exist_ok=True)
    for seed in SEEDS[name]():
        (seeds / hashlib.sha1(seed).hexdigest()).write_bytes(seed)

    effort = [f"-max_total_time={seconds}", corpus] if seconds else ["-runs=0"]
    command = [FUZZERS / f"{name}_fuzzer", "-max_len=8192", "-mutate_depth=2", *effort, *flags,
               seeds]
    return subprocess.run(command, cwd=folder).returncode == 0


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__, allow_abbrev=False,
                                     epilog="Any -flag=value goes to libFuzzer.")
    parser.add_argument("--seconds", type=int, default=600, help="for each; 0 tries only the seeds")
    parser.add_argument("--only", choices=SEEDS, action="append")
    arguments, flags = parser.parse_known_args()
    failed = [name for name in arguments.only or SEEDS
              if not survives(name, arguments.seconds, flags)]
    print(f"fuzzers that failed: {', '.join(failed) or 'none'}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
