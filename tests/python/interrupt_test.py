"""Endless runs leave other threads free, and stop on Ctrl-C."""

import subprocess
import sys

from support import Case

# The signal comes from a Python thread once the run has used some CPU time, so a run that kept
# the GIL would never get it.
SCRIPT = """
import os, signal, threading, time, weft

def press_ctrl_c():
    start = time.process_time()
    while time.process_time() < start + 0.3:
        time.sleep(0.01)
    os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
endless = weft.Simulation(weft.Program.from_text(
    "code(tile() 'spin [])", texts={"spin.w": "xp n; main { while (n == n) n += 1; }"}))
long_solve = dict(grid=16, block=16, maxit=2**32 - 1, check_every=2**31 - 1)
threading.Thread(target=press_ctrl_c, daemon=True).start()
try:
    %s
except KeyboardInterrupt:
    print("stopped;", endless.run(max_cycles=100, check=False).status)
"""


class CtrlC(Case):
    def assert_stops(self, call):
        done = subprocess.run([sys.executable, "-B", "-c", SCRIPT % call], timeout=120, text=True,
                              capture_output=True)
        self.assertEqual((done.stdout, done.stderr), ("stopped; cycle-limit\n", ""))

    def test_stops_a_run(self):
        self.assert_stops("endless.run()")

    def test_stops_a_solve(self):
        self.assert_stops("weft.solve(**long_solve)")

    def test_stops_a_sweep(self):
        self.assert_stops("weft.sweep('solve', f=[1, 2, 3], **long_solve)")
