"""`./dev bench site`: the time of every example in each browser, beside that of `weft serve`."""

import json
import sys
import time
import unittest

import browsers
from programs import examples

REPEATS = 3
GOAL = 3  # Times the native time, at most.

TIME_A_RUN = """
    const start = performance.now();
    const [, answer] = await ask("run", arguments[0]);
    const whole = (performance.now() - start) / 1000;
    return { whole, engine: JSON.parse(answer).report.simulation_seconds ?? 0 };"""


class Timing:
    def site_seconds(self, submission):
        return self.script(TIME_A_RUN, submission)

    def native_seconds(self, submission):
        start = time.perf_counter()
        answer = self.ask_native("run", submission)
        whole = time.perf_counter() - start
        return {"whole": whole, "engine": json.loads(answer)["report"].get("simulation_seconds", 0)}

    def test_the_examples(self):
        self.await_status("finished")  # Loading is not timed.
        site, native = {}, {}
        for name, submission in examples().items():
            site[name] = [self.site_seconds(submission) for _ in range(REPEATS)]
            native[name] = [self.native_seconds(submission) for _ in range(REPEATS)]

        def best(runs, part="whole"):
            return min(run[part] for run in runs)

        def compared(part, repeats=REPEATS):
            ours = sum(best(runs[:repeats], part) for runs in site.values())
            theirs = sum(best(runs, part) for runs in native.values())
            return f"{ours:.2f} s for {theirs:.2f} s, or {ours / theirs:.2f} times"

        ratio, worst = max((best(site[name]) / best(native[name]), name) for name in site)
        print(f"{type(self).__name__}, {len(site)} examples; the goal is {GOAL} times native\n"
              f"  from ask to answer: {compared('whole')}\n"
              f"  on the first run:   {compared('whole', 1)}\n"
              f"  the engine alone:   {compared('engine')}\n"
              f"  the worst example:  {ratio:.2f} times, {worst}", file=sys.stderr)


class Chromium(Timing, browsers.OnSite):
    start_browser = staticmethod(browsers.start_chromium)


class Firefox(Timing, browsers.OnSite):
    start_browser = staticmethod(browsers.start_firefox)


if __name__ == "__main__":
    unittest.main()
