"""The source's columns: what each holds, and its role."""

from collections.abc import Mapping

from som_sheets.jobs.run import Run
from som_sheets.service.schemas import TableRequest
from som_sheets.tables import blank_codes, verdict
from som_sheets.tables.body import Body
from som_sheets.tables.choices import Choice
from som_sheets.tables.content import Content, interpret, real_words
from som_sheets.tables.grid import read_serials
from som_sheets.tables.model import ColumnRecipe
from som_sheets.tables.roles import as_saved, judge, overruled
from som_sheets.tables.verdict import Verdict


def read_contents(
    run: Run,
    request: TableRequest,
    body: Body,
    chosen: Mapping[str, Choice],
    saved: Mapping[str, ColumnRecipe],
) -> list[Content]:
    """`chosen` and `saved` are by the names in this table."""
    contents = []
    wanted: dict[int, str | None] = {}
    for name, (place, cells) in zip(body.names, body.columns.items(), strict=True):
        content = Content(name, place, cells, body.rows, real_words=real_words(cells))
        role = chosen[name].role if name in chosen else None
        wanted[place] = role
        if recipe := saved.get(name):
            content.date_order, content.decimal_mark = recipe.date_order, recipe.decimal_mark
            content.real_words, content.blank_codes = recipe.real_words, recipe.blank_codes
            content.blank_is_no = recipe.blank_is_no
            wanted[place] = role or (recipe.role if recipe.role == "ignore" else recipe.holds)
        content.date_order = request.date_order or content.date_order
        content.decimal_mark = request.decimal_mark or content.decimal_mark
        contents.append(content)
    in_use = {place for place in wanted if wanted[place] not in ("label", "ignore", "text")}
    serials = read_serials(run.sheet, body.tab, body.columns, body.rows, in_use)
    for content in contents:
        kind = wanted[content.place]
        is_new = content.name not in saved
        interpret(
            content,
            serials.get(content.place),
            kind if kind in ("number", "date") else None,
            is_new,
        )
    numbers = [each for each in contents if each.kind == "number" and each.form == "plain"]
    if request.blank_codes is not None:
        for content in numbers:
            content.blank_codes = request.blank_codes
    elif not saved:
        detected = blank_codes.detect([content.values for content in numbers])
        for content, codes in zip(numbers, detected, strict=True):
            content.blank_codes = codes
    return contents


def verdicts(
    contents: list[Content], chosen: Mapping[str, Choice], saved: Mapping[str, ColumnRecipe]
) -> dict[Content, Verdict]:
    roles = {name: choice.role for name, choice in chosen.items()}
    aside = {name for name in roles if roles[name] in ("ignore", "label", "overlay")}
    new = [content for content in contents if content.name not in saved]
    found = dict(zip(new, judge(new, aside) if new else [], strict=True))
    for content in contents if saved else ():
        if content.name in saved:
            found[content] = as_saved(saved[content.name])
        elif found[content].role != "label":
            found[content] = verdict.unused(
                found[content].holds, "The saved result has no such column."
            )
    return {each: overruled(found[each], roles.get(each.name), each) for each in contents}
