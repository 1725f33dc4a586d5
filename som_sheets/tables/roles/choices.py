"""What the options say about each column."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from som_sheets.errors import RefusalError
from som_sheets.tables.model import Column
from som_sheets.tables.options import ColumnSetting, Role, TableOptions, Transform
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.words import fold
from som_sheets.text import short


@dataclass
class ColumnChoice:
    role: Role | None = None
    transform: Transform | None = None
    weight: float | None = None
    is_outcome: bool = False


class Names:
    """Finds a column by its name or, failing that, by its letter."""

    def __init__(self, columns: Sequence[SourceColumn | Column], sheet: str | None) -> None:
        """`sheet` is named in refusals, where it was picked from a workbook."""
        self.letters = names = {each.name: each.letter for each in columns}
        self._sheet = sheet
        self._folded = {fold(name): name for name in names}
        self._squeezed = {_squeeze(name): name for name in reversed(names)}
        self._by_letter = {letter.lower(): name for name, letter in self.letters.items()}

    def by_name(self, given: str) -> str | None:
        return self._folded.get(fold(given))

    def require(self, given: str) -> str:
        if given not in self.letters and self.by_name(given):
            # Of two headers that differ only in case, the second has a number after its name.
            numbered = re.compile(rf"{re.escape(given)} \(\d+\)")
            given = next(filter(numbered.fullmatch, self.letters), given)
        by_letter = self._by_letter.get(fold(given).removeprefix("column "))
        if name := self.by_name(given) or by_letter or self._squeezed.get(_squeeze(given)):
            return name
        letters = list(self.letters.values())
        close = difflib.get_close_matches(fold(given)[:200], self._folded, 1, 0.7)
        hint = f" Did you mean column {self.letters[self._folded[close[0]]]}?" if close else ""
        other = ", or choose another sheet with --tab" if self._sheet else ""
        holder = f'The sheet "{self._sheet}"' if self._sheet else "The table"
        raise RefusalError(
            "no_such_column",
            f'{holder} has no column "{short(given)}".{hint} Give a header, or a letter from '
            f"{letters[0]} to {letters[-1]}{other}.",
        )


def _squeeze(name: str) -> str:
    return re.sub(r"[ _]", "", fold(name))


def choices(
    options: TableOptions, names: Names, computed: Sequence[str] = ()
) -> dict[str, ColumnChoice]:
    """By the column's name. `computed` are the names of the features that a roll-up adds."""
    roles: list[Role] = ["ignore", "overlay", "label"]
    given = [ColumnSetting(column=it, role=role) for role in roles for it in getattr(options, role)]
    features = {fold(name): name for name in computed}
    chosen: dict[str, ColumnChoice] = {}
    if options.outcome:
        try:
            name = features.get(fold(options.outcome)) or names.require(options.outcome)
        except RefusalError as refusal:
            raise RefusalError(refusal.code, refusal.message, options=["outcome"]) from None
        chosen[name] = ColumnChoice("overlay", is_outcome=True)
    for setting in given + options.column_settings:
        name = features.get(fold(setting.column)) or names.require(setting.column)
        choice = chosen.setdefault(name, ColumnChoice())
        if setting.role and choice.role not in (None, setting.role):
            first = "outcome" if choice.is_outcome else choice.role
            raise RefusalError(
                "two_roles",
                f'Column "{short(setting.column)}" is given two roles, {first} and '
                f"{setting.role}. Choose one.",
                options=["outcome"] * choice.is_outcome,
            )
        choice.role = setting.role or choice.role
        choice.transform = setting.transform or choice.transform
        choice.weight = choice.weight if setting.weight is None else setting.weight
    return chosen
