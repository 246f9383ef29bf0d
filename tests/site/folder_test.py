"""What `./dev site` leaves in its folder."""

import gzip
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import ROOT


class Folder(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.scratch / "my course/site"

    def write(self, code=0):
        done = subprocess.run([ROOT / "dev", "site", "my course/site"], cwd=self.scratch,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, code, done.stderr)
        return done.stderr

    def contents(self):
        return {file.name: file.read_bytes() for file in self.folder.iterdir()}

    def test_it_is_under_5_mb_compressed(self):
        self.write()
        files = self.contents()
        self.assertEqual(sorted(Path(name).suffix for name in files), [".html", ".js", ".wasm"])
        self.assertLess(sum(len(gzip.compress(each)) for each in files.values()), 5_000_000)

    def test_an_earlier_site_is_replaced_and_other_files_stay(self):
        self.write()
        own = {"notes.txt": b"mine", "weft-notes.js": b"mine too"}
        wanted = self.contents() | own
        earlier = {"index.html": wanted["index.html"] + b"old", "weft-0123456789abcdef.wasm": b""}
        for name, contents in (own | earlier).items():
            (self.folder / name).write_bytes(contents)
        self.write()
        self.assertTrue(self.contents() == wanted, sorted(self.contents()))

    def test_another_page_is_not_written_over(self):
        self.folder.mkdir(parents=True)
        (self.folder / "index.html").write_text("mine")
        self.assertIn("index.html is not Weft's", self.write(code=2))
        self.assertEqual(self.contents(), {"index.html": b"mine"})


if __name__ == "__main__":
    unittest.main()
