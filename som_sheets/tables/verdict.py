"""The role of a column, with its reason."""

from typing import NamedTuple

from som_sheets.tables.model import Holds
from som_sheets.tables.options import Role


class Verdict(NamedTuple):
    role: Role
    holds: Holds
    reason: str
    separator: str | None = None
    is_timestamp: bool = False
    is_flag: bool = False  # only 0 and 1

    @property
    def trained(self) -> bool:
        return self.role in ("number", "category", "date") and not self.is_timestamp


def number(reason: str) -> Verdict:
    return Verdict("number", "number", reason)


def category(reason: str) -> Verdict:
    return Verdict("category", "category", reason)


def label(reason: str) -> Verdict:
    return Verdict("label", "text", reason)


def unused(holds: Holds, reason: str) -> Verdict:
    return Verdict("ignore", holds, reason)


CHOSEN = "As chosen."
EMPTY = "It is empty."
CONSTANT = "It is the same in every row."
