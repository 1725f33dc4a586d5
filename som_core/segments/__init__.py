"""Segments in two levels: a map's units are grouped, and each row inherits its unit's group.

The two-level idea is from Vesanto and Alhoniemi, "Clustering of the self-organizing map", 2000.
"""

from som_core.segments.finding import Segmentation, find_segments
from som_core.segments.selection import ClusterVerdict
from som_core.segments.stability import RERUNS, TRAINED_SHARE
from som_core.segments.units import GroupingMethod

__all__ = [
    "RERUNS",
    "TRAINED_SHARE",
    "ClusterVerdict",
    "GroupingMethod",
    "Segmentation",
    "find_segments",
]
