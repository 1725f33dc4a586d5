"""Which level of an outcome is the event: the one whose rate is told."""

import re
from collections.abc import Sequence

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Indices
from som_sheets.tables.words.outcomes import outcome_likelihood

_ENOUGH_CASES, _ENOUGH_SHARE = 20, 0.01  # for one of several levels to be worth explaining
_NEGATED = re.compile(words.phrases("negation") + r"\b")


def event_level(header: str, levels: Sequence[str], counts: Indices) -> int:
    """The level that says yes, or else the rarest, of those that have enough rows."""
    enough = min(max(_ENOUGH_CASES, _ENOUGH_SHARE * counts.sum()), np.sort(counts)[-2])
    enough = enough if len(counts) > 2 else 0
    is_flag = set(levels) == {"0", "1"}

    def merit(at: int) -> tuple[bool, int, int, str]:
        says = int(levels[at]) if is_flag else _affirmation(levels[at], header)
        return counts[at] >= enough, says, -counts[at], levels[at]

    return max(range(len(counts)), key=merit)


def _affirmation(level: str, header: str) -> int:
    """Highest for "Yes", then for an event such as "Churned". Lowest for "No" and "Not churned"."""
    plain = words.plain(level)
    if plain in words.YES or (plain in words.TICK and not plain.isdecimal()):
        return 3
    if plain in words.NO or plain == "n" or _NEGATED.search(words.spaced(level)):
        return -1
    likelihood = None if plain.isdecimal() else outcome_likelihood(level)
    return 2 if likelihood == "sure" or plain == words.plain(header) else int(bool(likelihood))
