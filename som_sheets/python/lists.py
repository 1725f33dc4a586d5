"""The facts of a reply as columns, for DataFrames."""

from collections.abc import Sequence

from som_sheets.schemas import Message
from som_sheets.segments.facts import SegmentFacts
from som_sheets.segments.lists import GROUP, SEGMENT, SEGMENT_NAME, ListColumn


def facts_list(kind: type[Message], facts: Sequence[Message]) -> list[ListColumn]:
    """A column for each field."""
    return [
        ListColumn(
            name,
            [getattr(each, name) for each in facts],
            is_real=field.annotation in (float, float | None),
        )
        for name, field in kind.model_fields.items()
    ]


def segments_list(segments: Sequence[SegmentFacts]) -> list[ListColumn]:
    """Without the figures that no segment has. Sizes are among those, if no row is known."""
    ids, names, sizes, groups, rules, *figures = facts_list(SegmentFacts, segments)
    columns = [ids._replace(header=SEGMENT), names._replace(header=SEGMENT_NAME)]
    if total := sum(each.rows for each in segments):
        shares = [each.rows / total for each in segments]
        columns += [sizes._replace(header="Rows"), ListColumn("Share", shares, is_real=True)]
    columns += [groups._replace(header=GROUP), rules._replace(header="Rule")]
    return columns + [
        column._replace(header=column.header.replace("_", " ").capitalize())
        for column in figures
        if any(cell is not None for cell in column.cells)
    ]
