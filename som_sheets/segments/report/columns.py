"""Which columns and levels a tab shows first, when it cannot show them all."""

import numpy as np

from som_sheets.segments.importance import most_important
from som_sheets.segments.result import Analysis, Shares


def driving(analysis: Analysis) -> list[int]:
    """The planes of the outcome's drivers. No tab leaves one out."""
    return [driver.plane for driver in analysis.outcome.drivers] if analysis.outcome else []


def ranked(analysis: Analysis) -> list[int]:
    """All planes: the drivers, then by how much they differ between segments."""
    by_importance = most_important(analysis.importance, len(analysis.planes))
    return list(dict.fromkeys([*driving(analysis), *by_importance]))


def ranked_levels(summary: Shares) -> list[int]:
    """By how much they differ between segments."""
    spread = np.ptp(np.nan_to_num(summary.per_segment), axis=0)
    return [int(level) for level in np.argsort(-spread, kind="stable")]


def with_level(name: str, level: str | None) -> str:
    if level is None:
        return name
    return f"{name} {level}" if name.endswith(("?", ":", ".")) else f"{name}: {level}"
