"""The role of every column: from its values, from the other columns, and from the user."""

from collections.abc import Sequence

import numpy as np

from som_core.features import is_constant
from som_sheets.tables import dates, verdict, words
from som_sheets.tables.content import Content
from som_sheets.tables.levels import levels_of
from som_sheets.tables.model import ColumnRecipe, Holds, Indices
from som_sheets.tables.number_roles import judge_numbers
from som_sheets.tables.options import Role
from som_sheets.tables.text_roles import judge_text
from som_sheets.tables.verdict import Verdict
from som_sheets.text import short


def judge(contents: Sequence[Content], set_aside: set[str]) -> list[Verdict]:
    """`set_aside` names the columns that the user keeps out of training."""
    numbers = [content for content in contents if content.kind == "number"]
    found = dict(zip(numbers, judge_numbers(numbers, contents), strict=True))
    for content in contents:
        if content.kind != "number":
            found[content] = judge_text(content) if content.kind == "text" else _judge_date(content)
    unnamed = [content for content in contents if content.is_unnamed]
    for content in unnamed if 2 * len(unnamed) < len(contents) else ():
        if found[content].role != "ignore" and content.blank.mean() > 0.8:
            found[content] = verdict.unused(found[content].holds, "It has no header and few cells.")
    in_use = [content for content in contents if content.name not in set_aside]
    for date in [each for each in in_use if each.kind == "date" and found[each].trained][:3]:
        _drop_parts_of(date, found)
    trained = [found[content] for content in in_use if found[content].trained]
    if 2 * sum(each.is_flag for each in trained) >= len(trained):
        flag = verdict.number("0 or 1, in a table of such flags.")._replace(is_flag=True)
        found = {content: flag if each.is_flag else each for content, each in found.items()}
    return [found[content] for content in contents]


def _judge_date(content: Content) -> Verdict:
    known = content.values[~np.isnan(content.values)]
    if is_constant(known):
        return verdict.unused("date", verdict.CONSTANT if len(known) else verdict.EMPTY)
    times = (known[:: len(known) // 1000 + 1] % 1).round(5)
    if len(np.unique(times)) > 2 and np.mean(times > 0) > 0.5:
        reason = "A timestamp tells when a row was recorded, so it is not trained on."
        return Verdict("date", "date", reason, is_timestamp=True)
    return Verdict("date", "date", "Dates, as a count of days.")


def _drop_parts_of(date: Content, found: dict[Content, Verdict]) -> None:
    """A year, month or weekday beside its date would count time twice."""
    rows = np.flatnonzero(~np.isnan(date.values))
    rows = rows[:: len(rows) // 2000 + 1]
    parts = dates.calendar(date.values[rows])
    for content, judged in found.items():
        if judged.role in ("ignore", "label") or content.kind == "date" or judged.separator:
            continue
        if content.kind == "number":
            same = (name for name, part in parts.items() if (content.values[rows] == part).all())
        else:
            codes = levels_of(content).codes[rows]
            same = (name for name, part in parts.items() if _one_to_one(codes, part))
        if name := next(same, None):
            reason = f"It repeats the {name} of {short(date.name)}."
            found[content] = verdict.unused(judged.holds, reason)


def _one_to_one(codes: Indices, part: Indices) -> bool:
    pairs = len(np.unique(codes * 10_000 + part))
    return 2 < pairs == len(np.unique(codes)) == len(np.unique(part)) <= len(codes) / 2


def as_saved(saved: ColumnRecipe) -> Verdict:
    is_timestamp = saved.role == "date" and not saved.trained
    return Verdict(
        saved.role, saved.holds, "As in the saved result.", saved.separator, is_timestamp
    )


def overruled(found: Verdict, role: Role | None, content: Content) -> Verdict:
    """Choosing the role that was found anyway changes nothing."""
    if role is None or role == found.role:
        return found
    holds: Holds
    if role == "label":
        holds = "text"
    elif role == "ignore":
        holds = found.holds
    elif role == "overlay":
        holds = _overlay_holds(found, content)
    else:
        holds = "date" if (role, content.kind) == ("number", "date") else role
    return Verdict(role, holds, verdict.CHOSEN, found.separator if holds == "category" else None)


def _overlay_holds(found: Verdict, content: Content) -> Holds:
    """A few whole numbers are taken for classes, since an overlay is so often an outcome."""
    if content.kind != "number":
        return "category" if content.kind == "text" else "date"
    known = content.values[~np.isnan(content.values)]
    distinct = np.unique(known)
    is_few = len(distinct) <= min(12, len(known) / 2) and (distinct % 1 == 0).all()
    is_class = found.is_flag or (is_few and not words.names_a_measure(content.name))
    return "category" if is_class or found.holds == "category" else "number"
