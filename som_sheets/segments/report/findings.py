"""The top of the report: what was found, in a few plain sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sheets_adapter import Box, Line, Style
from som_sheets.segments.importance import most_important
from som_sheets.segments.report.figures import Digits, percent
from som_sheets.segments.report.page import BODY, CAPTION, LEFT, TITLE, Page, font_of
from som_sheets.segments.report.scales import ACCENT, PANEL
from som_sheets.segments.result import Agreement, Amounts, Analysis, Overlay, Segment
from som_sheets.text import counted, listed, quoted, short

_FINDING = replace(BODY, size=11)
_TOPIC = replace(_FINDING, ink=ACCENT, bold=True)
_STABLE, _FAIRLY_STABLE = 0.8, 0.6  # adjusted Rand index


def draw_findings(page: Page, analysis: Analysis) -> None:
    table = analysis.table
    page.rows(16)
    count = counted(len(analysis.segments), "segment")
    page.paragraph(f"{count} in {short(table.title, 60, keep_end=True)}", TITLE)
    page.paragraph(_scope(analysis), replace(CAPTION, size=10))
    page.rows(12)
    top = page.rows(10).row
    indent, label = page.across(16), page.across(130)
    columns = page.columns - 2 * indent - label
    for topic, text in _findings(analysis):
        height = font_of(_FINDING).height(text, columns * page.column_pixels)
        height = max(height, font_of(_TOPIC).height(topic, label * page.column_pixels))
        row = page.rows(height + 6).row
        page.write(Box(row, LEFT + indent, 1, label), topic, _TOPIC)
        page.write(Box(row, LEFT + indent + label, 1, columns), text, _FINDING)
    card = Box(top, LEFT, page.rows(4).end_row - top, page.columns)
    page.picture.style(card, Style(fill=PANEL))
    page.picture.border(card, Line("solid_thick", ACCENT), ["left"])


def _scope(analysis: Analysis) -> str:
    table = analysis.table
    rows = counted(len(table.source_rows), "row")
    if rolled := table.reconciliation:
        rows += f", one for each {quoted(rolled.group_by)} in {table.rows_read:,} lines,"
    return (
        f"{rows} compared on {counted(len(analysis.planes), 'column')}, with a self-organizing map"
    )


def _findings(analysis: Analysis) -> Iterator[tuple[str, str]]:
    segments = analysis.segments
    yield "Result", f"{_clusters(analysis)} {_stability(analysis)}".strip()
    if len(segments) > 1:
        first, last = ("larger", "smaller") if len(segments) == 2 else ("largest", "smallest")
        sizes = f"The {first} is {_sized(segments[0])}. "
        sizes += f"The {last} is {_sized(segments[-1])}."
        if segments[0].rows == segments[-1].rows:
            sizes = f"Each has {counted(segments[0].rows, 'row')}."
        yield "Segments", sizes
        order = most_important(analysis.importance, 3)
        names = listed([quoted(analysis.planes[index].name) for index in order])
        if len(analysis.planes) > 3:
            yield "Differences", f"The segments differ most in {names}."
    for overlay in analysis.overlays[:2]:
        yield (
            font_of(_TOPIC).fit(overlay.summary.name, 120, 2),
            " ".join(overlay_sentences(analysis, overlay)),
        )
    if remarks := " ".join(_remarks(analysis)):
        yield "Worth a look", remarks


def _sized(segment: Segment) -> str:
    rows = counted(segment.rows, "row")
    return f"{quoted(segment.name)}, with {rows} ({percent(segment.share)})"


def _clusters(analysis: Analysis) -> str:
    count = len(analysis.segments)
    if count == 1:
        return "The rows are too much alike to be split: the data has no real clusters."
    asked = ", the number asked for" * analysis.count_was_given
    return {
        "clear": f"The rows fall into {count} clear segments{asked}.",
        "weak": f"The rows fall into {count} segments{asked}. They overlap in places, so a row "
        "near a border could belong to either side.",
        "none": "The data shows no real clusters: any groups in it run into each other without a "
        f"gap. The {count} segments are handy slices of one cloud of rows, like age bands.",
        "unknown": f"The rows are sorted into {count} segments{asked}. There are too few rows to "
        "tell whether these are real clusters or slices of one cloud.",
    }[analysis.clusters]


def _stability(analysis: Analysis) -> str:
    if len(analysis.segments) == 1:
        return ""
    if analysis.stability >= _STABLE:
        return "Repeat runs find much the same segments."
    if analysis.stability >= _FAIRLY_STABLE:
        return "Repeat runs find similar segments, with some rows moved."
    return "Repeat runs divide the rows differently, so treat the borders with caution."


def _remarks(analysis: Analysis) -> Iterator[str]:
    table = analysis.table
    if unusual := int(analysis.placement.unusual.sum()):
        verb = "is" if unusual == 1 else "are"
        yield f"{counted(unusual, 'row')} {verb} unlike the rest: see “The most unusual rows”."
    if left_out := sum(len(part.rows) for part in table.left_out):
        rows = counted(left_out, "line" if table.reconciliation else "row")
        was = "was" if left_out == 1 else "were"
        share = percent(left_out / table.rows_read)
        yield f"{rows} ({share}) {was} left out, for reasons given at the end."


def overlay_sentences(analysis: Analysis, overlay: Overlay, in_full: bool = False) -> Iterator[str]:
    summary, agreement = overlay.summary, overlay.agreement
    name = quoted(summary.name)
    if isinstance(summary, Amounts):
        yield _extremes(summary, analysis.segments)
        if not in_full:
            return
    if agreement:
        yield f"{name} {_fit(agreement)}"
    if agreement and in_full:
        yield (
            f"Guessing from the other rows in the same cell is right {percent(agreement.accuracy)} "
            f"of the time; always guessing the commonest value is right "
            f"{percent(agreement.baseline)} of the time."
        )
        yield (
            f"Agreement with the segments is {agreement.adjusted_rand:z.2f} (adjusted Rand index: "
            "1 is the same grouping, 0 is chance)."
        )


def _extremes(summary: Amounts, segments: Sequence[Segment]) -> str:
    name, values = quoted(summary.name), summary.per_segment
    if np.isnan(values).all():
        return f"{name} has no value in the mapped rows."
    words = Digits.suiting([summary.overall, *values], summary.kind).text
    low, high = int(np.nanargmin(values)), int(np.nanargmax(values))
    overall = words(summary.overall)
    if summary.level:
        start = f"{name} is {quoted(summary.level)} in {overall} of all rows. The share is"
    elif summary.kind == "rate":
        start = f"{name} is 1 in {overall} of all rows. The share is"
    else:
        average = "median" if summary.statistic == "median" else "average"
        start = f"The {average} of {name} is {overall}. It is"
    if words(values[low]) == words(values[high]):
        return f"{start} the same in every segment."
    return (
        f"{start} highest in segment {high + 1}, {quoted(segments[high].name)}, at "
        f"{words(values[high])}, and lowest in segment {low + 1}, at {words(values[low])}."
    )


def _fit(agreement: Agreement) -> str:
    errors_saved = (agreement.accuracy - agreement.baseline) / max(1 - agreement.baseline, 1e-9)
    if agreement.adjusted_rand >= 0.7:
        return "matches the segments closely, though the map never saw it."
    if errors_saved >= 0.6:
        segments = (
            "partly follow it" if agreement.adjusted_rand >= 0.3 else "divide the rows otherwise"
        )
        return f"is easy to guess from a row’s place on the map. The segments {segments}."
    if errors_saved >= 0.1 or agreement.adjusted_rand >= 0.2:
        return "can partly be guessed from a row’s place on the map."
    return "is hard to guess from a row’s place on the map."
