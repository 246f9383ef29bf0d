"""A download unpacks, and gives the page's result."""

import contextlib
import json
import subprocess
import unittest

from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select

from harness import WEFT
from playground import InPlayground


def result_of(*words):
    done = subprocess.run([WEFT, "run", *words, "--json", "-"], capture_output=True)
    report = json.loads(done.stdout)
    return done.returncode, report["status"], report.get("cycles"), report.get("expectations")


class Download(InPlayground):
    def test_every_example(self) -> None:
        self.open()
        examples = [option.text for option in Select(self.find("#example")).options]
        self.assertGreater(len(examples), 40)
        self.enterContext(contextlib.chdir(self.folder))
        for example in examples:
            with self.subTest(example):
                self.page.execute_script(
                    "byId('example').value = `weft:examples/${arguments[0]}.toml`;"
                    "byId('example').onchange(); byId('cancel').click();", example)
                unpacked = self.download(example.split("/")[-1])
                self.assertEqual(result_of(unpacked), result_of(example))

    def test_edits_parameters_data_and_long_names(self) -> None:
        long = "größe-" * 30
        (self.folder / f"{long}.w").write_text("xp param N, M; sp x[N]; xp m = M;")
        (self.folder / "sized.paint").write_text(
            f'param N = 1  param M = 1  code(tile() "{long}.w" [N:N M:M])')
        (self.folder.parent / "x.csv").write_text("1,2,3\n")
        (self.folder / "mine.toml").write_text('format = 1\nname = "mine"\nbase = "wse2"\n')
        for parameters in ["", "parameters = {}", "parameters = { N = 2 }", "parameters.N = 2",
                           "[parameters]  # Sizes.\nN = 2", "[parameters]"]:
            with self.subTest(parameters):
                (self.folder / "sized.toml").write_text(
                    f'format = 1\nlayout = "sized.paint"\nmachine = "mine.toml"\n{parameters}\n'
                    '[inputs]\nx = "../x.csv"\n[expect]\nx = [1, 2, 3]\nm = -6')
                self.open("sized.toml", status="invalid")
                self.click(f"{long}.w", "tabs")
                self.edit("= M", "= M + 1")
                self.find("#parameters").send_keys("N=3 M=-7", Keys.ENTER)
                self.await_status("finished")
                unpacked = self.download("sized")
                self.assertTrue((unpacked.parent.parent / "x.csv").exists())
                self.assertEqual(self.report("run", unpacked)["machine"], "mine")

    def test_the_folders_of_the_outputs_are_there(self) -> None:
        (self.folder / "pair.toml").write_text(
            'format = 1\nlayout = "pair.paint"\n[outputs]\n'
            'right.total = "out/deep/total.csv"\nright.countdown = "../results/countdown.csv"')
        self.open("pair.toml")
        unpacked = self.download("pair")
        self.weft("run", unpacked)
        self.assertIn("800", (unpacked.parent / "out/deep/total.csv").read_text())

    def test_a_kernel_in_a_folder_gets_the_edited_copy_of_a_bundled_one(self) -> None:
        (self.folder / "parts").mkdir()
        (self.folder / "parts/one.w").write_text("import id_registers; xp x = MINE;")
        (self.folder / "one.paint").write_text('code(tile() "parts/one.w")')
        for include in ["", "include = []", 'include = ["parts"]']:
            with self.subTest(include):
                (self.folder / "one.toml").write_text(
                    f'format = 1\nlayout = "one.paint"\n{include}\n[expect]\nx = 7')
                self.open("one.toml", status="invalid")
                self.click("id_registers.w", "tabs")
                self.write(self.source() + "xp const MINE = 7;")
                self.run_it()
                self.weft("run", self.download("one"))

    def test_a_mistake_hides_no_file(self) -> None:
        self.open("pair.paint")
        self.click("pair.paint", "tabs")
        layout = self.source()
        self.write(")" + layout)
        self.reload("invalid")
        unpacked = self.download("pair")
        unpacked.with_suffix(".paint").write_text(layout)
        self.weft("run", unpacked)


if __name__ == "__main__":
    unittest.main()
