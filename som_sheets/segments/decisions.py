"""What was decided on the way from a table to its segments, in sentences."""

from collections.abc import Iterator, Sequence

import numpy as np

from som_core.arrays import Floats
from som_core.features import LIMIT
from som_sheets.segments.encoding import CategoryCode, Encoding, NumberCode
from som_sheets.tables.model import Table
from som_sheets.text import counted, listed, short


def listing(names: Sequence[str]) -> str:
    return listed(map(short, names), most=8)


def encoding_decisions(
    table: Table, encoding: Encoding, data: Floats, tamed: Floats
) -> Iterator[str]:
    used = {code.name for code in encoding.codes}
    if idle := [each.name for each in table.columns if each.trained and each.name not in used]:
        yield f"Not mapped, for a weight of 0 or the same value throughout: {listing(idle)}."
    numbers = [code for code in encoding.codes if isinstance(code, NumberCode)]
    categories = [code for code in encoding.codes if isinstance(code, CategoryCode)]
    if logged := [code.name for code in numbers if code.transform == "log"]:
        yield f"Put on a log scale, so that large amounts do not drown the rest: {listing(logged)}."
    if any(code.kind != "flag" for code in numbers):
        yield "Numbers are standardised, so their units do not matter."
    if any(code.kind == "flag" for code in numbers):
        yield "Columns of 0 and 1 are used as they are."
    if categories:
        yield "Two levels of a category count as one standard deviation apart."
    if pooled := [code.name for code in categories if code.pooled]:
        yield f"Rare levels are pooled in {listing(pooled)}."
    if weighted := [
        f"{code.name} × {code.weight:g}" for code in encoding.codes if code.weight != 1
    ]:
        yield f"Weights: {listing(weighted)}."
    if extreme := int(np.count_nonzero(data > tamed) + np.count_nonzero(data < tamed)):
        yield (
            f"In training, {counted(extreme, 'value')} beyond {LIMIT:g} standard deviations "
            f"counted as {LIMIT:g}."
        )
    if partial := int(np.isnan(data).any(axis=1).sum()):
        yield f"{counted(partial, 'row')} with blanks: mapped on the other columns."
