"""Records docs/images/explorer.gif on made-up customers. Needs Chromium and the dev extras.

python tools/explorer_gif.py
"""

import io
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw
from playwright.sync_api import Page, sync_playwright

import som_sheets
from som_sheets import samples

OUT = Path(__file__).parents[1] / "docs" / "images" / "explorer.gif"
WINDOW = {"width": 1100, "height": 640}
POINTER = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])
CLEAR = 255  # the palette's entry for a pixel that is as it was in the frame before


class Film:
    def __init__(self, page: Page) -> None:
        self.page, self.at = page, np.array([640.0, 78.0])
        self.frames: list[Image.Image] = []
        self.milliseconds: list[int] = []

    def hold(self, milliseconds: int) -> None:
        frame = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        ImageDraw.Draw(frame).polygon((POINTER + self.at).ravel().tolist(), "#111", "#fff")
        self.frames.append(frame)
        self.milliseconds.append(milliseconds)

    def within(self, selector: str, x: float = 0.5, y: float = 0.5) -> np.ndarray:
        box = self.page.locator(selector).first.bounding_box()
        assert box
        return np.array([box["x"] + x * box["width"], box["y"] + y * box["height"]])

    def move(self, to: np.ndarray, milliseconds: int) -> None:
        self.at = to
        self.page.mouse.move(*to.tolist())
        self.hold(milliseconds)

    def click(self, selector: str, milliseconds: int) -> None:
        start, end = self.at, self.within(selector)
        for part in (0.3, 0.7, 0.92):  # The page sees only where the pointer stops.
            self.at = start + part * (end - start)
            self.hold(60)
        self.move(end, 160)
        self.page.mouse.click(*end.tolist())
        self.hold(milliseconds)

    def type(self, text: str, milliseconds: int) -> None:
        for start in range(0, len(text), 2):
            self.page.keyboard.type(text[start : start + 2])
            self.hold(110)
        self.page.keyboard.press("Enter")
        self.hold(milliseconds)

    def save(self, path: Path) -> None:
        """With one palette, so that each frame holds only what has changed."""
        sample = Image.fromarray(np.vstack(self.frames[::4]))
        palette = sample.quantize(CLEAR, Image.Quantize.MAXCOVERAGE, kmeans=2)
        colours = np.reshape(palette.getpalette(), (-1, 3))[:CLEAR].astype(float)
        frames, before = [], None
        for frame in self.frames:
            packed = np.asarray(frame).astype(np.int32) @ [1 << 16, 1 << 8, 1]
            used, places = np.unique(packed, return_inverse=True)
            channels = used[:, None] >> [16, 8, 0] & 255
            nearest = ((colours**2).sum(axis=1) - 2 * channels @ colours.T).argmin(axis=1)
            pixels = nearest[places].reshape(packed.shape).astype(np.uint8)
            changed = pixels if before is None else np.where(pixels == before, CLEAR, pixels)
            frames.append(Image.fromarray(changed.astype(np.uint8)))
            frames[-1].putpalette([*colours.astype(int).ravel().tolist(), 255, 0, 255])
            before = pixels
        options = {"duration": self.milliseconds, "transparency": CLEAR, "disposal": 1, "loop": 0}
        frames[0].save(path, save_all=True, append_images=frames[1:], optimize=False, **options)


def act(film: Film, worst: pd.DataFrame) -> None:
    """`worst` are the rows that are likeliest to cancel, and the lasso goes round them."""
    film.hold(1500)
    film.click(".segment", 1500)
    film.click("#details .title button", 100)
    film.click("#more", 700)
    film.click("#fewer", 500)
    film.click("#planes button:nth-child(2)", 1000)
    x, y = worst["x"].median(), worst["y"].median()
    film.move(film.within("#map", x, y), 1400)
    turns = np.linspace(0, 1.9 * np.pi, 12)
    loop = np.column_stack([x + 0.22 * np.cos(turns), y + 0.33 * np.sin(turns)])
    first, *others = (film.within("#map", *point) for point in loop.clip(0.005, 0.995))
    film.move(first, 200)
    film.page.mouse.down()
    for point in others:
        film.move(point, 110)
    film.page.mouse.up()
    film.hold(1900)
    film.click("#carve", 300)
    film.type("Win back", 900)
    film.click("#planes button", 1200)
    film.click("#list", 1600)
    film.click("#list", 100)
    film.click("#search input", 100)
    film.type(worst["Made-up customer"].iloc[0], 3000)


def main() -> None:
    header, *_ = samples.customers()
    rows = [row for seed in range(4) for row in samples.customers(seed)[1:]]
    table = pd.DataFrame(rows, columns=header)
    table[header[0]] = [f"C{number:04}" for number in range(1, len(rows) + 1)]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        source, path = Path(folder, "Made-up customers.csv"), Path(folder, "explorer.html")
        table.to_csv(source, index=False)
        size = {"rows": 13, "columns": 19}
        result = som_sheets.analyze(source, outcome="Cancelled", shape="hexagonal", **size)
        result.save(path)
        worst = result.rows.nlargest(len(rows) // 8, "Predicted")
        worst["x"] = (worst["Unit column"] - 0.5) / size["columns"]
        worst["y"] = (worst["Unit row"] - 0.5) / size["rows"]
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-lcd-text", "--host-resolver-rules=MAP * ~NOTFOUND"],
        )
        page = browser.new_page(viewport=WINDOW)
        page.goto(path.as_uri())
        page.wait_for_selector("body[aria-busy=false]")
        film = Film(page)
        act(film, worst)
        browser.close()
    film.save(OUT)
    print(f"{OUT.name}: {len(film.frames)} frames, {OUT.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
