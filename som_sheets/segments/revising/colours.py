"""The colours of edited segments. The explorer's colours.js makes the same choice."""

from collections.abc import Sequence

import numpy as np

from som_core.arrays import Indices
from som_sheets.drawing.colours import unpack
from som_sheets.segments.model import Model
from som_sheets.segments.options import MAX_SEGMENTS
from som_sheets.segments.report.scales import hues, saved_colours

CLEAR_GAP = 60  # in levels of red, green and blue: colours this far apart are easily told apart


def palette() -> list[int]:
    return list(dict.fromkeys(hues(MAX_SEGMENTS).tolist()))


def inherited_colours(model: Model, unit_segments: Indices, hits: Indices) -> list[int]:
    """Each old colour goes to the segment with most of its rows. The others get new ones."""
    before, count = saved_colours(model), int(unit_segments.max())
    shared = np.zeros((count, len(before)), np.intp)
    np.add.at(shared, (unit_segments - 1, model.unit_segments - 1), hits)
    colours: dict[int, int] = {}
    left, untouched = shared.copy(), set()
    while left.any():
        new, old = divmod(int(left.argmax()), len(before))
        colours[new], left[new], left[:, old] = before[old], 0, 0
        if shared[new].sum() == shared[new, old] == shared[:, old].sum():
            untouched.add(new)

    ends = unit_segments[model.shape.lattice.edges] - 1
    used = list(before)
    for at in sorted(set(range(count)) - untouched):
        neighbours = set(ends[(ends == at).any(axis=1)].ravel().tolist()) - {at}
        beside = [colours[each] for each in neighbours if each in colours]
        if at not in colours or colours[at] in beside:  # Many segments have to share colours.
            colours[at] = _free_colour(beside, used)
            used.append(colours[at])
    return [colours[at] for at in range(count)]


def _free_colour(beside: Sequence[int], used: Sequence[int]) -> int:
    """No neighbour's, then the least used, then clear of the neighbours', then of all others."""

    def gap(colour: int, others: Sequence[int]) -> float:
        gaps = (np.linalg.norm(unpack(colour).astype(float) - unpack(it)) for it in others)
        return min([CLEAR_GAP, *map(float, gaps)])

    return max(
        palette(),
        key=lambda it: (it not in beside, -used.count(it), gap(it, beside), gap(it, used)),
    )
