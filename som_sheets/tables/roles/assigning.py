"""The role of every column: from the rules, from a saved result, and from the user."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.options import Role
from som_sheets.tables.recipe import ColumnRecipe, Holds
from som_sheets.tables.roles.profile import Profile, profiles
from som_sheets.tables.roles.rules import LIKELY_OUTCOME, rule_for
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.values.content import FEW_LEVELS
from som_sheets.tables.values.tick_boxes import TickBoxes


class Assignment(NamedTuple):
    role: Role
    holds: Holds
    rule: str  # the name of what decided
    reason: str
    boxes: TickBoxes | None = None

    @property
    def trained(self) -> bool:
        return self.role in ("number", "category", "date") and self.rule != "timestamp"


def assign_roles(
    columns: Sequence[SourceColumn],
    chosen: Mapping[str, Role],
    saved: Mapping[str, ColumnRecipe],
    outcome: str | None = None,
) -> dict[SourceColumn, Assignment]:
    """`chosen` and `saved` are by the names in this table."""
    aside = {name for name, role in chosen.items() if role in ("ignore", "label", "overlay")}
    new = [each for each in columns if each.name not in saved]
    known = dict(zip(new, profiles(new, aside, outcome), strict=True))
    found = {column: _by_rules(profile) for column, profile in known.items()}
    if not any(found[each].trained and each.name not in aside for each in new):
        # A likely outcome is trained on where nothing else can be.
        found = {it: _by_rules(p._replace(is_likely_outcome=False)) for it, p in known.items()}
    trained = [found[each] for each in new if found[each].trained and each.name not in aside]
    if 2 * sum(each.rule == "flag" for each in trained) >= len(trained):
        flag = Assignment("number", "number", "flag", "0 or 1, in a table of such flags.")
        found = {column: flag if it.rule == "flag" else it for column, it in found.items()}
    found |= {each: _as_outcome(found[each], each) for each in new if each.name == outcome}
    for column in columns if saved else ():
        if recipe := saved.get(column.name):
            found[column] = _as_saved(recipe)
        elif found[column].role != "label":
            reason = "The saved result has no such column."
            found[column] = Assignment("ignore", found[column].holds, "new", reason)
    return {each: _overruled(found[each], chosen.get(each.name), each) for each in columns}


def _by_rules(profile: Profile) -> Assignment:
    rule = rule_for(profile)
    holds: Holds = "text" if rule.role == "label" else profile.kind
    if rule.role in ("category", "overlay"):
        holds = "category"
    boxes = profile.boxes if holds == "category" else None
    return Assignment(rule.role, holds, rule.name, rule.reason.format(p=profile), boxes)


def _as_outcome(found: Assignment, column: SourceColumn) -> Assignment:
    """Two values are two classes. More numbers are a measure, unless the header says codes."""
    holds: Holds = "category" if column.kind == "text" else column.kind
    if column.kind == "number":
        values = column.known_values()
        are_two = len(np.unique(values[~np.isnan(values)])) <= 2 and not column.notation.unit
        holds = "category" if are_two or found.rule in ("named_codes", "named_key") else "number"
    rule = found.rule if found.rule == LIKELY_OUTCOME else "chosen"
    return Assignment("overlay", holds, rule, "As chosen.", found.boxes)


def _as_saved(saved: ColumnRecipe) -> Assignment:
    rule = "timestamp" if saved.role == "date" and not saved.trained else "saved"
    boxes = TickBoxes(saved.separator, saved.continuations) if saved.separator else None
    return Assignment(saved.role, saved.holds, rule, "As in the saved result.", boxes)


def _overruled(found: Assignment, role: Role | None, column: SourceColumn) -> Assignment:
    """Choosing the role that was found anyway changes nothing."""
    if role is None or role == found.role:
        return found
    holds: Holds = "text" if role == "label" else found.holds
    if role == "overlay":
        holds = _overlay_holds(found, column)
    elif role != "label" and role != "ignore":
        holds = "date" if (role, column.kind) == ("number", "date") else role
    boxes = found.boxes if holds == "category" else None
    return Assignment(role, holds, "chosen", "As chosen.", boxes)


def _overlay_holds(found: Assignment, column: SourceColumn) -> Holds:
    """A few whole numbers are taken for classes, since an overlay is so often an outcome."""
    if column.kind != "number":
        return "category" if column.kind == "text" else "date"
    known = column.values[~np.isnan(column.values)]
    distinct = np.unique(known)
    is_few = len(distinct) <= min(FEW_LEVELS, len(known) / 2) and (distinct % 1 == 0).all()
    is_class = found.rule == "flag" or (is_few and not words.names_a_measure(column.name))
    return "category" if is_class or found.holds == "category" else "number"
