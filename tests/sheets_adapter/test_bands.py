import numpy as np
import pytest

from local_sheets import by_hand
from sheets_adapter import Box, bands
from sheets_adapter.values import read_blocks


@pytest.mark.parametrize("seed", range(8))
def test_bands_join_to_what_one_request_gives(spreadsheet, book, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    is_filled = rng.random((40, 6)) < np.repeat(rng.choice([0, 0.1, 0.9], (8, 6)), 5, axis=0)
    rows = np.where(is_filled, rng.integers(99, size=(40, 6)), None).tolist()
    by_hand.add_tab(book, "Gaps", rows)
    by_hand.add_tab(book, "Reversed", rows[::-1])
    tabs = spreadsheet.read_tabs()[-2:]
    boxes = [[Box(0, 0, 3, 6), Box(9, 0, 35, 6)], [Box(2, 0, 40, 2), Box(2, 3, 40, 4)]][seed % 2]
    parts = [(tab, box) for tab in tabs for box in boxes]
    monkeypatch.setattr(bands, "BAND_CELLS", int(rng.integers(30, 120)))

    def cells(read):
        blocks = read(spreadsheet, parts, serials=True, most_bytes=10**6)
        return [[column.decode() for column in block] for block in blocks]

    assert cells(bands.read_in_bands) == cells(read_blocks)
    assert spreadsheet.client.usage.reads >= 6


def test_the_limit_on_bytes_holds_for_all_bands_together(spreadsheet, book, monkeypatch):
    tab_id = by_hand.add_tab(book, "Text", [["x" * 1000]] * 10).id
    spreadsheet.read_tabs()
    monkeypatch.setattr(bands, "BAND_CELLS", 2)
    asked = spreadsheet, [(spreadsheet.tab(tab_id), Box(0, 0, 10))]
    assert bands.read_in_bands(*asked, serials=True, most_bytes=9_000) is None
    assert bands.read_in_bands(*asked, serials=True, most_bytes=11_000)


def test_ranges_that_overfill_an_address_are_read_in_turns(spreadsheet, book):
    for number in range(20):
        by_hand.add_tab(book, f"{'月' * 90}{number}", [[number]])
    parts = [(tab, Box(0, 0)) for tab in spreadsheet.read_tabs()[1:]]
    before = spreadsheet.client.usage.reads
    blocks = bands.read_in_bands(spreadsheet, parts, serials=True, most_bytes=10**6)
    spreadsheet.confirm_reads()
    assert [column.decode() for (column,) in blocks] == [[number] for number in range(20)]
    assert spreadsheet.client.usage.reads == before + 3 + 2 + 1  # bands, again, and the tabs
