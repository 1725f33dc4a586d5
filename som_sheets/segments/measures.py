"""What was measured in mapping and dividing a table, and cannot be worked out from its segments."""

from collections.abc import Mapping, Sequence

from pydantic import Field

from som_sheets.schemas import Message, Quality
from som_sheets.segments.options import Clusters
from som_sheets.segments.result import Decision

_OF_THE_DATA = ("related", "agreeing", "groups", "no_clusters", "too_few_to_tell")


class Measures(Message):
    """As in `Analysis`. None: it was not measured for these segments, or was not saved."""

    seed: int | None = None
    quality: Quality | None = None
    n_rows: int | None = None
    clusters: Clusters = "unknown"
    scores: dict[int, float] = Field(default_factory=dict)
    count_was_given: bool = True
    silhouette: float | None = None
    stability: float | None = None
    segment_stabilities: dict[int, float] = Field(default_factory=dict)  # by id
    rerun_counts: list[int] = Field(default_factory=list)
    decisions: list[Decision] = Field(default_factory=list)  # on grouping
    notices: list[Decision] = Field(default_factory=list)
    revision: list[Decision] = Field(default_factory=list)

    def after(
        self, same: Mapping[int, int], count: int, revision: Sequence[Decision]
    ) -> "Measures":
        """What still holds of `count` segments. `same` has the old ids of those left untouched."""
        old = self.segment_stabilities
        update: dict[str, object] = {
            "segment_stabilities": {new: old[id_] for new, id_ in same.items() if id_ in old},
            "revision": list(revision),
        }
        if len(same) < count:
            update |= {
                "scores": {},
                "count_was_given": True,
                "silhouette": None,
                "stability": None,
                "rerun_counts": [],
                "decisions": [each for each in self.decisions if each.code in _OF_THE_DATA],
                "notices": [each for each in self.notices if each.code in _OF_THE_DATA],
            }
        return self.model_copy(update=update)
