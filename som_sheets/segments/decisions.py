"""What was decided on the way from a table to its segments. `wording` puts it into sentences."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from som_sheets.segments.encoding import CategoryCode, NumberCode
from som_sheets.segments.fit import FittedMap
from som_sheets.segments.group import Grouping
from som_sheets.segments.result import Decision

_MOST_NOTICED_BLOCKS = 3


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
    weighted = [column for column in table.columns if column.name in used and column.weight != 1]
    if weighted:
        names, weights = [each.name for each in weighted], [each.weight for each in weighted]
        yield Decision("weighted", names, weights=weights)
    if clipped := np.count_nonzero(features > imputed) + np.count_nonzero(features < imputed):
        yield Decision("clipped", count=int(clipped))
    if with_blanks := int(np.isnan(features).any(axis=1).sum()):
        yield Decision("blanks", count=with_blanks)


def grouping_decisions(fitted: FittedMap, grouping: Grouping) -> Iterator[Decision]:
    found = grouping.division
    yield from _balanced(fitted)
    if found.n_groups > 1:
        yield Decision("groups", count=found.n_groups)
    yield Decision(grouping.method, count=found.count)
    if grouping.count_asked is not None:
        yield Decision("count_asked", asked=grouping.count_asked)
    elif found.count == found.n_groups:
        yield Decision("only_groups")
    else:
        yield Decision("finest" if found.holds else "slices")


def grouping_notices(fitted: FittedMap, grouping: Grouping) -> Iterator[Decision]:
    found, asked = grouping.division, grouping.count_asked
    yield from islice(_balanced(fitted), _MOST_NOTICED_BLOCKS)
    if asked and found.count < asked:
        yield Decision("fewer_segments", count=found.count, asked=asked)
    if not fitted.guided and found.verdict in ("none", "unknown"):
        yield Decision("no_clusters" if found.verdict == "none" else "too_few_to_tell")


def _balanced(fitted: FittedMap) -> Iterator[Decision]:
    """The largest blocks first. A guided map has no use for weights."""
    encoding = fitted.encoded.encoding
    weights = {code.name: code.weight for code in encoding.codes}
    for names in () if fitted.guided else sorted(encoding.related, key=len, reverse=True):
        yield Decision("related" if weights[names[0]] < 1 else "agreeing", names)
