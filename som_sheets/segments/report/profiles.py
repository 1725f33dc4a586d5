"""The Profiles tab: each segment's typical values against the whole table's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from sheets_adapter import Box, Line, NewTab, Style, Value
from som_core.arrays import Floats, Indices
from som_sheets.drawing.colours import inks
from som_sheets.segments.report.columns import driving, ranked, ranked_levels
from som_sheets.segments.report.figures import Digits
from som_sheets.segments.report.page import CAPTION, WIDTH, Page
from som_sheets.segments.report.scales import RULE, segment_colours, tints
from som_sheets.segments.report.tables import HEADER
from som_sheets.segments.result import Amounts, Analysis, Outcome, Summary
from som_sheets.segments.summaries import share_contrasts
from som_sheets.segments.titles import KINDS, PROFILES
from som_sheets.tables.model import Column
from som_sheets.text import PADDING, Font

_MOST_FIGURES, _FEWEST_LINES = 1500, 60  # but for what the names and the drivers need
_MOST_OVERLAYS, _FEW_LEVELS = 12, 8
_LEAST_WIDTH, _MOST_WIDTH = 84, 170  # of a segment's column
_NOTABLE_BLANKS = 0.05  # of the rows of any segment
_FILTER_BUTTON = 20
_FONT = Font(9)


class _Line(NamedTuple):
    column: str
    figure: str
    digits: Digits
    overall: float
    per_segment: Floats
    contrasts: Floats


def profiles_tab(analysis: Analysis) -> NewTab:
    segments, (lines, left_out) = analysis.segments, _chosen_lines(analysis)
    labels = [
        _width([line.column for line in lines], 280),
        _width([it.figure for it in lines], 190),
    ]
    each = int(
        np.clip((WIDTH - sum(labels) - _LEAST_WIDTH) // len(segments), _LEAST_WIDTH, _MOST_WIDTH)
    )
    page = Page([])
    page.widths = [*labels, _LEAST_WIDTH, *[each] * len(segments)]
    picture, bold = page.picture, Font(9, bold=True)

    names = [bold.fit(f"{segment.id}. {segment.name}", each, 8) for segment in segments]
    header: list[Value] = ["Column", "Figure", "All rows", *names]
    page.rows(max(bold.height(name, each) for name in names) + _FILTER_BUTTON)
    rows: list[list[Value]] = []
    for line in lines:
        texts = [_FONT.fit(text, room, 4) for text, room in zip(line[:2], labels, strict=True)]
        page.rows(max(21, *map(_FONT.height, texts, labels)))
        figures = np.append(line.overall, line.per_segment).round(line.digits.places + 2)
        rows.append([*texts, *figures.tolist()])
    box = picture.block(0, 0, [header, *rows], style=Style(size=9, valign="middle"))
    picture.filter = box
    picture.style(box._replace(columns=2), Style(wrap="wrap"))
    picture.style(box._replace(rows=1), HEADER)
    picture.style(box._replace(rows=1), Style(wrap="wrap", valign="top"))
    picture.style(Box(0, 2, box.rows, box.columns - 2), Style(align="center"))
    colours = segment_colours(analysis)
    picture.block(0, 3, fills=[colours], inks=[inks(colours)])
    picture.block(1, 3, fills=[tints(line.contrasts) for line in lines])
    picture.border(box, Line("solid", RULE), ["innerHorizontal", "bottom"])
    first = 1
    for pattern, run in groupby(line.digits.pattern for line in lines):
        figure_rows = Box(first, 2, len(list(run)), box.columns - 2)
        picture.style(figure_rows, Style(number=pattern))
        first = figure_rows.end_row

    notes = [
        "Averages, and shares of rows, in the table’s own units, the most telling first.",
        "Green is above the figure for all rows, and brown below. A stronger tint is a larger gap.",
        *[f"{left_out:,} columns that differ less between segments are left out."] * bool(left_out),
    ]
    picture.block(box.end_row + 1, 2, [[note] for note in notes], style=CAPTION)
    return NewTab(KINDS[PROFILES], page.finish(), PROFILES, frozen_rows=1, frozen_columns=2)


def _width(texts: Sequence[str], most: int) -> int:
    return int(np.clip(max(_FONT.width(text[:80]) for text in texts) + PADDING + 4, 90, most))


def _chosen_lines(analysis: Analysis) -> tuple[list[_Line], int]:
    """And the number of columns without a line."""
    needed: dict[int, set[int]] = defaultdict(set, {at: set() for at in driving(analysis)})
    for mention in (each for segment in analysis.segments for each in segment.mentions):
        needed[mention.plane].update(mention.levels)
    lines, columns = [], {column.name: column for column in analysis.table.columns}

    def lines_of(summary: Summary, most: int, needed: set[int]) -> list[_Line]:
        own = list(_lines(summary, most, needed))
        return _with_blanks(own, columns.get(summary.name), analysis.placement.segments)

    if outcome := analysis.outcome:
        figure = outcome.level or ("share with 1" if outcome.kind == "rate" else "mean")
        digits = Digits.suiting([outcome.overall, *outcome.per_segment], outcome.kind)
        figures = outcome.overall, outcome.per_segment, _outcome_contrasts(outcome)
        lines.append(_Line(f"{outcome.name} (outcome)", figure, digits, *figures))
    for overlay in analysis.overlays[:_MOST_OVERLAYS]:
        own = lines_of(overlay.summary, _FEW_LEVELS, set())
        lines += [line._replace(column=f"{line.column} (overlay)") for line in own]
    room, left_out = max(_FEWEST_LINES, _MOST_FIGURES // len(analysis.segments)), 0
    for at in ranked(analysis):
        if room > 0 or at in needed:
            own = lines_of(analysis.planes[at], max(room // 2, _FEW_LEVELS), needed.get(at, set()))
            lines += own
            room -= len(own)
        else:
            left_out += 1
    return lines, left_out


def _with_blanks(lines: list[_Line], column: Column | None, segments: Indices) -> list[_Line]:
    """A column's figures are of the rows that have a value, so many blanks get a line too."""
    if column is None or not column.blanks:
        return lines
    sizes = np.bincount(segments)
    blanks = np.bincount(segments[column.blank_rows()], minlength=len(sizes))
    shares, overall = blanks[1:] / np.maximum(sizes[1:], 1), blanks.sum() / len(segments)
    if shares.max() < _NOTABLE_BLANKS:
        return lines
    figures = float(overall), shares, share_contrasts(shares, overall)
    return [
        *(line._replace(figure=f"{line.figure} (of non-blanks)") for line in lines),
        _Line(column.name, "blank", Digits("rate"), *figures),
    ]


def _outcome_contrasts(outcome: Outcome) -> Floats:
    """The segment furthest from the overall figure gets a strong tint."""
    gaps: Floats = np.nan_to_num(outcome.per_segment - outcome.overall)
    return gaps * (outcome.verdict != "unpredictable") / float(np.abs(gaps).max() or 1)


def _lines(summary: Summary, most: int, needed: set[int]) -> Iterator[_Line]:
    """One for a number, and one for each of a category's levels that differ most."""
    if isinstance(summary, Amounts):
        figure = summary.level or ("share with 1" if summary.kind == "rate" else summary.statistic)
        digits = Digits.suiting([summary.overall, *summary.per_segment], summary.kind)
        figures = summary.overall, summary.per_segment, summary.contrasts
        yield _Line(summary.name, figure, digits, *figures)
        return
    for level in sorted({*ranked_levels(summary)[:most], *needed}):
        shares = summary.per_segment[:, level]
        figures = float(summary.overall[level]), shares, summary.contrasts[:, level]
        yield _Line(summary.name, summary.levels[level], Digits.suiting(shares, "rate"), *figures)
