"""Opens the page that --html writes, and looks at what it has drawn."""

from pathlib import Path
from typing import Any

from selenium.webdriver import ActionChains

from browser import InBrowser

LESSONS = Path(__file__).resolve().parents[2] / "examples/lessons"

# The tiles with a pixel of that paint in a part of them, which is given in tiles with y up.
TILES_PAINTED = """
    const [paint, [x0, y0, x1, y1]] = arguments;
    const { grid, scene } = player;
    const pen = grid.canvas.getContext("2d");
    return scene.replay.pes.filter((pe) => {
      const [[left, top], [right, bottom]] =
          [[x0, y1], [x1, y0]].map((at) => grid.toScreen(pe, at));
      const { data } = pen.getImageData(left, top, right - left, bottom - top);
      return data.some((_, i) => i % 4 === 0 && data[i + 3] > 100 &&
          paint.every((part, k) => Math.abs(data[i + k] - part) < 10));
    }).map(({ x, y }) => [x, y]);"""


class InReplay(InBrowser):
    def replay(self, *words: object, code: int = 0, address: str = "") -> None:
        self.weft(*words, "--html", "page.html", code=code)
        self.open_page(address)

    def open_page(self, address: str = "") -> None:
        self.page.get("about:blank")
        self.page.get((self.folder / "page.html").as_uri() + address)

    def script(self, text: str, *arguments: object) -> Any:
        return self.page.execute_script(text, *arguments)

    def words(self, selector: str) -> str:
        return " ".join(self.find(selector).text.split())

    def click_link(self, panel: str, label: str) -> None:
        self.page.find_element("xpath", f"//*[@id='{panel}']//button[.='{label}']").click()

    def click_grid(self, left: float, top: float) -> None:
        grid = self.find("#grid")
        offset = round(left - grid.size["width"] / 2), round(top - grid.size["height"] / 2)
        ActionChains(self.page).move_to_element_with_offset(grid, *offset).click().perform()

    def tiles_painted(self, paint: tuple[int, ...], part: tuple[float, ...]) -> set[Any]:
        return set(map(tuple, self.script(TILES_PAINTED, paint, part)))
