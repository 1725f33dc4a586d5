"""The Method tab: how far to trust the map, its unusual rows, and every decision taken."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sheets_adapter import Box, Picture, Style, Value
from som_sheets.segments.report.figures import Digits
from som_sheets.segments.report.findings import without_flags
from som_sheets.segments.report.page import LEFT, Page
from som_sheets.segments.report.scales import segment_colours
from som_sheets.segments.report.tables import TableColumn, TextTable, draw_chips
from som_sheets.segments.result import Analysis
from som_sheets.segments.wording import sentences
from som_sheets.tables.decisions import rows_named
from som_sheets.tables.model import Column
from som_sheets.tables.transactions.schemas import Reconciliation
from som_sheets.text import Font, counted, listed, quoted, short

_FOUND_AGAIN = "How much of a segment comes back in repeat runs. 1 is all of it."
_OTHERS = "The numbers of groups that were tried. To use one, ask for it as segments."
_HIDDEN = (
    "Model holds the map. Snapshot holds every mapped row’s values in the columns that were used, "
    "without names, ids or ignored columns, so that the result can be explored and revised."
)
_WIDTHS = (186, 364, 84, 84, 62, 56, 62)
_MOST_NAMES = 400  # in one group of columns
_NAMES_PIXELS = 4000  # of names in one cell


def draw_method(analysis: Analysis) -> Picture:
    page = Page(_WIDTHS)
    page.title(
        "Method", "How far to trust the result, and how it was made. The source was not changed."
    )
    _draw_quality(page, analysis)
    _draw_terms(page, analysis)
    _draw_unusual_rows(page, analysis)
    _draw_decisions(page, analysis)
    table = analysis.table
    if table.reconciliation and table.reconciliation.parts:
        _draw_reconciliation(page, table.reconciliation)
    if table.left_out:
        noun = "Lines" if table.reconciliation else "Rows"
        page.section(f"{noun} left out", "The Left out tab lists them one by one.")
        parts = [(part.reason, rows_named(part.rows), len(part.rows)) for part in table.left_out]
        _draw_table(page, {"Reason": None, "Where": None, noun: "#,##0"}, parts)
    for heading, columns in (
        ("Columns of the source", table.line_columns),
        ("Columns after the roll-up" if table.line_columns else "Columns", table.columns),
    ):
        if columns:
            page.section(heading)
            _draw_table(page, dict.fromkeys(["Why", "Columns", "Role"]), list(_roles(columns)))
    return page.finish()


def _draw_table(
    page: Page, patterns: dict[str, str | None], rows: Sequence[Sequence[Value]]
) -> Box:
    """`patterns` has each column's title, with a pattern for figures."""
    columns = zip(patterns.items(), zip(*rows, strict=True), strict=False)
    table = [TableColumn(title, cells, pattern) for (title, pattern), cells in columns]
    return TextTable(table).draw(page)


def _draw_quality(page: Page, analysis: Analysis) -> None:
    quality, counts = analysis.quality, sorted(analysis.rerun_counts)
    rows = [
        (
            "Separation (silhouette)",
            "How much nearer rows are to their own segment than to the next. 1 is fully apart.",
            analysis.silhouette,
        ),
        (
            "Stability (adjusted Rand index)",
            "Agreement with repeat runs on resampled rows. 1 is identical, and 0 is chance.",
            analysis.stability,
        ),
        (
            "Stability of the number",
            "The share of repeat runs that chose as many segments."
            + f" They chose {listed(map(str, counts), 12)}." * bool(counts),
            None if analysis.count_was_given else analysis.count_stability,
        ),
        (
            "Disorder (topographic error)",
            "The share of rows whose two best units are not neighbours. Near 0 is best.",
            quality.topographic_error,
        ),
        (
            "Fit (quantization error)",
            "The average distance from a row to its unit. Compare it only between runs on this "
            "table.",
            quality.quantization_error,
        ),
        *(
            (
                f"Agreement with {quoted(name)}",
                "The adjusted Rand index with the segments, or the groups if that is higher. "
                "1 is the same grouping, and 0 is chance.",
                rand,
            )
            for name, rand in analysis.agreement.items()
        ),
    ]
    for index, each in enumerate(it for it in analysis.segments if it.stability is not None):
        rows.append((f"Found again: segment {each.id}", _FOUND_AGAIN * (not index), each.stability))
    for index, (count, score) in enumerate(sorted(analysis.scores.items())):
        rows.append((f"Separation with {counted(count, 'group')}", _OTHERS * (not index), score))
    known = [row for row in rows if row[2] is not None]
    _draw_table(page, {"Measure": None, "How to read it": None, "Value": "0.00"}, known)


def _draw_terms(page: Page, analysis: Analysis) -> None:
    terms = {term.word: term for segment in analysis.segments for term in segment.terms}
    if terms:
        page.section(
            "Words for customers",
            "Each fits two thirds or more of a segment so named. It may fit customers in other "
            "segments too.",
        )
        rows = [(term.word.capitalize(), term.meaning, term.total) for term in terms.values()]
        _draw_table(page, {"Word": None, "Meaning here": None, "Customers in all": "#,##0"}, rows)


