"""Reading a table with those of a person's choices that fit it, and naming the others."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from som_sheets.errors import RefusalError
from som_sheets.service.last_run import PARTS
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.grid import Grid
from som_sheets.tables.layout.body import read_body
from som_sheets.tables.model import Table
from som_sheets.tables.options import StatusSetting, TableOptions
from som_sheets.tables.reading import read_table
from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.transactions.customers import FEATURES
from som_sheets.tables.transactions.history import History
from som_sheets.tables.words import fold
from som_sheets.text import listed_names


@dataclass
class Fitted:
    """It has a table or a refusal."""

    options: TableOptions
    table: Table | None = None
    refusal: RefusalError | None = None
    letters: dict[str, str] = field(default_factory=dict)  # of the source's columns, by name
    unused: list[str] = field(default_factory=list)  # a sentence for each choice set aside


def fitted(
    grid: Grid,
    chosen: TableOptions,
    like: TableRecipe | None,
    roll_up: bool | None,
    history: Sequence[History] = (),
) -> Fitted:
    """With `roll_up` left open, a new table is rolled up if it is plainly transactions."""
    found = Fitted(chosen)
    try:
        columns = read_body(grid, chosen, like, DecisionLog()).columns
        found.letters = {column.name: column.letter for column in columns}
        found.options = _fitting(chosen, found, like, roll_up)
        if not like and roll_up is not False and not found.options.group_by:
            found.table = _unless_rolled_up(grid, chosen, found, is_wanted=bool(roll_up))
        found.table = found.table or _with_known_statuses(grid, found, like, history)
    except RefusalError as refusal:
        found.refusal = refusal
    found.unused = _unused(chosen, found)
    return found


def _fitting(
    chosen: TableOptions, found: Fitted, like: TableRecipe | None, roll_up: bool | None
) -> TableOptions:
    """Only headers count: the header "ID" of a column that is gone is not the letters ID."""
    names = set(map(fold, found.letters))
    parts = {part: name for part in PARTS if fold(name := getattr(chosen, part) or "") in names}
    is_rolled_up = bool(parts or like.roll_up) if like else "group_by" in parts
    is_rolled_up &= roll_up is not False
    if is_rolled_up:
        names |= set(map(fold, FEATURES))
    return chosen.model_copy(
        update={part: parts.get(part) if is_rolled_up else None for part in PARTS}
        | {
            "outcome": chosen.outcome if not like and fold(chosen.outcome or "") in names else None,
            "column_settings": [it for it in chosen.column_settings if fold(it.column) in names],
            "amount_plus": [it for it in chosen.amount_plus if fold(it) in names],
            "amount_includes": [it for it in chosen.amount_includes if fold(it) in names],
            "statuses": [
                it
                for it in chosen.statuses
                if is_rolled_up and (not it.column or fold(it.column) in names)
            ],
        }
    )


def _unless_rolled_up(
    grid: Grid, chosen: TableOptions, found: Fitted, *, is_wanted: bool
) -> Table | None:
    """The lines, or None once the options name the customer that the lines suggest."""
    lines = read_table(grid, found.options)
    if lines.suggestion and (is_wanted or lines.suggestion.is_sure):
        customers = chosen.model_copy(update={"group_by": lines.suggestion.group_by})
        found.options = _fitting(customers, found, None, True)
        return None
    if is_wanted:
        message = "Choose the column that names the customer."
        raise RefusalError("no_group", message, options=["group_by"])
    return lines


def _with_known_statuses(
    grid: Grid, found: Fitted, like: TableRecipe | None, history: Sequence[History]
) -> Table:
    """Only a roll-up can tell which statuses there are, so a refused list is tried one by one."""

    def is_unknown(setting: StatusSetting) -> bool:
        try:
            read_table(
                grid, found.options.model_copy(update={"statuses": [setting]}), like, history
            )
        except RefusalError as refusal:
            return refusal.code == "no_such_status"
        return False

    try:
        return read_table(grid, found.options, like, history)
    except RefusalError as refusal:
        if refusal.code != "no_such_status":
            raise
    known = [setting for setting in found.options.statuses if not is_unknown(setting)]
    found.options = found.options.model_copy(update={"statuses": known})
    return read_table(grid, found.options, like, history)


def _unused(chosen: TableOptions, found: Fitted) -> list[str]:
    if not found.letters:
        return []
    names, features = set(map(fold, found.letters)), set(map(fold, FEATURES))
    aside = [it.column for it in chosen.column_settings if it not in found.options.column_settings]
    aside += [name for part in PARTS if (name := getattr(chosen, part))]
    aside += [chosen.outcome] if chosen.outcome and not found.options.outcome else []
    aside = [name for name in dict.fromkeys(aside) if fold(name) not in names]
    if found.table and found.table.reconciliation:
        unknown = [it.status for it in chosen.statuses if it not in found.options.statuses]
    else:
        unknown = []
    sentences = []
    if gone := [name for name in aside if fold(name) not in features] + unknown:
        sentences.append(f"Not in this table, so not used: your settings for {listed_names(gone)}.")
    if computed := [name for name in aside if fold(name) in features]:
        sentences.append(f"Your settings for {listed_names(computed)} apply to customers only.")
    if not found.table:
        return sentences
    roles = {fold(column.name): column.role for column in found.table.columns}
    overruled = [
        each.column
        for each in found.options.column_settings
        if each.role and roles.get(fold(each.column), "ignore") != each.role
    ]
    if overruled:
        sentences.append(
            f"In the roll-up, the chosen role does not apply to {listed_names(overruled)}."
        )
    return sentences
