"""The segments in figures: their sizes, and their typical values against the whole table's."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from sheets_adapter import Box, Line, Style
from som_core.arrays import Floats
from som_core.segments import TRAINED_SHARE
from som_sheets.drawing.colours import WHITE
from som_sheets.segments.importance import most_important
from som_sheets.segments.report.figures import Digits
from som_sheets.segments.report.page import CAPTION, LEFT, Page
from som_sheets.segments.report.scales import segment_colours, tints
from som_sheets.segments.report.tables import TableCell, TableColumn, TableRow, draw_table
from som_sheets.segments.result import Amounts, Analysis, Segment, Summary
from som_sheets.text import Font

_MOST_COLUMNS = 24
_MOST_OVERLAYS = 12
_MOST_LINES = 30  # Beyond this, each category gives one level fewer.
_OVERLAY_LEVELS = 8
_SEGMENTS_ACROSS = 8
_BAR_PIXELS = 300
_WIDEST_SEGMENT = 300
_FIGURE_PIXELS = 106


class _ProfileLine(NamedTuple):
    name: str
    digits: Digits
    overall: float
    per_segment: Floats
    contrasts: Floats


def draw_segments(page: Page, analysis: Analysis) -> None:
    caption = (
        "Largest first, each named after what sets it apart. “Found again” is how much of a "
        "segment comes back when the map is made again from another start, with a random "
        f"{1 - TRAINED_SHARE:.0%} of the rows left out."
    )
    if any(column.trained and column.is_unnamed for column in analysis.table.columns):
        caption += " Columns without a header go by their letter: add headers for plainer names."
    page.section("The segments", caption)
    colours = segment_colours(len(analysis.segments)).tolist()
    _draw_sizes(page, analysis.segments, colours)
    _draw_profile(page, analysis, colours)


def _draw_sizes(page: Page, segments: Sequence[Segment], colours: Sequence[int]) -> None:
    shares = "0%" if min(segment.share for segment in segments) >= 0.01 else "0.0%"
    columns = [
        TableColumn("No.", 40, "center"),
        TableColumn("Segment", page.width - _BAR_PIXELS - 350),
        TableColumn("Found again", 100, "right", "0%"),
        TableColumn("Rows", 100, "right", "#,##0"),
        TableColumn("Share", 80, "right", shares),
    ]
    rows: list[TableRow] = [
        [
            TableCell(segment.id, colour),
            segment.name,
            segment.stability,
            segment.rows,
            segment.share,
        ]
        for segment, colour in zip(segments, colours, strict=True)
    ]
    bars = page.across(_BAR_PIXELS)
    body = draw_table(page, columns, rows)
    page.picture.style(body._replace(columns=1), Style(bold=True))
    left = LEFT + page.columns - bars
    largest = max(segment.share for segment in segments)
    for row, (segment, colour) in enumerate(zip(segments, colours, strict=True), body.row):
        bar = Box(row, left, 1, ceil(bars * (segment.share / largest)))
        page.picture.style(bar, Style(fill=colour))
    white = Line("solid_thick", WHITE)
    page.picture.border(Box(body.row, left, body.rows, bars), white, ["innerHorizontal"])


def _draw_profile(page: Page, analysis: Analysis, colours: Sequence[int]) -> None:
    shown = most_important(analysis.importance, _MOST_COLUMNS)
    for levels in (3, 2):
        seen: set[bytes] = set()
        lines = [each for at in shown for each in _profile_lines(analysis.planes[at], levels, seen)]
        if len(lines) <= _MOST_LINES:
            break
    for overlay in analysis.overlays[:_MOST_OVERLAYS]:
        own = _profile_lines(overlay.summary, _OVERLAY_LEVELS, set())
        lines += [each._replace(name=f"{each.name} (overlay)") for each in own]
    page.subsection(
        "What is typical of each segment",
        "Averages, and shares of rows, in the table’s own units. Green is above the figure for all "
        "rows and brown is below; the stronger the tint, the larger the gap. The columns that "
        "differ most come first.",
    )
    segments = analysis.segments
    parts = np.array_split(np.arange(len(segments)), ceil(len(segments) / _SEGMENTS_ACROSS))
    longest = max(Font().width(line.name) for line in lines) + 24
    label = min(max(longest, 240), page.width - _FIGURE_PIXELS * (len(parts[0]) + 1), 560)
    spare = page.columns - page.across(label) - page.across(_FIGURE_PIXELS)
    each = min(spare // len(parts[0]), page.across(_WIDEST_SEGMENT)) * page.column_pixels
    if each < _WIDEST_SEGMENT - page.column_pixels:
        label += spare % len(parts[0]) * page.column_pixels  # to end at the margin
    for part in parts:
        if part[0]:
            page.rows(18)
        columns = [TableColumn("Column", label), TableColumn("All rows", _FIGURE_PIXELS, "center")]
        for index in part:
            name = Font(9, bold=True).fit(segments[index].name, each, 6)
            title = f"{segments[index].id}\n{name}"
            columns.append(TableColumn(title, each, "center", fill=colours[index]))
        rows: list[TableRow] = [
            [
                line.name,
                line.overall,
                *map(TableCell, line.per_segment[part].tolist(), tints(line.contrasts[part])),
            ]
            for line in lines
        ]
        body = draw_table(page, columns, rows)
        page.picture.style(Box(body.row - 1, LEFT, 1, body.columns), Style(valign="top"))
        for row, line in enumerate(lines, body.row):
            page.picture.style(body._replace(row=row, rows=1), Style(number=line.digits.pattern))
    if len(shown) < len(analysis.planes):
        remark = f"These are the {len(shown)} of {len(analysis.planes):,} columns that differ most."
        page.paragraph(remark, CAPTION, spacing=8)


def _profile_lines(summary: Summary, levels: int, seen: set[bytes]) -> Iterator[_ProfileLine]:
    """One line for a number, and one for each of a category's levels that differ most.

    A level that many columns share, such as "No internet service", gives way once it is `seen`.
    """
    if isinstance(summary, Amounts):
        name = _with_level(summary.name, summary.level) if summary.level else summary.name
        name += " (median)" * (summary.statistic == "median")
        digits = Digits.suiting([summary.overall, *summary.per_segment], summary.kind)
        yield _ProfileLine(name, digits, summary.overall, summary.per_segment, summary.contrasts)
        return
    spread = np.ptp(np.nan_to_num(summary.per_segment), axis=0)
    keys = [column.tobytes() for column in np.ascontiguousarray(summary.per_unit.T.round(4))]
    repeats = np.array([key in seen for key in keys])
    seen.update(keys)
    for level in sorted(np.lexsort((-spread, repeats))[: min(levels, max(1, (~repeats).sum()))]):
        shares = summary.per_segment[:, level]
        yield _ProfileLine(
            _with_level(summary.name, summary.levels[level]),
            Digits.suiting(shares, "rate"),
            float(summary.overall[level]),
            shares,
            summary.contrasts[:, level],
        )


def _with_level(name: str, level: str) -> str:
    return f"{name} {level}" if name.endswith(("?", ":", ".")) else f"{name}: {level}"
