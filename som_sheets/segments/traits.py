"""What can be said of a segment, as values: above or below the rest, with a level or without."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from som_core.arrays import Floats
from som_sheets.segments.result import Amounts, Summary
from som_sheets.tables.words import fold

# "is" names a level; "has" and "lacks" are the two sides of a flag or of a yes-or-no column;
# "none" is a level that itself says what is absent, such as "No internet service".
Claim = Literal["above", "below", "is", "has", "lacks", "none"]

ANSWERS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}


@dataclass(frozen=True, eq=False)
class Trait:
    column: int  # among the trained columns
    claim: Claim
    level: str  # for "is" and "none"
    effects: Floats  # (n_segments,) in standard deviations above the whole table
    shares: Floats  # (n_segments,) of the rows that it is true of; 0 or 1 for amounts
    plane: Floats  # (n_units,)

    @property
    def is_absence(self) -> bool:
        return self.claim in ("lacks", "none") or self.level == "0"


def traits_of(column: int, summary: Summary, has_header: bool) -> Iterator[Trait]:
    if not isinstance(summary, Amounts):
        layers = summary.contrasts, summary.per_segment, summary.per_unit
        for index, level in enumerate(summary.levels):
            yield Trait(column, *_claim_of(level), *(layer[:, index] for layer in layers))
        return
    more: tuple[Claim, str]
    less: tuple[Claim, str]
    having, lacking = summary.per_segment, 1 - summary.per_segment
    if summary.kind != "rate":
        more, less = ("above", ""), ("below", "")
        having, lacking = 1.0 * (summary.contrasts >= 0), 1.0 * (summary.contrasts <= 0)
    elif summary.level is not None and summary.other_level is not None:
        more, less = _claim_of(summary.level), _claim_of(summary.other_level)
    elif has_header:
        more, less = ("has", ""), ("lacks", "")
    else:  # "No column C" would say nothing.
        more, less = ("is", "1"), ("is", "0")
    yield Trait(column, *more, summary.mean_contrasts, having, summary.per_unit)
    yield Trait(column, *less, -summary.mean_contrasts, lacking, summary.per_unit)


def _claim_of(level: str) -> tuple[Claim, str]:
    folded = fold(level)
    if folded in ANSWERS:
        return "has" if ANSWERS[folded] else "lacks", ""
    first, *rest = folded.split(maxsplit=2) or [""]
    if first == "no" and len(rest) > 1:
        return "none", level.split(maxsplit=1)[-1]
    return "is", level
