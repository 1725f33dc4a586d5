"""The segments as lines of text, for a terminal or a notebook."""

from collections.abc import Iterator, Sequence

from som_sheets.segments.facts import SegmentFacts
from som_sheets.text import HALF_UP, counted, short

_LONGEST = 400  # characters of a name or a rule


def segment_lines(segments: Sequence[SegmentFacts]) -> Iterator[str]:
    """A header, then each segment's figures and name, with its rule below the name."""
    columns = [[header, *cells] for header, cells in _figures(segments).items() if any(cells)]
    padded = [[cell.rjust(max(map(len, cells))) for cell in cells] for cells in columns]
    header, *lines = map("  ".join, zip(*padded, strict=True))
    yield f"{header}  Name"
    for line, each in zip(lines, segments, strict=True):
        yield f"{line}  {short(each.name, _LONGEST, keep_end=True)}"
        if each.rule:
            yield f"{' ' * len(line)}    {short(each.rule, _LONGEST)}{_catch(each)}"


def _figures(segments: Sequence[SegmentFacts]) -> dict[str, list[str]]:
    def written(field: str, spec: str) -> list[str]:
        values = (getattr(each, field) for each in segments)
        return ["" if value is None else format(value, spec) for value in values]

    total, groups = sum(each.rows for each in segments), {each.group for each in segments}
    shows_groups = 1 < len(groups) < len(segments) or None in groups
    largest = max(abs(each.mean or 0) for each in segments)
    return {
        "Segment": written("id", "d"),
        "Group": [it or "several" for it in written("group", "d")] if shows_groups else [],
        "Rows": written("rows", ",") if total else [],
        "Share": [f"{HALF_UP * each.rows / total:.0%}" for each in segments if total],
        "Spend": written("spend", ",.0f"),
        "Of spend": written("spend_share", ".0%"),
        "Rate": written("rate", ".1%"),
        "Mean": written("mean", ",.0f" if largest >= 1000 else ".4g"),
        "Lift": written("lift", ".2f"),
    }


def _catch(segment: SegmentFacts) -> str:
    if segment.caught is None or segment.others is None:
        return ""
    return f" (catches {segment.caught:,} of them, and {counted(segment.others, 'other')})"
