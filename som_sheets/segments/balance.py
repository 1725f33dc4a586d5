"""Related columns are weighted to count as one."""

import numpy as np

from som_core.arrays import Floats
from som_core.related import MOST_FEATURES, related_blocks
from som_core.segments.groups import even_sample
from som_sheets.segments.encoding import Encoding

_SAMPLED_ROWS = 3000


def balanced(encoding: Encoding, features: Floats) -> Encoding:
    """With new weights. A column that the user has given a weight keeps it."""
    parts = [part for part in encoding.parts() if part.code.weight == 1]
    widths = np.array([part.code.width for part in parts], np.intp)
    if len(parts) < 2 or widths.sum() > MOST_FEATURES:
        return encoding
    rows = encoding.clipped(features[even_sample(features, _SAMPLED_ROWS)])
    blocks = related_blocks(
        np.hstack([rows[:, part.features] for part in parts]),
        widths.cumsum() - widths,
        np.array([part.code.kind in ("category", "flag") for part in parts]),
    )
    related = [[parts[at].code.name for at in block.columns] for block in blocks]
    weights = {
        name: round(block.weight, 3)
        for block, names in zip(blocks, related, strict=True)
        for name in names
    }
    codes = [
        code.model_copy(update={"weight": weights[code.name]}) if code.name in weights else code
        for code in encoding.codes
    ]
    return Encoding(codes=codes, related=related)
