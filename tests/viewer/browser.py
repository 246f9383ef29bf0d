"""Headless Chromium, kept off the network."""

import os
import shutil
from collections.abc import Callable

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.ui import WebDriverWait

from harness import InScratchFolder

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1366,900"""


def start() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class InBrowser(InScratchFolder):
    """The tests of a class share one browser, which must log no error."""

    @classmethod
    def setUpClass(cls) -> None:
        cls.page = cls.enterClassContext(start())

    def tearDown(self) -> None:
        self.assertEqual(self.page.get_log("browser"), [])

    def find(self, selector: str) -> WebElement:
        return self.page.find_element("css selector", selector)

    def press(self, *keys: str) -> None:
        ActionChains(self.page).send_keys(*keys).perform()

    def until(self, condition: Callable[[], bool]) -> None:
        """The page may replace an element while the condition reads it. It is then asked again."""
        wait = WebDriverWait(self.page, 100, poll_frequency=0.05,
                             ignored_exceptions=[StaleElementReferenceException])
        wait.until(lambda _: condition())

    def cycle(self) -> int:
        return int(self.find("#cycle").get_property("value"))

    def go_to(self, cycle: int) -> None:
        self.find("#cycle").send_keys(Keys.CONTROL, "a", Keys.NULL, str(cycle), Keys.ENTER)
