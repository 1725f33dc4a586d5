"""Rows in two levels: natural groups, and inside them segments to work with."""

from som_core.segments.borders import Borders, unit_segments, winners_within
from som_core.segments.dividing import Division, GroupingMethod, divide
from som_core.segments.selection import ClusterVerdict
from som_core.segments.stability import RERUNS

__all__ = [
    "RERUNS",
    "Borders",
    "ClusterVerdict",
    "Division",
    "GroupingMethod",
    "divide",
    "unit_segments",
    "winners_within",
]
