"""Which mark separates the fields of a text file. CleverCSV chooses it."""

import re
from collections import Counter

from som_sheets.errors import RefusalError

SPACE = " "
_MARKS = ",;\t|"
_NAMES = {"tab": "\t", "\\t": "\t", "space": SPACE, "comma": ",", "semicolon": ";", "pipe": "|"}
_HEAD_CHARACTERS = 400_000
_SAMPLE_LINES, _LINE_CHARACTERS = 40, 300

_QUOTED = re.compile(r'(?<![^\s,;|])"[^"]*(?:""[^"]*)*"')
_NUMBER_WORD = re.compile(r"(?<!\S)[-+]?[.,]?\d")
_WIDE_GAP = re.compile(r"\d\.? {2,}-?\d")
_COMMAS_IN_NUMBERS = re.compile(
    r"[^,]*(?:(?<![^\s;|])[^\w\s,;|]{0,3}[\d.]+,\d+(?:,\d{3})*(?![^\s;|]*,)[^,]*)*"
)


def named(separator: str) -> str:
    """The mark that a --separator option stands for."""
    mark = _NAMES.get(separator.lower(), separator)
    if len(mark) != 1 or mark in '"\r\n':
        raise RefusalError(
            "bad_option", "--separator takes one character, or tab, space, comma or semicolon."
        )
    return mark


def detect(text: str) -> str | None:
    """A mark, SPACE for runs of white space, or None for a single column."""
    from clevercsv import Detector

    lines = _sample(text)
    marks = [mark for mark in _MARKS if 5 * sum(mark in line for line in lines) >= len(lines)]
    if _are_decimal_commas(lines):
        marks = [mark for mark in marks if mark != ","]
    table = [line[:_LINE_CHARACTERS] for line in lines if any(mark in line for mark in marks)]
    dialect = Detector().detect("\n".join(table), marks, method="consistency") if table else None
    mark = (dialect and dialect.delimiter) or next(iter(marks), None)
    counts = Counter(line.count(mark) for line in lines if mark and mark in line)
    even_lines = max(counts.values(), default=0)
    is_aligned = mark == "\t" and 2 * sum(map(bool, map(_WIDE_GAP.search, lines))) > len(lines)
    return (
        SPACE
        if is_aligned or (2 * even_lines <= len(lines) and _is_spaced(lines, even_lines))
        else mark
    )


def _sample(text: str) -> list[str]:
    """The first lines that are neither blank nor comments, with quoted fields made one word."""
    head = _QUOTED.sub("text", text[:_HEAD_CHARACTERS]).replace("\r", "\n")
    lines = [line for line in head.split("\n") if line.strip()]
    return ([line for line in lines if line[0] != "#"] or lines or [""])[:_SAMPLE_LINES]


def _are_decimal_commas(lines: list[str]) -> bool:
    """As in one column of 1,5 under a header, or in 1,5 2,5. Then the comma separates nothing."""
    body = [line for line in lines[len(lines) // 2 :] if len(line) < _HEAD_CHARACTERS // 10]
    if not all(map(_COMMAS_IN_NUMBERS.fullmatch, body)):
        return False
    counts = Counter(line.count(",") for line in lines)
    has_header = any(
        line.count(",") == lines[-1].count(",") and not _COMMAS_IN_NUMBERS.fullmatch(line)
        for line in lines
    )
    is_split = all(re.search(r"[\s;|]", line.strip()) for line in body)
    return (
        not (has_header and len(counts) == 1)
        if is_split
        else "," not in lines[0] and not has_header
    )


def _is_spaced(lines: list[str], rival_lines: int) -> bool:
    """A list of full names is one column; even rows, or words beside numbers, are a table."""
    rows = [line for line in lines if len(line.split()) > 1]
    if not rival_lines and len(rows) == len(lines) and len({len(row.split()) for row in rows}) == 1:
        return True
    with_numbers = sum(bool(_NUMBER_WORD.search(line)) for line in rows)
    return (
        2 * len(rows) > len(lines) and with_numbers > rival_lines and 3 * with_numbers >= len(rows)
    )
