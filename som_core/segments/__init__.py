"""Segments in two levels: a map's units are grouped, and each row inherits its unit's group."""

from som_core.segments.finding import Method, Segmentation, find_segments
from som_core.segments.stability import Stability, measure_stability
from som_core.segments.structure import Verdict, judge_clusters

__all__ = [
    "Method",
    "Segmentation",
    "Stability",
    "Verdict",
    "find_segments",
    "judge_clusters",
    "measure_stability",
]
