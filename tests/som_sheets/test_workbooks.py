import numpy as np
import pytest

from local_sheets import by_hand
from local_sheets.to_xlsx import to_xlsx
from sheets_adapter import EVERY_EDGE, Box, Line, NewTab, Picture, Style, publish, publishing
from som_sheets import samples
from som_sheets.errors import RefusalError
from som_sheets.workbooks import save_tabs
from tests.workbooks import looks


def assert_saved_as_published(book, path, name, new_tabs):
    titles = save_tabs(path, name, new_tabs)
    book.tabs[:] = [book.tab(new.id) for new in new_tabs]
    assert titles == [tab.title for tab in book.tabs]
    saved, published = looks(path), looks(to_xlsx(book))
    assert list(saved) == list(published)
    for title, sheet in saved.items():
        assert sheet == published[title]


@pytest.mark.parametrize(
    ("job", "name", "options"),
    [
        ("analyze", "Segments", {"tab": "Animals"}),
        ("analyze", "Segments", {"tab": "Customers", "shape": "hexagonal"}),
        ("initialize", "Colour map", {"shape": "hexagonal"}),
    ],
)
def test_a_jobs_tabs_are_saved_as_they_are_published(
    service, book, tmp_path, monkeypatch, job, name, options
):
    by_hand.add_tab(book, "Animals", samples.animals())
    by_hand.add_tab(book, "Customers", samples.customers()[:200])
    new_tabs, planned = {}, publishing.planned
    with monkeypatch.context() as patch:
        patch.setattr(
            publishing,
            "planned",
            lambda new, group: planned(new_tabs.setdefault(new.id, new), group),
        )
        service.run(job, seed=1, **options)
    assert len(new_tabs) >= 2
    assert_saved_as_published(book, tmp_path / "out.xlsx", name, list(new_tabs.values()))


@pytest.mark.parametrize("seed", range(5))
def test_any_picture_is_saved_as_it_is_published(spreadsheet, book, tmp_path, seed):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    def grid(box, *choices):
        return pick(None, [[pick(*choices) for _ in range(box.columns)] for _ in range(box.rows)])

    picture = Picture()
    picture.merge(Box(12, 1, 2, 6), every=2)
    for _ in range(25):
        box = Box(*rng.integers(0, 6, 2).tolist(), *rng.integers(1, 5, 2).tolist())
        style = Style(
            fill=pick(None, 0, 0xFF8800),
            bold=pick(None, True, False),
            wrap=pick(None, "wrap", "clip"),
            number=pick(None, "0.0%", "yyyy-mm-dd"),
        )
        picture.style(box, style if style != Style() else Style(size=14))
        picture.block(
            box.row,
            box.column,
            grid(box, None, "", "=1+1", "some words that wrap", 1.5, 2.0, 7, True, float("nan")),
            fills=grid(box, None, 0, 0x123456),
            inks=grid(box, None, 0xFFFFFF),
            notes=grid(box, None, None, "a note") or [[None] * box.columns] * box.rows,
        )
        picture.border(box, Line(pick("solid", "double", "none")), EVERY_EDGE[rng.integers(6) :])
        picture.size_columns(box.column, 1, int(rng.integers(5, 200)))
    picture.formula(10, 0, '="#ff8800"')
    picture.style(Box(10, 0), Style(number="@"))
    picture.formula(10, 1, "=1+1")
    new_tabs = [NewTab("report", picture, "Report")]
    publish(spreadsheet, "Any", new_tabs)
    assert_saved_as_published(book, tmp_path / "out.xlsx", "Any", new_tabs)


def test_numpy_numbers_are_saved_as_numbers(tmp_path):
    table = [(np.float64(0.1), np.int64(3), np.float64("nan"))]
    save_tabs(tmp_path / "out.xlsx", "Rows", [NewTab("rows", Picture(), table=table)])
    sheet = looks(tmp_path / "out.xlsx")["Rows"]
    assert (sheet["A1"][0], sheet["B1"][0], "C1" in sheet) == (0.1, 3, False)


def test_a_cell_too_long_for_excel_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.xlsx"
    path.write_bytes(b"old")
    with pytest.raises(RefusalError, match='Cell B1 of "Rows"'):
        save_tabs(path, "Rows", [NewTab("rows", Picture(), table=[[1, "😀" * 20_000]])])
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")
