"""Renews the pictures of results in docs/images, from the browser view. Needs Chromium.

python -m tools.report_images telco_customer_churn.csv
"""

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from local_sheets import LocalSheets, by_hand
from local_sheets.browser import attach_view
from local_sheets.serving import serve_in_thread
from som_sheets import samples
from som_sheets.cli.opening import open_file
from tests.browser import table_sidebars
from tests.browser.conftest import OFFLINE
from tests.browser.view import View
from tests.fixtures import SERVICE_KEY, Caller
from tests.local_sheets.script.helpers import connected_host

IMAGES = Path(__file__).parents[1] / "docs" / "images"


@contextmanager
def opened(
    browser: Browser, height: int, file: Path | None = None
) -> Iterator[tuple[View, Caller]]:
    with LocalSheets() as sheets:
        book = sheets.create("SOM Sheets")
        if file:
            open_file(book, file)
            book.tabs[0].title = "Telco customers"
        token = sheets.token(book, "edit")
        service = Caller(sheets, book, token)
        with serve_in_thread(service.app) as url:
            host = connected_host(book, token, url, SERVICE_KEY)
            attach_view(sheets, book, host)
            size = {"width": 1280, "height": height}
            page = browser.new_page(viewport=size, device_scale_factor=1.5)
            page.goto(sheets.url)
            yield View(page, host), service
            page.close()


def report(browser: Browser, telco: Path) -> None:
    with opened(browser, 730, telco) as (view, _):
        table_sidebars.open_sidebar(view, "Telco customers")
        table_sidebars.found(view)
        view.sidebar.locator("select[name=outcome]").select_option("Churn")
        table_sidebars.found(view)
        table_sidebars.finish(view, "segments")
        view.catch_up()
        view.select("A60")  # The cursor stays out of the picture.
        view.page.mouse.move(400, 400)
        view.page.mouse.wheel(0, -5000)
        view.toast.wait_for(state="hidden", timeout=60_000)
        view.catch_up()
        view.page.screenshot(path=IMAGES / "report.png")


def parts_of_maps(browser: Browser, rows: Sequence, parts: dict[str, tuple[str, str]]) -> None:
    """`parts` gives each image a text in its first row, and one in the row after its last."""
    with opened(browser, 3000) as (view, service):
        service.run("analyze", tab=by_hand.add_tab(service.book, "Table", rows).title)
        view.catch_up()
        view.open_tab("Segments Maps")
        tab, corner = view.tab, view.box("A1")
        lines = tab.values.rows
        for name, texts in parts.items():
            ends = [
                next((n for n, it in enumerate(lines) if text in it), len(lines)) for text in texts
            ]
            top, bottom = (corner["y"] + sum(map(tab.row_height, range(end))) for end in ends)
            clip = {"x": corner["x"] + 4, "y": top + 8, "width": 900, "height": bottom - top}
            view.page.screenshot(path=IMAGES / name, clip=clip)


def main() -> None:
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=path, args=OFFLINE)
        report(browser, Path(sys.argv[1]))
        parts_of_maps(
            browser, samples.animals(), {"animals.png": ("Who is where", "Column by column")}
        )
        parts = {"maps.png": ("Segments", "Who is where"), "planes.png": ("Column by column", "")}
        parts_of_maps(browser, samples.customers(), parts)


if __name__ == "__main__":
    main()
