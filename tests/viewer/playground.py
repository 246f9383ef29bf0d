"""Drives the page of `weft serve` as a user does."""

import tarfile
from pathlib import Path

from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select

from browser import InBrowser

EDITOR = "document.querySelector('.CodeMirror').CodeMirror"


class InPlayground(InBrowser):
    """Each test has a port of its own, and so an empty store."""

    def open(self, *words: str, status: str = "finished") -> None:
        self.port = self.serve(*words)
        self.page.get(f"http://127.0.0.1:{self.port}/")
        self.await_status(status)

    def await_status(self, status: str) -> None:
        self.until(lambda: self.find("#status").text != "running")
        self.assertEqual(self.find("#status").text, status, self.find("#results").text)

    def reload(self, status: str = "finished") -> None:
        self.page.refresh()
        self.await_status(status)

    def run_it(self, status: str = "finished") -> None:
        self.find("#run").click()
        self.await_status(status)

    def pick(self, example: str, status: str = "finished") -> None:
        Select(self.find("#example")).select_by_visible_text(example)
        self.await_status(status)

    def click(self, label: str, within: str) -> None:
        path = f"//*[@id='{within}']//*[self::a or self::button][.='{label}']"
        self.page.find_element("xpath", path).click()

    def source(self) -> str:
        return self.page.execute_script(f"return {EDITOR}.getValue()")

    def write(self, text: str) -> None:
        self.page.execute_script(f"{EDITOR}.setValue(arguments[0])", text)

    def edit(self, old: str, new: str) -> None:
        self.assertIn(old, self.source())
        self.write(self.source().replace(old, new, 1))

    def tabs(self) -> list[str]:
        return [tab.text for tab in self.page.find_elements("css selector", "#tabs button")]

    def name_file(self, action: str, name: str) -> None:
        self.find(action).click()
        self.press(name, Keys.ENTER)

    def reset(self, status: str = "finished") -> None:
        self.find("#reset").click()
        self.page.switch_to.alert.accept()
        self.await_status(status)

    def download(self, experiment: str) -> Path:
        """Unpacks it into a new folder, and returns where the experiment lies."""
        folder = self.folder.parent / f"download-{len(list(self.folder.parent.iterdir()))}"
        folder.mkdir()
        self.page.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})
        self.find("#download").click()
        archive = folder / f"{experiment}.tar"
        # Chromium reserves the name with an empty file, and then moves the whole one there.
        self.until(lambda: archive.exists() and archive.stat().st_size > 0)
        with tarfile.open(archive) as members:
            self.assertEqual([name for name in members.getnames() if ".." in name], [])
            members.extractall(folder)
        [unpacked] = folder.rglob(f"{experiment}.toml")
        return unpacked
