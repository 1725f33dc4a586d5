"""The segments in figures: their sizes, and their typical values against the whole table's."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from sheets_adapter import Box, Line, Style
from som_core.arrays import Floats
from som_core.segments import TRAINED_SHARE
from som_sheets.drawing.colours import WHITE
from som_sheets.segments.report.figures import Digits
from som_sheets.segments.report.page import CAPTION, LEFT, Page
from som_sheets.segments.report.planes import most_telling
from som_sheets.segments.report.scales import segment_colours, tints
from som_sheets.segments.report.tables import Cell, Field, Row, draw_table
from som_sheets.segments.report.text import Font
from som_sheets.segments.result import Amounts, Analysis, Segment, Summary
from som_sheets.segments.traits import is_unnamed

_MOST_COLUMNS = 24
_MOST_OVERLAYS = 12
_MOST_LINES = 30  # Beyond this, each category gives one level fewer.
_OVERLAY_LEVELS = 8
_SEGMENTS_ACROSS = 8
_BAR_PIXELS = 300
_WIDEST_SEGMENT = 300
_FIGURE_PIXELS = 106


class _Trait(NamedTuple):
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
    if any(column.trained and is_unnamed(column) for column in analysis.table.columns):
        caption += " Columns without a header go by their letter: add headers for plainer names."
    page.section("The segments", caption)
    colours = segment_colours(len(analysis.segments)).tolist()
    _draw_sizes(page, analysis.segments, colours)
    _draw_profile(page, analysis, colours)


def _draw_sizes(page: Page, segments: Sequence[Segment], colours: Sequence[int]) -> None:
    shares = "0%" if min(segment.share for segment in segments) >= 0.01 else "0.0%"
    fields = [
        Field("No.", 40, "center"),
        Field("Segment", page.width - _BAR_PIXELS - 350),
        Field("Found again", 100, "right", "0%"),
        Field("Rows", 100, "right", "#,##0"),
        Field("Share", 80, "right", shares),
    ]
    rows: list[Row] = [
        [Cell(segment.id, colour), segment.name, segment.stability, segment.rows, segment.share]
        for segment, colour in zip(segments, colours, strict=True)
    ]
    bars = page.across(_BAR_PIXELS)
    body = draw_table(page, fields, rows)
    page.picture.style(body._replace(columns=1), Style(bold=True))
    left = LEFT + page.columns - bars
    largest = max(segment.share for segment in segments)
    for row, (segment, colour) in enumerate(zip(segments, colours, strict=True), body.row):
        bar = Box(row, left, 1, ceil(bars * (segment.share / largest)))
        page.picture.style(bar, Style(fill=colour))
    white = Line("solid_thick", WHITE)
    page.picture.border(Box(body.row, left, body.rows, bars), white, ["innerHorizontal"])


def _draw_profile(page: Page, analysis: Analysis, colours: Sequence[int]) -> None:
    shown = most_telling(analysis, _MOST_COLUMNS)
    for levels in (3, 2):
        seen: set[bytes] = set()
        traits = [each for at in shown for each in _traits(analysis.planes[at], levels, seen)]
        if len(traits) <= _MOST_LINES:
            break
    for overlay in analysis.overlays[:_MOST_OVERLAYS]:
        own = _traits(overlay.summary, _OVERLAY_LEVELS, set())
        traits += [each._replace(name=f"{each.name} (overlay)") for each in own]
    page.subsection(
        "What is typical of each segment",
        "Averages, and shares of rows, in the table’s own units. Green is above the figure for all "
        "rows and brown is below; the stronger the tint, the larger the gap. The columns that "
        "differ most come first.",
    )
    segments = analysis.segments
    parts = np.array_split(np.arange(len(segments)), ceil(len(segments) / _SEGMENTS_ACROSS))
    longest = max(Font().width(trait.name) for trait in traits) + 24
    label = min(max(longest, 240), page.width - _FIGURE_PIXELS * (len(parts[0]) + 1), 560)
    spare = page.columns - page.across(label) - page.across(_FIGURE_PIXELS)
    each = min(spare // len(parts[0]), page.across(_WIDEST_SEGMENT)) * page.column_pixels
    if each < _WIDEST_SEGMENT - page.column_pixels:
        label += spare % len(parts[0]) * page.column_pixels  # to end at the margin
    for part in parts:
        if part[0]:
            page.rows(18)
        fields = [Field("Column", label), Field("All rows", _FIGURE_PIXELS, "center")]
        for index in part:
            name = Font(9, bold=True).fit(segments[index].name, each, 6)
            title = f"{segments[index].id}\n{name}"
            fields.append(Field(title, each, "center", fill=colours[index]))
        rows: list[Row] = [
            [
                trait.name,
                trait.overall,
                *map(Cell, trait.per_segment[part].tolist(), tints(trait.contrasts[part])),
            ]
            for trait in traits
        ]
        body = draw_table(page, fields, rows)
        page.picture.style(Box(body.row - 1, LEFT, 1, body.columns), Style(valign="top"))
        for row, trait in enumerate(traits, body.row):
            page.picture.style(body._replace(row=row, rows=1), Style(number=trait.digits.pattern))
    if len(shown) < len(analysis.planes):
        remark = f"These are the {len(shown)} of {len(analysis.planes):,} columns that differ most."
        page.paragraph(remark, CAPTION, spacing=8)


def _traits(summary: Summary, levels: int, seen: set[bytes]) -> Iterator[_Trait]:
    """One line for a number, and one for each of a category's most telling levels.

    A level that many columns share, such as "No internet service", gives way once it is `seen`.
    """
    if isinstance(summary, Amounts):
        name = _with_level(summary.name, summary.level) if summary.level else summary.name
        name += " (median)" * (summary.statistic == "median")
        digits = Digits.suiting([summary.overall, *summary.per_segment], summary.kind)
        yield _Trait(name, digits, summary.overall, summary.per_segment, summary.contrasts)
        return
    spread = np.ptp(np.nan_to_num(summary.per_segment), axis=0)
    keys = [column.tobytes() for column in np.ascontiguousarray(summary.per_unit.T.round(4))]
    repeats = np.array([key in seen for key in keys])
    seen.update(keys)
    for level in sorted(np.lexsort((-spread, repeats))[: min(levels, max(1, (~repeats).sum()))]):
        shares = summary.per_segment[:, level]
        yield _Trait(
            _with_level(summary.name, summary.levels[level]),
            Digits.suiting(shares, "rate"),
            float(summary.overall[level]),
            shares,
            summary.contrasts[:, level],
        )


def _with_level(name: str, level: str) -> str:
    return f"{name} {level}" if name.endswith(("?", ":", ".")) else f"{name}: {level}"
