"""Headers that are numbers: years, wavelengths, question numbers."""

import numpy as np

from som_sheets.tables.arrays import Floats
from som_sheets.tables.layout.outline import Outline
from som_sheets.tables.values.forms import NUMBER, WORD


def is_series(outline: Outline, row: int, *, has_rival: bool) -> bool:
    """Whether the row's numbers name their columns. A rival is a header in words above it."""
    if has_rival and is_numbering(outline, row):
        return True
    columns = np.flatnonzero((outline.kinds[:, row] == NUMBER) & (outline.types == NUMBER))
    others = outline.bulk[outline.bulk > row]
    if not len(columns) or not len(others):
        return False
    numbers = _numbers(outline, row, columns)
    steps = np.diff(numbers)
    even = len(numbers) > 2 and steps[0] != 0 and np.allclose(steps, steps[0])
    if not (_are_years(numbers) or even or (len(numbers) > 5 and (steps > 0).all())):
        return False
    below = np.array([_numbers(outline, at, columns) for at in others[:: len(others) // 20 + 1]])
    if _are_years(numbers):
        if np.mean([_are_years(other) for other in below]) > 0.3:
            return False
        if len(numbers) > 1 and (even or np.isin(np.abs(steps), (1, 5, 10)).all()):
            return not has_rival or len(numbers) > 2 or _stands_out(numbers, below)
        if has_rival:
            return len(numbers) > 1 and _stands_out(numbers, below)
        return len(numbers) > 2 or bool(outline.names[row]) or _stands_out(numbers, below)
    if has_rival:
        return False
    if np.mean((np.diff(below) * np.sign(steps[0]) > 0).all(axis=1)) > 0.3:
        return bool(even and len(numbers) > 4 and _stands_out(numbers, below))
    return len(numbers) > 4 or bool(outline.names[row]) or _stands_out(numbers, below)


def is_numbering(outline: Outline, row: int) -> bool:
    """Some tables number all their columns, those of text too, below the header."""
    numbers = _numbers(outline, row, np.flatnonzero(outline.types))
    return WORD in outline.types and len(numbers) > 2 and bool((np.diff(numbers) == 1).all())


def _numbers(outline: Outline, row: int, columns: np.ndarray) -> Floats:
    return np.array([outline.columns[at].figure(row) for at in columns])


def _are_years(numbers: Floats) -> bool:
    return bool(((numbers >= 1750) & (numbers <= 2100) & (numbers % 1 == 0)).all())


def _stands_out(numbers: Floats, below: Floats) -> bool:
    """Whether most lie well outside their columns, or are whole where the columns are not."""
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    outside = (numbers > 2 * high - low) | (numbers < 2 * low - high)
    outside |= (numbers > high) & (high < 1000) | (numbers < low / 2) & (low > 4000)
    whole = len(numbers) > 1 and (numbers % 1 == 0).all() and np.mean(below % 1 > 0) > 0.7
    return bool(whole or outside.mean() > 0.5)
