"""Are the segments real clusters, or slices of one cloud?"""

from typing import Literal

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.groups import sample
from som_core.segments.scores import silhouettes

Verdict = Literal["clear", "weak", "none"]


def judge_clusters(rows: Floats, segments: Indices, rng: np.random.Generator) -> Verdict:
    chosen = sample(len(rows), 1500, rng)
    (score,) = silhouettes(rows[chosen], [segments[chosen]])
    return "clear" if score > 0.5 else "weak" if score > 0.25 else "none"
