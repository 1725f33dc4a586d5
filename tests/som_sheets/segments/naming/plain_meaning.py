"""What the words of a name or a rule mean to a reader with pandas. It shares no product code."""

import re

import pandas as pd

from tests.som_sheets.segments.naming.generated import OFTEN

HIGH = {"high", "highest", "many", "most"}
LOW = {"low", "lowest", "few", "fewest"}
VALUE = r"(\d{4}-\d\d-\d\d|-?\$?\d[\d,]*(?:\.\d+)?%?)(?: kg)?"
BOUNDS = {
    "(?:over|after) V": lambda x, a: x > a,
    "(?:at least|on or after|from) V": lambda x, a: x >= a,
    "V or more": lambda x, a: x >= a,
    "up to V": lambda x, a: x <= a,
    "before V": lambda x, a: x < a,
    "(?:from )?V to V": lambda x, a, b: x.between(a, b),
    "(?:is |= )?V": lambda x, a: x == a,
}


def value(text):
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return pd.Timestamp(text)
    return float(re.sub("[$,]", "", text).replace("%", "e-2"))


def bounded(series, words):
    for pattern, test in BOUNDS.items():
        if found := re.fullmatch(pattern.replace("V", VALUE), words):
            return test(series, *map(value, found.groups()))
    raise AssertionError(f"{words!r} is no bound")


def among(series, words):
    """Of "Gold or Plus", "not Gold", "Often or higher" or "Rarely to Often"."""
    words = re.sub("[“”]|^from ", "", words)
    words = words.replace(" or higher", " to Always")
    words = re.sub("(.*) or lower", r"Never to \1", words)
    levels = re.split(", | or ", words.removeprefix("not "))
    if " to " in words:
        first, last = map(OFTEN.index, words.split(" to "))
        levels = OFTEN[first : last + 1]
    has = series.map(lambda cell: not set(str(cell).split(";")).isdisjoint(levels))
    return ~has if words.startswith("not ") else has


def meets(frame, rule):
    """The rows that meet a rule, and its number of conditions."""
    rows, conditions = pd.Series(True, frame.index), re.split(r" and (?![^“]*”)", rule)
    for condition in conditions:
        (header,) = [name for name in frame if condition.startswith(f"{name} ")]
        series, words = frame[header], condition.removeprefix(f"{header} ")
        if series.dtype.kind in "fiM":
            rows &= bounded(series, words)
        else:
            rows &= among(
                series, re.sub("^(is|includes) ", "", words.replace("does not include", "not"))
            )
    return rows, len(conditions)


def trait(frame, words):
    """The column that it speaks of, its relative word if any, and the rows that it is true of."""
    words = words[0].lower() + words[1:]
    words = re.sub("^born ", "birth year ", re.sub(r"\bvisit$", "visits", words))
    name = next((name for name in frame if name.lower() in words), None)
    if name is None:  # a level that stands alone
        name = "Plan"
        has = frame[name].str.lower().isin(words.lower().removeprefix("not ").split(" or "))
        return name, None, ~has if words.startswith("not ") else has
    series, rest = frame[name], words.replace(name.lower(), "").strip(": ")
    if rest in HIGH:
        return name, rest, series > series.median()
    if rest in LOW:
        return name, rest, series <= series.median()
    if rest == "mid":
        return name, rest, series.between(*series.quantile([0.25, 0.75]))
    if rest == "":
        return name, None, series.isin([1, "Yes"])
    if rest in ("no", "not"):
        return name, None, series.isin([0, "No"])
    if rest == "with":
        return name, None, series > 0
    return name, None, (bounded if series.dtype.kind in "fiM" else among)(series, rest)
