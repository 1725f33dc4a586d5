"""Users' words in our sentences and cells: counted, listed, quoted, shortened and wrapped."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from math import ceil
from typing import NamedTuple

PADDING = 8  # pixels of a cell's width that text cannot use

# Arial's advance widths in ems, rounded up. Other Latin letters and digits are near the default.
_EMS = {
    character: ems
    for characters, ems in {
        "ijl'’|": 0.23,
        " ft.,:;!/I[]\\": 0.28,
        'r()-"“”·': 0.36,
        "cksvxyzJ": 0.5,
        "abdeghnopqu0123456789L?$_#": 0.56,
        "ABEFKPSTVXYZ&": 0.67,
        "wCDHNRU": 0.73,
        "GOQ": 0.78,
        "mM%": 0.89,
        "W@…—": 1.02,
    }.items()
    for character in characters
}
_SLACK = {False: 1.03, True: 1.11}  # for other programs' rounding, and for bold
_WHOLE_WORDS = 40  # Text that keeps more characters than this is cut between words.
_PIECES = re.compile(r"[^ ]+ *| +")
HALF_UP = 1 + 1e-14  # Sheets shows 62.5 as 63, where Python would write 62.


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def number_text(number: float) -> str:
    return f"{number:.15g}"


def listed(items: Iterable[str], most: int = 5) -> str:
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def listed_names(names: Iterable[str]) -> str:
    """Headers or levels, which may be long and many."""
    return listed((short(name, keep_end=True) for name in names), most=8)


def quoted(name: str) -> str:
    return f"“{short(name, 90, keep_end=True)}”"


def short(text: str, most: int = 40, *, keep_end: bool = False) -> str:
    """On one line, in at most `most` characters. With `keep_end`, the cut is in the middle."""
    text = _one_line(text)
    if len(text) <= most:
        return text
    kept_at_end = most // 3 if keep_end else 0
    start, end = text[: most - kept_at_end - 1], text[len(text) - kept_at_end :]
    if most > _WHOLE_WORDS and " " in start[-12:] and " " in end[:12]:
        return f"{start.rpartition(' ')[0]} … {end.partition(' ')[2]}"
    return f"{start.rstrip()}…{end.lstrip()}"


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def _one_line(text: str) -> str:
    return " ".join(text.split())


class Font(NamedTuple):
    """How much room text takes in a cell. Sheets never grows a merged row to fit its text."""

    size: int = 10  # points
    bold: bool = False
    is_tall: bool = False  # Chinese, Japanese and Korean fonts space their lines wider.

    def suiting(self, text: str) -> "Font":
        return self._replace(is_tall=not text.isascii() and any(map(_is_wide, text)))

    @property
    def line(self) -> int:
        return ceil(self.size * (2 if self.is_tall else 1.65))

    def width(self, text: str) -> float:
        return _ems(text) * self.size * 4 / 3 * _SLACK[self.bold]

    def lines(self, text: str, pixels: float) -> int:
        """The lines that the text wraps to in a cell this wide."""
        room, count = max(pixels - PADDING, self.line), 0
        for paragraph in text.split("\n"):
            count, used = count + 1, 0.0
            for word in _PIECES.findall(paragraph):
                width = self.width(word.rstrip())
                if used and used + width > room:
                    count, used = count + 1, 0.0
                for piece in word if width > room else [word]:
                    if used + self.width(piece.rstrip()) > room:
                        count, used = count + 1, 0.0
                    used += self.width(piece)
        return count

    def height(self, text: str, pixels: float) -> int:
        return self.lines(text, pixels) * self.suiting(text).line + 4

    def fit(self, text: str, pixels: float, lines: int = 1) -> str:
        """Shortened in the middle if need be: long headers often differ only at their ends."""
        text = _one_line(text)
        keep = min(len(text), int(pixels * lines / 2))
        while keep > 1 and self.lines(short(text, keep, keep_end=True), pixels) > lines:
            keep = min(keep - 1, int(keep * 0.95))
        return short(text, keep, keep_end=True)


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


@cache
def _character_ems(character: str) -> float:
    if _is_wide(character):
        return 1.0
    if unicodedata.combining(character):
        return 0.0
    return _EMS.get(character, 0.78 if character.isupper() else 0.62)


def _ems(text: str) -> float:
    return sum(map(_character_ems, text))
