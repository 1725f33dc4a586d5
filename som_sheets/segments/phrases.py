"""A trait in English: "high spend", "no partner", "plan: Gold"."""

import re

import numpy as np

from som_sheets.segments.headers import LONGEST
from som_sheets.segments.traits import Trait
from som_sheets.tables.model import Column
from som_sheets.text import short

_YEAR = re.compile(r"(19|20)\d\d")
_PLURAL = re.compile(r"\w{2,}[^sui\W]s( (since|per|an?|at|in|of|on|to|with)\b.*)?")
_ADJECTIVE = re.compile(r"\w{2,}(ic|ous|[^e]ed|ive|ble|ful)")


def phrase(trait: Trait, column: Column, subject: str) -> str:
    """`subject` is the column's header, shortened."""
    match trait.claim:
        case "above" | "below":
            word = _comparatives(column, subject)[trait.claim == "below"]
            return f"{word} in {subject}" if _YEAR.fullmatch(subject) else f"{word} {subject}"
        case "has":
            return subject
        case "lacks":
            return _negated(subject)
        case "none":
            return f"no {short(trait.level, LONGEST)}"
        case "at_least" | "at_most":
            direction = "higher" if trait.claim == "at_least" else "lower"
            return f"{subject}: {short(trait.level, LONGEST)} or {direction}"
        case "is":
            sign = " =" if trait.level.isdecimal() else ":"
            return f"{subject}{sign} {short(trait.level, LONGEST)}"


def _comparatives(column: Column, subject: str) -> tuple[str, str]:
    assert column.values is not None
    if column.holds == "date":
        return "late", "early"
    plural = _PLURAL.fullmatch(subject)
    # Whole numbers in the thousands are seldom counts: "high sales", but "many visits".
    if plural and np.nanmedian(column.values) < 1000:
        is_rate = plural[2] in ("per", "a", "an")
        if is_rate or not (column.values > np.floor(column.values)).any():
            return "many", "few"
    return "high", "low"


def _negated(subject: str) -> str:
    if subject.startswith("has "):
        return f"no {subject.removeprefix('has ')}"
    if subject.startswith("is ") or _ADJECTIVE.fullmatch(subject):
        return f"not {subject.removeprefix('is ')}"
    return f"no {subject}"
