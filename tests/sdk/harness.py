"""Runs `weft sdk` in a scratch copy of the test programs."""

import json
import os
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
WEFT = Path(os.environ.get("WEFT", HERE.parents[1] / "build/weft")).resolve()
PATIENCE = 120  # Seconds, so that a silent hang fails a test.
CSLC = "cslc layout.csl --fabric-dims=12,6 --fabric-offsets=4,1 --memcpy"

PROLOGUE = """\
import numpy as np
from numpy.testing import assert_array_equal as same
from cerebras.sdk.runtime.sdkruntimepybind import *
from cerebras.sdk import sdk_utils
runner = SdkRuntime("out", cmaddr=None, suppress_simfab_trace=True, msg_level="INFO")
x, small = runner.get_id("x"), runner.get_id("small")
runner.load(); runner.run()
ramp = np.arange(24, dtype=np.float32)
def read_x():
    runner.memcpy_d2h(got := np.zeros(24, np.float32), x, 0, 0, 3, 2, 4)
    return got
"""
FIRST_LINE = PROLOGUE.count("\n") + 1


class SdkCase(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(shutil.copytree(HERE / "programs", Path(scratch.name) / "a folder"))

    def weft(self, *words, code=0, **variables):
        done = subprocess.run([WEFT, *words], cwd=self.folder, capture_output=True, text=True,
                              env=os.environ | variables, timeout=PATIENCE)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done

    def shell(self, script, *options, **more):
        return self.weft("sdk", *options, "sh", "-ec", script, **more)

    def edit_kernel(self, old, new):
        text = (self.folder / "pe.csl").read_text()
        self.assertIn(old, text)
        (self.folder / "pe.csl").write_text(text.replace(old, new))

    def write_host(self, script, prologue=PROLOGUE):
        (self.folder / "run.py").write_text(prologue + textwrap.dedent(script).strip() + "\n")

    def host(self, script, *options, flags="--arch=wse3", **more):
        """Runs these lines after the prologue."""
        self.write_host(script)
        return self.shell(f"{CSLC} {flags}; cs_python run.py", *options, **more)

    def report(self, script, *options, **more):
        return json.loads(self.host(script, "--json", "-", *options, **more).stdout)

    def assert_says(self, text, *parts):
        for part in parts:
            self.assertIn(part, text)
