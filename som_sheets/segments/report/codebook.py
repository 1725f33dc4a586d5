"""The Codebook tab: one line for each unit of the map, in the table's own units."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from sheets_adapter import Box, NewTab, Style, Value
from som_core.arrays import Floats
from som_sheets.segments.report.columns import driving, ranked, with_level
from som_sheets.segments.report.figures import Digits
from som_sheets.segments.report.page import Page
from som_sheets.segments.report.tables import HEADER
from som_sheets.segments.report.tiles import first_rows
from som_sheets.segments.result import Amounts, Analysis, Summary
from som_sheets.segments.titles import CODEBOOK, KINDS
from som_sheets.text import Font, short

_MOST_CELLS, _MOST_COLUMNS = 100_000, 250  # of figures, but for the drivers'
_EXAMPLES = 3
_PLACE_WIDTH, _FIGURE_WIDTH, _EXAMPLES_WIDTH = 66, 104, 320
_FILTER_BUTTON = 20
_ABOUT = (
    "One line for each unit of the map. A category has the share of each level. Trained columns "
    "and the outcome are smoothed over neighbouring units; an overlay is that of the unit’s rows."
)


class _Figures(NamedTuple):
    title: str
    kind: str
    per_unit: Floats


def codebook_tab(analysis: Analysis) -> NewTab:
    figures, left_out = _chosen(analysis)
    digits = [Digits.suiting(each.per_unit, each.kind) for each in figures]
    places = np.floor(analysis.lattice.positions).astype(np.intp) + 1
    font, examples = Font(9, bold=True), _examples(analysis)
    titles = [font.fit(each.title, _FIGURE_WIDTH, 6) for each in figures]
    header = ["Unit row", "Unit column", "Segment", "Rows", *titles, "Some of its rows"]
    columns = [
        *places.T.tolist(),
        analysis.unit_segments.tolist(),
        analysis.hits.tolist(),
        *(_rounded(each.per_unit, own) for each, own in zip(figures, digits, strict=True)),
        [text or None for text in examples],
    ]

    page = Page([])
    last = max(_EXAMPLES_WIDTH, round(1.1 * Font().width(max(examples, key=len))))
    page.widths = [*[_PLACE_WIDTH] * 4, *[_FIGURE_WIDTH] * len(figures), last]
    page.rows(max(font.height(title, _FIGURE_WIDTH) for title in ["\n", *titles]) + _FILTER_BUTTON)
    picture, box = page.picture, Box(0, 0, len(places) + 1, len(header))
    picture.filter = box
    picture.style(box._replace(rows=1), HEADER)
    picture.style(box._replace(rows=1), Style(wrap="wrap", valign="top"))
    picture.style(box._replace(columns=box.columns - 1), Style(align="right"))
    first = 4
    for pattern, run in groupby(each.pattern for each in digits):
        cells = Box(1, first, len(places), len(list(run)))
        picture.style(cells, Style(number=pattern))
        first = cells.end_column
    cut = f" To keep it small, {left_out:,} less telling columns are left out." * bool(left_out)
    picture.block(0, 0, notes=[[_ABOUT + cut]])
    if left_out:
        header[-1] += f" ({left_out:,} less telling columns are left out)"
    table = [header, *zip(*columns, strict=True)]
    return NewTab(
        KINDS[CODEBOOK],
        page.finish(),
        CODEBOOK,
        gridlines=True,
        table=table,
        frozen_rows=1,
        frozen_columns=2,
    )


def _chosen(analysis: Analysis) -> tuple[list[_Figures], int]:
    """In the table's order, and the number of columns that have no room."""
    figures = []
    if outcome := analysis.outcome:
        title = f"{with_level(outcome.name, outcome.level)} (outcome)"
        figures.append(_Figures(title, outcome.kind, outcome.per_unit))
    summaries = [*analysis.planes, *(overlay.summary for overlay in analysis.overlays)]
    overlays, drivers = range(len(analysis.planes), len(summaries)), driving(analysis)
    room, kept = min(_MOST_COLUMNS, _MOST_CELLS // len(analysis.hits)), []
    for at in dict.fromkeys([*drivers, *overlays[:1], *ranked(analysis), *overlays]):
        width = summaries[at].per_unit[0].size
        if width <= room or at in drivers:
            kept.append(at)
            room -= width
    for at in sorted(kept):
        figures += _figures(summaries[at], " (overlay)" * (at in overlays))
    return figures, len(summaries) - len(kept)


def _figures(summary: Summary, suffix: str) -> Iterator[_Figures]:
    if isinstance(summary, Amounts):
        title = with_level(summary.name, summary.level)
        yield _Figures(title + suffix, summary.kind, summary.per_unit)
    else:
        for level, shares in zip(summary.levels, summary.per_unit.T, strict=True):
            yield _Figures(with_level(summary.name, level) + suffix, "rate", shares)


def _rounded(values: Floats, digits: Digits) -> list[Value]:
    """To the digits shown, and whole numbers without a point: a long list is mostly digits."""
    rounded = values.astype(float).round(digits.places)
    cells = rounded.astype(object)
    whole = (rounded == np.floor(rounded)) & (np.abs(rounded) < 2**53)
    cells[whole] = rounded[whole].astype(np.int64)
    cells[np.isnan(rounded)] = None
    listed: list[Value] = cells.tolist()
    return listed


def _examples(analysis: Analysis) -> list[str]:
    names, source_rows = analysis.row_names, analysis.table.source_rows
    return [
        "; ".join(
            short(str(names[row]), 30, keep_end=True) if names else f"row {source_rows[row]}"
            for row in rows
        )
        for rows in first_rows(analysis.placement.winners, analysis.hits, _EXAMPLES)
    ]
