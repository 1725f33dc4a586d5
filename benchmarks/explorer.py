"""How fast the explorer answers in Chromium, at 100,000 rows and 900 units.

    python -m benchmarks.explorer

An answer lasts from the event until the next frame has been drawn.
"""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from playwright.sync_api import Page, sync_playwright

import som_sheets
from benchmarks.timing import duration, hardware, markdown_table

ROWS, SIDE, REPEATS = 100_000, 30, 12
TARGET_SECONDS = 0.1

RECORDER = """() => {
  window.answers = [];
  for (const name of ['pointermove', 'pointerup', 'click', 'change', 'input']) {
    addEventListener(name, () => {
      const began = performance.now();
      requestAnimationFrame(() => setTimeout(() => answers.push(performance.now() - began)));
    }, true);
  }
}"""
SLOWEST = """async () => {
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20)));
  return Math.max(...answers.splice(0)) / 1000;
}"""


def customers() -> pd.DataFrame:
    """Nine numbers, six of them skewed so that they need medians, and three categories."""
    rng = np.random.default_rng(0)
    kinds = rng.integers(0, 6, ROWS)
    scores = rng.normal(size=(6, 9))[kinds] + rng.normal(0, 0.6, (ROWS, 9))
    numbers = np.hstack([np.exp(3 + scores[:, :6]), 50 + 10 * scores[:, 6:]]).round(2)
    table = pd.DataFrame(numbers).add_prefix("Number ")
    for count in (3, 5, 8):
        levels = np.array([f"Level {chr(65 + at)}" for at in range(count)])
        table[f"One of {count}"] = levels[(kinds + rng.poisson(0.5, ROWS)) % count]
    left = rng.random(ROWS) < 1 / (1 + np.exp(1 - scores[:, 0] + scores[:, 7]))
    names = [f"C{at:06}" for at in range(ROWS)]
    return table.assign(Customer=names, Left=np.where(left, "Yes", "No"))


def answers(page: Page) -> dict[str, list[float]]:
    rng, box = np.random.default_rng(1), page.locator("#map").bounding_box()
    assert box

    def somewhere() -> tuple[float, float]:
        x, y = rng.uniform(0.05, 0.95, 2).tolist()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def drag(_: int) -> None:
        page.mouse.move(*somewhere())
        page.mouse.down()
        for _ in range(4):
            page.mouse.move(*somewhere())
            page.wait_for_timeout(60)
        page.mouse.up()

    segments = page.locator(".segment")
    actions = {
        "Point at a unit": lambda _: page.mouse.move(*somewhere()),
        "Click a unit": lambda _: page.mouse.click(*somewhere()),
        "Drag a lasso (slowest move)": drag,
        "Pick a segment": lambda at: segments.nth(at % segments.count()).click(),
        "Change the colouring": lambda at: page.select_option("#colouring", index=at + 1),
        "Step the number of segments": lambda at: page.click("#fewer" if at % 2 else "#more"),
        "Open or close the list": lambda _: page.click("#list"),
        "Search": lambda at: page.fill("#search input", f"C0{at + 10}"),
    }
    page.evaluate(RECORDER)
    times: dict[str, list[float]] = {name: [] for name in actions}
    for name, act in actions.items():
        for at in range(REPEATS):
            act(at)
            times[name].append(page.evaluate(SLOWEST))
    page.click("#list")
    page.evaluate(SLOWEST)
    times["Pick a segment, with the list open"] = listed = []
    for at in range(REPEATS):
        actions["Pick a segment"](at)
        listed.append(page.evaluate(SLOWEST))
    return times


def main() -> None:
    result = som_sheets.analyze(customers(), outcome="Left", rows=SIDE, columns=SIDE)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path, began = Path(folder, "explorer.html"), time.process_time()
        result.save(path)
        making, size = time.process_time() - began, path.stat().st_size
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"],
        )
        page = browser.new_page(viewport={"width": 1400, "height": 850})
        page.goto(path.as_uri())
        page.wait_for_selector("body[aria-busy=false]")
        opening, requests = page.evaluate("performance.now() / 1000"), []
        page.on("request", lambda request: requests.append(request.url))
        times = answers(page)
        browser.close()
    lines = [(name, duration(median(it)), duration(max(it))) for name, it in times.items()]
    print(f"{hardware()}\n\n{markdown_table(('Action', 'Median', 'Slowest'), lines)}\n")
    print(f"Target for a selection or a colouring: {duration(TARGET_SECONDS)}.")
    print(f"Requests: {len(requests)}. The page is {size / 1e6:.1f} MB.")
    print(f"Making it takes {duration(making)} of CPU, and opening it {duration(opening)}.")
    print(f"In a notebook it is {len(result._repr_html_()) / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()
