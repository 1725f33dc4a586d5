"""A download from the view, opened again by the real command."""

from tests.browser.view import View
from tests.processes import listening


def test_a_downloaded_map_looks_the_same_and_train_goes_on(view, tmp_path):
    view.run("Initialize")
    view.run("Train")
    view.type_into("C30", "=1+1")
    cells = "C3", "H8", "M13"
    before = [(view.text(cell), view.fill(cell), view.box(cell)["width"]) for cell in cells]
    with view.page.expect_download() as download:
        view.page.get_by_role("link", name="Download xlsx").click()
    download.value.save_as(tmp_path / "map.xlsx")

    with listening("open", str(tmp_path / "map.xlsx"), "--no-browser") as (_, url):
        view.page.goto(url)
        again = View(view.page, None)
        again.settle()
        assert [(again.text(c), again.fill(c), again.box(c)["width"]) for c in cells] == before
        assert again.text("C30") == "=1+1"
        again.run("Train")
        assert again.text("A6") == "2000"
