"""Which mark separates the fields of a text file."""

import re
from collections import Counter

from local_sheets.importing.errors import FileError

SPACE = " "
_MARKS = "\t;|,"  # the rarer in ordinary text, the earlier
_NAMES = {"tab": "\t", "\\t": "\t", "space": SPACE, "comma": ",", "semicolon": ";", "pipe": "|"}
_SAMPLE_LINES = 200
_SAMPLE_LENGTH = 400_000
_SCORED_LENGTH = 10_000

_QUOTED = re.compile(r'(?<![^\s,;|])"[^"]*(?:""[^"]*)*"')
_NUMBER_COMMA = re.compile(r"(?<=\d),(?=\d)")
_NUMBER_WORD = re.compile(r"(?<!\S)[-+]?[.,]?\d")
_WIDE_GAP = re.compile(r"\d\.? {2,}-?\d")
_DECIMAL_COMMA = re.compile(r"-?(\d+|\d{1,3}(\.\d{3})+)(,\d+)?")


def named(separator: str) -> str:
    """The mark that a --separator option stands for."""
    mark = _NAMES.get(separator.lower(), separator)
    if len(mark) != 1 or mark in '"\r\n':
        raise FileError(
            "bad_option", "--separator takes one character, or tab, space, comma or semicolon."
        )
    return mark


def detect(text: str) -> str | None:
    """A mark, SPACE for runs of white space, or None for a single column."""
    lines = _sample(text)
    # Titles and notes are few, so a separator is in a good share of the lines.
    marks = [mark for mark in _MARKS if 5 * sum(mark in line for line in lines) >= len(lines)]
    tabbed = [line for line in lines if "\t" in line]
    if 2 * len(tabbed) > len(lines) and not any(f"{mark}\t" in tabbed[-1] for mark in marks[1:]):
        return SPACE if 2 * sum(map(bool, map(_WIDE_GAP.search, tabbed))) > len(tabbed) else "\t"
    if marks == [","] and _is_column_of_decimals(lines):
        return None
    if "," in marks and _commas_are_in_numbers(lines, marks[0] if marks[1:] else SPACE):
        marks.remove(",")
    fitting = {mark: _fitting([line.count(mark) for line in lines]) for mark in marks}
    most = max(map(len, fitting.values()), default=0)
    if 2 * most <= len(lines) and _is_spaced(lines, most):
        return SPACE
    rivals = [mark for mark in marks if len(fitting[mark]) >= 0.8 * most]
    if len(rivals) > 1:
        table = sorted({number for mark in rivals for number in fitting[mark]})
        return _most_consistent("\n".join(lines[number] for number in table), rivals)
    return rivals[0] if rivals else None


def _sample(text: str) -> list[str]:
    """The first lines that are neither blank nor comments, with quoted fields made one word."""
    head = _QUOTED.sub("text", text[:_SAMPLE_LENGTH]).replace("\r", "\n")
    lines = [line for line in head.split("\n") if line.strip()]
    return ([line for line in lines if line[0] != "#"] or lines or [""])[:_SAMPLE_LINES]


def _fitting(counts: list[int]) -> list[int]:
    """The positions of the commonest count above zero."""
    usual = Counter(filter(None, counts)).most_common(1)
    return [at for at, count in enumerate(counts) if usual and count == usual[0][0]]


def _is_column_of_decimals(lines: list[str]) -> bool:
    return "," not in lines[0] and all(_DECIMAL_COMMA.fullmatch(line.strip()) for line in lines[1:])


def _commas_are_in_numbers(lines: list[str], rival: str) -> bool:
    """Whether the lines that the rival splits evenly have commas only inside whole numbers."""
    split = [line.split(None if rival == SPACE else rival) for line in lines]
    rows = [split[at] for at in _fitting([len(row) - 1 for row in split])]
    with_comma = [field for row in rows for field in row if "," in field]
    titles = len(lines) - len(rows)
    return (
        len(rows) >= titles
        and all(re.fullmatch(r"[^\w,]*\d[\d.,\s]*(e[-+]?\d+)?[^\w,]*", f, re.I) for f in with_comma)
        and not any("," in _NUMBER_COMMA.sub("", field) for field in with_comma)
        and (rival != SPACE or not _has_comma_header(lines))
    )


def _has_comma_header(lines: list[str]) -> bool:
    even = _fitting([line.count(",") for line in lines])
    return "," in _NUMBER_COMMA.sub("", lines[even[0]]) and len(even) == len(lines) - even[0]


def _is_spaced(lines: list[str], rival_lines: int) -> bool:
    """A list of full names is one column; even rows, or words beside numbers, are a table."""
    rows = [line for line in lines if len(line.split()) > 1]
    if not rival_lines and len(rows) == len(lines) and len({len(row.split()) for row in rows}) == 1:
        return True
    with_numbers = sum(bool(_NUMBER_WORD.search(line)) for line in rows)
    return (
        2 * len(rows) > len(lines) and with_numbers > rival_lines and 3 * with_numbers >= len(rows)
    )


def _most_consistent(table: str, marks: list[str]) -> str:
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    sample = table[: table.find("\n", _SCORED_LENGTH) + 1] or table
    dialects = [SimpleDialect(mark, "", "") for mark in marks]
    scores = ConsistencyDetector().compute_consistency_scores(sample, dialects)
    return max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter or marks[0]
