"""The page of `weft serve`."""

import tarfile
import unittest

from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select

from browser import InBrowser

# Each stops at its first cycle, since compiling is all that matters here.
RUN_EVERY_EXAMPLE = r"""
    const { files } = JSON.parse(byId("data").textContent);
    const library = new Map(files.map(({ name, text }) => [name, text]));
    const codes = [];
    for (const { name, text } of files.filter((file) => file.name.endsWith(".toml"))) {
      library.set(name, "max_cycles = 1\n" + text.replace(/^max_cycles.*/m, ""));
      const body = new Workspace(library, name).submission();
      const { report } = await (await fetch("/run", { method: "POST", body })).json();
      codes.push([name, report.diagnostics.map((each) => each.code)]);
    }
    return codes;"""


class Playground(InBrowser):
    def edit(self, old: str, new: str) -> None:
        self.page.execute_script(
            "const editor = document.querySelector('.CodeMirror').CodeMirror;"
            "editor.setValue(editor.getValue().replace(...arguments));", old, new)

    def await_status(self, status: str) -> None:
        self.until(lambda: self.find("#status").text != "running")
        self.assertEqual(self.find("#status").text, status, self.find("main").text)

    def test_the_playground_sends_all_the_sources_of_every_example(self) -> None:
        self.page.get(f"http://127.0.0.1:{self.serve('pair.paint')}/")
        self.await_status("finished")
        self.page.set_script_timeout(300)
        codes = dict(self.page.execute_script(RUN_EVERY_EXAMPLE))
        self.assertGreater(len(codes), 20)
        self.assertEqual([path for path in codes if "source-not-found" in codes[path]], [])

    def test_the_playground_finds_sources_in_other_folders(self) -> None:
        for name, folder in [("producer.w", "kernels"), ("consumer.w", "shared")]:
            (self.folder / folder).mkdir()
            (self.folder / name).rename(self.folder / folder / name)
        layout = self.folder / "pair.paint"
        layout.write_text(layout.read_text().replace("'producer", '"kernels/producer.w"'))
        (self.folder / "runs").mkdir()
        (self.folder / "runs/up.toml").write_text(
            'format = 1\nlayout = "../pair.paint"\ninclude = ["../shared"]\n')
        self.page.get(f"http://127.0.0.1:{self.serve('runs/up.toml')}/")
        self.await_status("finished")

    def test_the_playground(self) -> None:
        self.page.get(f"http://127.0.0.1:{self.serve('pair.paint')}/")
        self.await_status("finished")
        self.edit("next += 1", "nxet += 1")
        self.find("#parameters").send_keys("WANTED=41", Keys.ENTER)
        self.await_status("invalid")
        self.page.refresh()
        self.await_status("invalid")
        self.assertRegex(self.find("#editor div:has(> .line-error)").text, r"(?s)^9\s+nxet.*`next`")

        self.edit("nxet += 1", "next += 2")
        self.find("#run").click()
        self.await_status("deadlock")
        self.assertRegex(self.find("#findings").text, r"(?s)\(0, 0\) ended.*\(2, 0\) waits")
        self.page.find_element("xpath", "//*[@id='findings']//button[.='(2, 0)']").click()
        self.assertIn("in[]", self.find("#source .current").text)
        self.assertIn("1580", self.find("#memory").text)

        self.page.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(self.folder)})
        self.find("#download").click()
        self.until((self.folder / "pair.tar").exists)
        with tarfile.open(self.folder / "pair.tar") as archive:
            archive.extractall(self.folder)
        self.assertIn("next += 2", (self.folder / "pair/producer.w").read_text())
        self.weft("run", "pair/pair.toml")

        Select(self.find("#example")).select_by_visible_text("poisson/tutorial")
        self.await_status("finished")
        self.assertIn("jacobi.w", self.find("#tabs").text)
        self.page.execute_script("byId('run').click(); byId('cancel').click();")
        self.await_status("cancelled")


if __name__ == "__main__":
    unittest.main()
