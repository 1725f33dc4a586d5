"""What can be said of a segment, as values: above or below the rest, with a level or without."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from som_core.arrays import Floats
from som_sheets.segments.result import Amounts, Shares, Summary
from som_sheets.tables.words import fold

# "is" names a level; "has" and "lacks" are the two sides of a flag or of a yes-or-no column;
# "none" is a level that itself says what is absent, such as "No internet service";
# "at_least" and "at_most" name a level on a scale.
Claim = Literal["above", "below", "is", "has", "lacks", "none", "at_least", "at_most"]

ANSWERS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}


@dataclass(frozen=True, eq=False)
class Trait:
    column: int  # among the trained columns
    claim: Claim
    level: str  # or ""
    effects: Floats  # (n_segments,) in standard deviations above the whole table
    shares: Floats  # (n_segments,) of the rows that it is true of; 0 or 1 for amounts
    plane: Floats  # (n_units,)

    @property
    def is_absence(self) -> bool:
        return self.claim in ("lacks", "none") or (self.claim, self.level) == ("is", "0")


def traits_of(column: int, summary: Summary, is_unnamed: bool) -> Iterator[Trait]:
    if not isinstance(summary, Amounts):
        layers = summary.contrasts, summary.per_segment, summary.per_unit
        for index, level in enumerate(summary.levels):
            yield Trait(column, *_claim_of(level), *(layer[:, index] for layer in layers))
        yield from _ranges(column, summary)
        return
    more: tuple[Claim, str]
    less: tuple[Claim, str]
    having, lacking = summary.per_segment, 1 - summary.per_segment
    if summary.kind != "rate":
        more, less = ("above", ""), ("below", "")
        having, lacking = 1.0 * (summary.contrasts >= 0), 1.0 * (summary.contrasts <= 0)
    elif summary.level is not None and summary.other_level is not None:
        more, less = _claim_of(summary.level), _claim_of(summary.other_level)
    elif not is_unnamed:
        more, less = ("has", ""), ("lacks", "")
    else:  # "No column C" would say nothing.
        more, less = ("is", "1"), ("is", "0")
    yield Trait(column, *more, summary.mean_contrasts, having, summary.per_unit)
    yield Trait(column, *less, -summary.mean_contrasts, lacking, summary.per_unit)


def share_contrasts(per_segment: Floats, overall: Floats) -> Floats:
    """Segment less overall, in standard deviations of a 0/1 variable."""
    return (per_segment - overall) / np.sqrt(np.maximum(overall * (1 - overall), 1e-9))


def _ranges(column: int, summary: Shares) -> Iterator[Trait]:
    """From each inner level of a scale to either end."""
    for index in range(1, summary.ordered - 1):
        spans: dict[Claim, slice] = {
            "at_least": slice(index, summary.ordered),
            "at_most": slice(index + 1),
        }
        for claim, span in spans.items():
            shares, plane = summary.per_segment[:, span].sum(1), summary.per_unit[:, span].sum(1)
            effects = np.nan_to_num(share_contrasts(shares, summary.overall[span].sum()))
            yield Trait(column, claim, summary.levels[index], effects, shares, plane)


def _claim_of(level: str) -> tuple[Claim, str]:
    folded = fold(level)
    if folded in ANSWERS:
        return "has" if ANSWERS[folded] else "lacks", ""
    first, *rest = folded.split(maxsplit=2) or [""]
    if first == "no" and len(rest) > 1:
        return "none", level.split(maxsplit=1)[-1]
    return "is", level
