"""`./dev bench site`: the time of every example in each browser, beside that of `weft serve`."""

import sys
import time
import unittest

import browsers
from programs import examples

REPEATS = 3
GOAL = 3  # Times the native time, at most.

TIME_A_RUN = """
    const start = performance.now();
    await ask("run", arguments[0]);
    return (performance.now() - start) / 1000;"""


class Timing:
    def native_seconds(self, submission):
        start = time.perf_counter()
        self.ask_native("run", submission)
        return time.perf_counter() - start

    def test_the_examples(self):
        self.ask("files", "")  # Loading is not timed.
        site, first, native = {}, {}, {}
        for name, submission in examples().items():
            runs = [self.script(TIME_A_RUN, submission) for _ in range(REPEATS)]
            site[name], first[name] = min(runs), runs[0]
            native[name] = min(self.native_seconds(submission) for _ in range(REPEATS))
        whole = sum(native.values())
        worst = max(site, key=lambda name: site[name] / native[name])
        print(f"{type(self).__name__}: {len(site)} examples take {sum(site.values()):.2f} s, and "
              f"natively {whole:.2f} s: {sum(site.values()) / whole:.2f} times as long, or "
              f"{sum(first.values()) / whole:.2f} on their first runs. The worst is {worst}, at "
              f"{site[worst] / native[worst]:.2f}. The goal is {GOAL}.", file=sys.stderr)


class Chromium(Timing, browsers.OnSite):
    start_browser = staticmethod(browsers.start_chromium)


class Firefox(Timing, browsers.OnSite):
    start_browser = staticmethod(browsers.start_firefox)


if __name__ == "__main__":
    unittest.main()
