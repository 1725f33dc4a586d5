"""What a text is, judged by its shape: the text with each digit as 9, but for a leading zero.

"-0.25" and "-0.75" have the shape "-0.99". A column has few shapes, so patterns run once for each,
and NumPy reads the digits of all its texts at once.
"""

from collections.abc import Callable
from enum import IntFlag, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from som_sheets.tables.arrays import Floats

# Kinds of cell. A WORD is any other text; an AMOUNT is a number with a unit of measure.
EMPTY, BLANK, ERROR, WORD, NUMBER, FLAG, DATE, TIME, AMOUNT = range(9)
Kinds = NDArray[np.int8]
Digits = NDArray[np.uint8]  # (n_texts, length): each character's value as a digit


class Style(IntFlag):
    """What the column must know of a text to settle its meaning."""

    USUAL = 0
    PLAIN = auto()  # digits, and at most a minus sign and a point
    QUALIFIED = auto()  # 12.5*, 1.2M, 80 DR
    OPEN_ENDED = auto()  # <5, 1000+
    SCALE_END = auto()  # 5 - Great
    OTHER_UNIT = auto()  # 12 widgets
    NO_NUMBER = auto()  # unknown
    CODE = auto()  # C1234, 1,2,3
    PADDED = auto()  # 007
    SLASHED = auto()  # 01/02/2024
    DOTTED = auto()  # 01.02.2024
    VERSION = auto()  # 1.2.10
    TWO_PARTS = auto()  # 45:10
    POINTS_UP = auto()  # ▲5, which is -5 in Japanese accounts, and a rise beside ▼5
    POINTS_DOWN = auto()
    MARKED = QUALIFIED | OPEN_ENDED | SCALE_END  # words, but numbers among numbers
    OPEN_ORDER = SLASHED | DOTTED | VERSION  # dates whose column must tell their order


class Form(NamedTuple):
    kind: int
    style: Style = Style.USUAL
    unit: str = ""  # a currency, a unit of measure or "%"
    # Gives two figures for each text. Where both are NaN, the text is a word after all.
    reader: Callable[[Digits], tuple[Floats, Floats]] | None = None


def places(shape: str, start: int, stop: int) -> tuple[int, ...]:
    """Where the digits are in that part of a shape."""
    return tuple(at for at in range(max(start, 0), stop) if shape[at] in "09")


def integers(digits: Digits, at: tuple[int, ...]) -> Floats:
    """The whole number that the digits in those places make; exact up to 15 digits."""
    total = np.zeros(len(digits))
    for place in at:
        total = total * 10 + digits[:, place]
    return total
