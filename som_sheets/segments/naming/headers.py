"""A few words that stand for a column in a segment's name."""

import re
from collections import Counter
from collections.abc import Sequence

from som_sheets.text import short

LONGEST = 28  # characters
_LONGEST_IN_RULE = 50
_LONGEST_READ = 400  # Of a longer header, only the two ends are looked at.
_UNITS = frozenset({"mm", "cm", "km", "mg", "g", "kg", "ml", "pct", "%"})
_FILLER = frozenset(
    re.findall(
        r"\w+",
        """a about an and any are as at be been by can could did do does for from had has have how
        i if in is it its many me much my normally of often on or our please rate should that the
        their there these this to us usually was we were what when where which who why will with
        would you your""",
    )
)
# What follows one of these only qualifies the subject, so a long header is best cut there.
_QUALIFIERS = frozenset({"compared", "during", "for", "if", "in", "than", "when", "while", "with"})
# What stands for a prefix, at the end: "MntWines" is the wines amount, and "NumVisits" the visits.
_PREFIXES = {
    "num": [],
    "number": [],
    "nb": [],
    "mnt": ["amount"],
    "amt": ["amount"],
    "dt": ["date"],
}
_MEASURES = {
    "likely": "likelihood to",
    "important": "importance of",
    "satisfied": "satisfaction with",
}


def short_headers(headers: Sequence[str]) -> list[str]:
    """No two come out alike."""
    headers = [short(header, _LONGEST_READ, keep_end=True) for header in headers]
    words = [_words(header) for header in _without_stems(headers)]
    long = [each for each in words if not _fits(each)]
    # What many long headers repeat, such as the firm that a survey asks about, tells none apart.
    uses = Counter(word for each in long for word in {word.casefold() for word in each})
    repeated = {word for word, count in uses.items() if count > max(2, len(long) / 3)}
    choices = [
        [*_abridged(each, repeated), short(header, 2 * LONGEST), header]
        for each, header in zip(words, headers, strict=True)
    ]
    taken = [Counter(choice.casefold() for choice in level) for level in zip(*choices, strict=True)]
    return [
        next(
            (c for c, uses in zip(each, taken, strict=True) if c and uses[c.casefold()] == 1),
            f"{short(each[-1], LONGEST)} #{number}",
        )
        for number, each in enumerate(choices, 1)
    ]


def findable_headers(headers: Sequence[str]) -> list[str]:
    """Whole, or with the middle of a long one cut out, unless two would then be alike."""
    cut = [short(header, _LONGEST_IN_RULE, keep_end=True) for header in headers]
    uses = Counter(cut)
    return [
        each if uses[each] == 1 else short(header, _LONGEST_READ, keep_end=True)
        for each, header in zip(cut, headers, strict=True)
    ]


def _without_stems(headers: Sequence[str]) -> list[str]:
    """Of the items of one long question, "Rank these flavours: Mint", only the item."""
    parts = [header.rpartition(": ") for header in headers]
    uses = Counter(stem for stem, _, _ in parts)
    return [
        item if uses[stem] > 1 and len(header) > LONGEST and stem and item.strip() else header
        for header, (stem, _, item) in zip(headers, parts, strict=True)
    ]


def _words(header: str) -> list[str]:
    # A grid question in a form has its item in square brackets. Round ones hold a unit.
    item = re.search(r"\[(.{4,})\]\s*$", header)
    text = item[1] if item else header.partition("? ")[0]  # An instruction may follow a question.
    text = re.sub(r"^\s*Q?\d+[.):]\s+|\([^()]*\)", " ", text)
    text = re.sub(r"\s([a-z]{2} )?\d{1,4}([./-])\d\d?\2\d{2,4}\b", " ", text)  # "on 31.12.2025"
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", " ", text)
    words = [word for word in (part.strip("?:,.!") for part in text.split()) if word]
    if len(words) > 1 and words[-1] in _UNITS:
        words.pop()
    if len(words) > 2 and words[0].casefold() in ("mean", "average", "avg"):
        words.pop(0)
    if len(words) > 1 and (prefix := words[0].casefold()) in _PREFIXES:
        words = [*(words[1 + (words[1] == "of") :] or words), *_PREFIXES[prefix]]
    # In a sentence, a capital after the first word marks a name, or a language that has many.
    has_names = any(word.istitle() for word in words[1:])
    plain = len(words) if len(words) <= 3 or text.istitle() else int(not has_names)
    return [w.lower() if w[1:].islower() else w for w in words[:plain]] + words[plain:]


def _abridged(words: list[str], repeated: set[str]) -> tuple[str, str]:
    """The best short form, and one for headers that start alike."""
    if _fits(words) and not {"you", "your"} & {word.casefold() for word in words}:
        return " ".join(words), _ends(words)
    core = _core(words, repeated)
    dashes = [at for at in range(1, len(words) - 1) if words[at] in ("-", "–", "—")]
    if dashes:  # "Population in 2020 - under 18"
        topic, item = _core(words, set())[:1], words[dashes[-1] + 1 :]
        return f"{_leading(topic)} ({_leading(item)})", _ends(core)
    start = words.index(core[0]) + 1
    cut = next((at for at in range(start, len(words)) if words[at] in _QUALIFIERS), None)
    first, *rest = _core(words[:cut], repeated)
    if rest and words[0].casefold() == "how":
        first = _MEASURES.get(first, first)
    return _leading([first, *rest]), _ends(core)


def _fits(words: list[str]) -> bool:
    return len(" ".join(words)) <= LONGEST


def _core(words: list[str], repeated: set[str]) -> list[str]:
    meaningful = [word for word in words if word.casefold() not in _FILLER] or words
    return [word for word in meaningful if word.casefold() not in repeated] or meaningful


def _leading(words: list[str]) -> str:
    """In any language, a short word at the cut is likely a preposition, and goes too."""
    kept = words
    while len(kept) > 1 and (not _fits(kept) or (kept != words and len(kept[-1]) <= 3)):
        kept = kept[:-1]
    return short(" ".join(kept), LONGEST)


def _ends(words: list[str]) -> str:
    if len(words) <= 3:
        return ""
    return f"{short(words[0], LONGEST)} … {short(' '.join(words[-2:]), LONGEST)}"
