"""Runs `weft` and `weft serve` in a scratch folder."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

WEFT = os.environ["WEFT"]
PROGRAMS = Path(__file__).resolve().parent / "programs"


class InScratchFolder(unittest.TestCase):
    """Each test has a copy of programs/."""

    def setUp(self) -> None:
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = shutil.copytree(PROGRAMS, scratch / "programs")

    def weft(self, *words: object, code: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [WEFT, *map(str, words)], cwd=self.folder, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def report(self, *words: object, code: int = 0) -> Any:
        return json.loads(self.weft(*words, "--json", "-", code=code).stdout)

    def serve(self, *words: str, port: int = 0) -> int:
        """Starts a server for the length of the test, and returns its port."""
        self.server = subprocess.Popen(
            [WEFT, "serve", "--port", str(port), *words],
            cwd=self.folder, stderr=subprocess.PIPE, text=True,
        )
        self.addCleanup(self.stop, self.server)
        return int(re.search(r"127\.0\.0\.1:(\d+)", self.server.stderr.readline())[1])

    def stop(self, server: subprocess.Popen[str]) -> None:
        if server.returncode is not None:
            return
        server.terminate()
        self.assertEqual(server.communicate(timeout=60), (None, ""))
        self.assertEqual(server.returncode, 0)
