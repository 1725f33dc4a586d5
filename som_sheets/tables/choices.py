"""What the request says about each column."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from sheets_adapter import column_name
from som_sheets.errors import RefusalError
from som_sheets.service.schemas import TableRequest
from som_sheets.tables.options import ColumnSetting, Role, Transform
from som_sheets.tables.words import fold
from som_sheets.text import short


@dataclass
class Choice:
    role: Role | None = None
    transform: Transform | None = None
    weight: float | None = None


class Names:
    """Finds a column by its name or, failing that, by its letter."""

    def __init__(self, names: Sequence[str], places: Sequence[int]) -> None:
        self.letters = {name: column_name(at) for name, at in zip(names, places, strict=True)}
        self._folded = {fold(name): name for name in names}
        self._squeezed = {_squeeze(name): name for name in reversed(names)}
        self._by_letter = {letter.lower(): name for name, letter in self.letters.items()}

    def by_name(self, given: str) -> str | None:
        return self._folded.get(fold(given))

    def require(self, given: str) -> str:
        by_letter = self._by_letter.get(fold(given).removeprefix("column "))
        if name := self.by_name(given) or by_letter or self._squeezed.get(_squeeze(given)):
            return name
        letters = list(self.letters.values())
        close = difflib.get_close_matches(fold(given)[:200], self._folded, 1, 0.7)
        hint = f" Did you mean column {self.letters[self._folded[close[0]]]}?" if close else ""
        raise RefusalError(
            "no_such_column",
            f'The table has no column "{short(given)}".{hint} Give a header, or a letter from '
            f"{letters[0]} to {letters[-1]}.",
        )


def _squeeze(name: str) -> str:
    return re.sub(r"[ _]", "", fold(name))


def choices(request: TableRequest, names: Names, computed: Sequence[str] = ()) -> dict[str, Choice]:
    """By the column's name. `computed` are the names of the features that a roll-up adds."""
    lists: dict[Role, list[str]] = {
        "ignore": request.ignore,
        "overlay": request.overlay,
        "label": request.label,
    }
    settings = [
        ColumnSetting(column=given, role=role) for role in lists for given in lists[role]
    ] + request.column_settings
    features = {fold(name): name for name in computed}
    chosen: dict[str, Choice] = {}
    for setting in settings:
        name = features.get(fold(setting.column)) or names.require(setting.column)
        choice = chosen.setdefault(name, Choice())
        if setting.role and choice.role not in (None, setting.role):
            raise RefusalError(
                "two_roles",
                f'Column "{short(setting.column)}" is given two roles, {choice.role} and '
                f"{setting.role}. Choose one.",
            )
        choice.role = setting.role or choice.role
        choice.transform = setting.transform or choice.transform
        choice.weight = choice.weight if setting.weight is None else setting.weight
    return chosen
