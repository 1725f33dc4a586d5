"""A few words that stand for a column in a segment's name."""

import re
from collections import Counter
from collections.abc import Sequence

_LONGEST = 28
_UNITS = frozenset({"mm", "cm", "km", "mg", "g", "kg", "ml", "pct", "%"})
_FILLER = frozenset(
    re.findall(
        r"\w+",
        """a about an and any are as at be been by can could did do does for from had has have how
        i if in is it its many me much my of often on or our please rate should that the their
        there these this to us usually was we were what when where which who why will with would
        you your""",
    )
)


def short_headers(headers: Sequence[str]) -> list[str]:
    """No two come out alike."""
    words = [_words(header) for header in headers]
    long = [each for each in words if len(" ".join(each)) > _LONGEST]
    # What many long headers repeat, such as the firm that a survey asks about, tells none apart.
    uses = Counter(word for each in long for word in {word.casefold() for word in each})
    repeated = {word for word, count in uses.items() if count > max(2, len(long) / 3)}
    cores = [_core(each, repeated) if each in long else each for each in words]
    choices = [
        [_leading(core), _ends(core), shortened(header, 2 * _LONGEST), header]
        for core, header in zip(cores, headers, strict=True)
    ]
    taken = [Counter(choice.casefold() for choice in level) for level in zip(*choices, strict=True)]
    return [
        next(
            (c for c, uses in zip(each, taken, strict=True) if c and uses[c.casefold()] == 1),
            each[-1],
        )
        for each in choices
    ]


def shortened(text: str, longest: int = _LONGEST) -> str:
    text = " ".join(text.split())
    return text if len(text) <= longest else f"{text[: longest - 1].rstrip()}…"


def _words(header: str) -> list[str]:
    # A grid question in a form has its item in square brackets. Round ones hold a unit.
    item = re.search(r"\[(.{4,})\]\s*$", header)
    text = re.sub(r"^\s*Q?\d+[.):]\s+|\([^()]*\)", " ", item[1] if item else header)
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", " ", text)
    words = [word for word in (part.strip("?:,.!") for part in text.split()) if word]
    if len(words) > 1 and words[-1] in _UNITS:
        words.pop()
    # In a sentence, a capital after the first word marks a name.
    plain = len(words) if len(words) <= 3 or text.istitle() else 1
    return [w.lower() if w.istitle() and len(w) > 1 else w for w in words[:plain]] + words[plain:]


def _core(words: list[str], repeated: set[str]) -> list[str]:
    meaningful = [word for word in words if word.casefold() not in _FILLER] or words
    return [word for word in meaningful if word.casefold() not in repeated] or meaningful


def _leading(words: list[str]) -> str:
    count = len(words)
    while count > 1 and len(" ".join(words[:count])) > _LONGEST:
        count -= 1
    return shortened(" ".join(words[:count]))


def _ends(words: list[str]) -> str:
    """For headers that start alike."""
    return f"{shortened(words[0])} … {shortened(' '.join(words[-2:]))}" if len(words) > 3 else ""
