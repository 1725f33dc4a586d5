"""Which mark separates a text file's fields. CleverCSV chooses among the marks; it knows neither
a single column nor columns set apart by spaces, so those are told here."""

import re
from collections import Counter
from collections.abc import Iterable

from som_sheets.errors import RefusalError
from som_sheets.tables.values.forms import WORD
from som_sheets.tables.values.texts import Texts

SPACE, NONE = " ", "\0"  # runs of white space; and a mark that no decoded text holds
_MARKS = ",;\t|"
_NAMES = {"tab": "\t", "\\t": "\t", "space": SPACE, "comma": ",", "semicolon": ";", "pipe": "|"}
_HEAD_CHARACTERS, _HEAD_LINES = 400_000, 500
_SAMPLE_LINES, _LINE_CHARACTERS = 40, 300  # for CleverCSV
_LEAST_SHARE = 0.2  # of the lines, which have a mark that may be the separator
_QUOTED = re.compile(r'(?<![^\s,;|])"[^"]*(?:""[^"]*)*"')
_NUMBER_AMONG_WORDS = re.compile(r"\S\s+[-+]?[.,]?\d|^\s*[-+]?[.,]?\d\S*\s+\S")
_NO_DECIMAL_COMMA = re.compile(r"(?<!\d),|,(?!\d)|,(?!\d{3},)[^\s;|,]*,|[^\W\d][\d.]*,")


def named(separator: str) -> str:
    """The mark that a --separator option stands for."""
    mark = _NAMES.get(separator.lower(), separator)
    if len(mark) != 1 or mark in '"\r\n':
        message = "--separator takes one character, or tab, space, comma or semicolon."
        raise RefusalError("bad_option", message)
    return mark


def detect(text: str) -> str:
    from clevercsv import Detector

    head = _QUOTED.sub("text", text[:_HEAD_CHARACTERS]).replace("\r", "\n").split("\n")
    lines = [line for line in head if line.strip() and line[0] != "#"][:_HEAD_LINES] or head[:1]
    if _is_one_column(lines):
        return NONE
    marks = [it for it in _MARKS if sum(it in line for line in lines) >= _LEAST_SHARE * len(lines)]
    marks = [mark for mark in marks if mark != "," or not _are_decimal_commas(lines)]
    table = [line[:_LINE_CHARACTERS] for line in lines if any(mark in line for mark in marks)]
    sample = "\n".join(table[:_SAMPLE_LINES])
    dialect = Detector().detect(sample, marks, method="consistency") if sample else None
    mark = (dialect and dialect.delimiter) or next(iter(marks), NONE)
    return SPACE if _is_spaced(lines, mark) else mark


def _most(flags: Iterable[object]) -> bool:
    counts = Counter(map(bool, flags))
    return counts[True] > counts[False]


def _is_one_column(lines: list[str]) -> bool:
    """Values such as 1,5 or 12 kg, under a header that has none of their marks."""
    shares_marks = any(it in lines[0] and it in "".join(lines[1:]) for it in _MARKS + SPACE)
    kinds = Texts.parse([] if shares_marks else lines[1:]).kinds
    return _most(kinds > WORD) and kinds[0] != WORD


def _are_decimal_commas(lines: list[str]) -> bool:
    """As in 1,5 2,5, where something else parts the numbers and no header has as many commas."""
    body = lines[len(lines) // 2 :]
    alike = [line for line in lines if line.count(",") == body[0].count(",")]
    are_apart = all(re.search(r"\S[\s;|]", line) for line in body)
    return are_apart and not any(map(_NO_DECIMAL_COMMA.search, body + alike))


def _is_spaced(lines: list[str], mark: str) -> bool:
    """A list of full names is one column; even rows, or words beside numbers, are a table."""
    marks = Counter(line.count(mark) for line in lines if mark in line)
    words = Counter(len(line.split()) for line in lines)
    is_even = len(words) == 1 and min(words) > 1
    if mark == "\t" and is_even:  # Tabs may only line the columns up.
        return len(marks) > 1 or _most(re.search(r"\d\.? {2,}-?\d", line) for line in lines)
    if 2 * max(marks.values(), default=0) > len(lines):
        return False
    return (is_even and mark == NONE) or _most(map(_NUMBER_AMONG_WORDS.search, lines))
