"""What was decided on the way from a table to its segments. `wording` puts it into sentences."""

from collections.abc import Iterator

import numpy as np

from som_sheets.segments.encoding import CategoryCode, NumberCode
from som_sheets.segments.fit import FittedMap
from som_sheets.segments.group import Grouping
from som_sheets.segments.result import Decision


def encoding_decisions(fitted: FittedMap) -> Iterator[Decision]:
    table, codes = fitted.encoded.table, fitted.encoded.encoding.codes
    features, imputed = fitted.encoded.features, fitted.imputed
    used = {code.name for code in codes}
    if unused := [each.name for each in table.columns if each.trained and each.name not in used]:
        yield Decision("unused_columns", unused)
    numbers = [code for code in codes if isinstance(code, NumberCode)]
    categories = [code for code in codes if isinstance(code, CategoryCode)]
    if logged := [code.name for code in numbers if code.transform == "log"]:
        yield Decision("logged", logged)
    if any(code.kind != "flag" for code in numbers):
        yield Decision("standardised")
    if any(code.kind == "flag" for code in numbers):
        yield Decision("flags")
    if any(not code.ranks for code in categories):
        yield Decision("dummies")
    if ordered := [code.name for code in categories if code.ranks]:
        yield Decision("ordered", ordered)
    if pooled := [code.name for code in categories if code.pooled]:
        yield Decision("pooled", pooled)
    if weighted := [code for code in codes if code.weight != 1]:
        names, weights = [code.name for code in weighted], [code.weight for code in weighted]
        yield Decision("weighted", names, weights=weights)
    if clipped := np.count_nonzero(features > imputed) + np.count_nonzero(features < imputed):
        yield Decision("clipped", count=int(clipped))
    if with_blanks := int(np.isnan(features).any(axis=1).sum()):
        yield Decision("blanks", count=with_blanks)


def grouping_decisions(grouping: Grouping) -> Iterator[Decision]:
    yield Decision(grouping.method, count=grouping.segmentation.count)
    if grouping.count_asked is None:
        yield Decision(grouping.segmentation.reason)
    else:
        yield Decision("count_asked", asked=grouping.count_asked)


def grouping_notices(grouping: Grouping) -> Iterator[Decision]:
    found, asked = grouping.segmentation, grouping.count_asked
    if asked and found.count < asked:
        yield Decision("fewer_segments", count=found.count, asked=asked)
    if found.verdict == "none":
        yield Decision("no_clusters")
    if found.verdict == "unknown":
        yield Decision("too_few_to_tell")