def _draw_unusual_rows(page: Page, analysis: Analysis) -> None:
    shown, total = analysis.unusual_rows, int(analysis.placement.unusual.sum())
    if not shown:
        page.section(
            "The most unusual rows", "None: every row is just like the others near it on the map."
        )
        return
    page.section("The most unusual rows", _about_unusual(len(shown), total, analysis))
    names, table = analysis.row_names, analysis.table
    source_rows = [int(table.source_rows[each.row]) for each in shown]
    segments = [int(analysis.placement.segments[each.row]) for each in shown]
    rows = [
        (
            str(names[each.row]) if names else f"Row {source_row}",
            *(each.column, each.value, each.expected, each.distance, source_row, segment),
        )
        for each, source_row, segment in zip(shown, source_rows, segments, strict=True)
    ]
    patterns = {"Name or id": None, "Stands out most in": None}
    figures = {"Its value": "#,##0", "Typical nearby": "#,##0", "Distance": "#,##0.00"}
    places = {"First line" if table.reconciliation else "Source row": "0", "Segment": "0"}
    body = _draw_table(page, {**patterns, **figures, **places}, rows)
    for row, each in enumerate(shown, body.row):
        numbers = [value for value in (each.value, each.expected) if not isinstance(value, str)]
        pattern = Digits.suiting(numbers, "date" if each.is_date else "number").pattern
        if numbers and pattern != "#,##0":
            page.picture.style(Box(row, LEFT + 2, 1, 2), Style(number=pattern))
    if total:
        page.picture.style(Box(body.row, LEFT + 4, min(total, len(shown))), Style(bold=True))
    colours = segment_colours(analysis)
    draw_chips(page, body.row, LEFT + 6, [colours[segment - 1] for segment in segments])


def _about_unusual(shown: int, total: int, analysis: Analysis) -> str:
    start = (
        "The rows furthest from what is typical of their part of the map. A distance over "
        f"{analysis.unusual_distance:.2f} counts as unusual, and may be a special case or a slip."
    )
    if not total:
        return f"{start} No row is that far."
    if total > shown:
        return f"{start} There are {total:,} such rows, and the Rows tab marks them all."
    return f"{start} Such distances are in bold."


def _draw_decisions(page: Page, analysis: Analysis) -> None:
    table = analysis.table
    page.section("What was decided")
    again = "map" if analysis.revision else "report"
    related = [f"Counted as one: {listed(map(quoted, names), 12)}." for names in analysis.related]
    seed = [f"{analysis.seed}. The same table, options and seed give the same {again}."]
    steps = {
        "Revision": sentences(analysis.revision),
        "Source": [f"{quoted(table.title)}."],
        "Reading": list(map(without_flags, [*table.notices, *table.decisions])),
        "Map": [f"{analysis.shape}, with {len(analysis.hits):,} units."],
        "Related columns": related[:_MOST_NAMES],
        "Method": sentences([*analysis.notices, *analysis.decisions]),
        "Seed": [] if analysis.seed is None else seed,
        "Hidden tabs": [_HIDDEN],
    }
    if any(column.trained and column.is_unnamed for column in table.columns):
        steps["Reading"].append("Columns without a header go by their letter.")
    rows = [
        (None if index else step, text)
        for step, texts in steps.items()
        for index, text in enumerate(dict.fromkeys(texts))
    ]
    _draw_table(page, dict.fromkeys(["Step", "Decision"]), rows)


def _draw_reconciliation(page: Page, rolled: Reconciliation) -> None:
    page.section(
        "From lines to rows",
        f"The purchases, less their returns, became one row for each {quoted(rolled.group_by)}. "
        "The parts add up to the source.",
    )
    figures = {"Lines": "#,##0"} | ({} if rolled.source.amount is None else {"Amount": "#,##0.00"})
    parts = [(None, part.what, part.lines or None, part.amount) for part in rolled.parts]
    sums = [("In all", rolled.source.what, rolled.source.lines or None, rolled.source.amount)]
    if rolled.total is not None:
        sums.append(("", "Customers’ total spend", None, rolled.total))
    body = _draw_table(page, {"": None, "Part": None, **figures}, [*parts, *sums])
    page.picture.style(
        body._replace(row=body.end_row - len(sums), rows=len(sums)), Style(bold=True)
    )
    if rolled.statuses:
        page.section("Statuses", "A line is rolled up only if all its statuses count.")
        rows = [
            (
                f"{short(it.column)}: {short(it.status)}",
                "Return" if it.is_return else "Yes" if it.counts else "No",
                it.lines,
                it.amount,
            )
            for it in rolled.statuses
        ]
        _draw_table(page, {"Status": None, "Counts": None, **figures}, rows)


def _roles(columns: Sequence[Column]) -> Iterator[tuple[str, str, str]]:
    """Columns that have the same role for the same reason share a few lines."""
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for column in columns:
        role = {"ignore": "left out"}.get(column.role, column.role).capitalize()
        groups[role, column.reason].append(short(column.name, 200, keep_end=True))
    font = Font()
    ordered = sorted(groups.items(), key=lambda group: group[0][0])
    for (role, reason), names in ordered[:_MOST_NAMES]:
        lines: list[list[str]] = [[]]
        used = 0.0
        for name in names[:_MOST_NAMES]:
            if used > _NAMES_PIXELS:
                lines.append([])
                used = 0
            lines[-1].append(name)
            used += font.width(name) + 16
        if len(names) > _MOST_NAMES:
            lines[-1].append(f"and {len(names) - _MOST_NAMES:,} more")
        for line in lines:
            yield reason, "; ".join(line), role
