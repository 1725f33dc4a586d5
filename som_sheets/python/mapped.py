"""What `analyze` and `load` return: results whose segments were found in their own rows."""

import os
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from som_sheets.errors import RefusalError
from som_sheets.output import shown
from som_sheets.python.edits import checked_edits
from som_sheets.python.frames import Library, frame_of
from som_sheets.python.keywords import checked_keywords, python_errors
from som_sheets.python.lists import facts_list
from som_sheets.python.results import Result, TableResult
from som_sheets.python.sheets import Sheet
from som_sheets.python.sources import Origin, read_cells
from som_sheets.segments import lists, wording
from som_sheets.segments.facts import (
    DriverFacts,
    GainFacts,
    OutcomeFacts,
    SegmentFacts,
)
from som_sheets.segments.files import SavedLists, SavedModel
from som_sheets.segments.lists import ListColumn
from som_sheets.segments.model import Model
from som_sheets.segments.replies import outcome_facts, saved_segments, segment_facts
from som_sheets.segments.result import Analysis
from som_sheets.segments.revising.edits import revised
from som_sheets.segments.revising.files import other_sheets, saved_result
from som_sheets.segments.revising.options import Edits
from som_sheets.segments.revising.reopening import Sources, reopened, revised_result
from som_sheets.tables.options import TableOptions
from som_sheets.text import counted, listed_names


class _Segmented(Result):
    """Its segments were found in its own rows."""

    @cached_property
    def outcome(self) -> OutcomeFacts | None:
        found = self._analysis and self._analysis.outcome
        return outcome_facts(found) if found else None

    @cached_property
    def gains(self) -> Any:
        """A DataFrame of the outcome in the top 10%, 20%, ... by `Predicted`; empty without one."""
        gains = self.outcome.gains if self.outcome else []
        return frame_of(facts_list(GainFacts, gains), self._origin.library)

    @cached_property
    def drivers(self) -> Any:
        """A DataFrame of the columns that the outcome depends on, strongest first."""
        drivers = self.outcome.drivers if self.outcome else []
        return frame_of(facts_list(DriverFacts, drivers), self._origin.library)

    def revise(
        self,
        *,
        segments: int | None = None,
        merge: Iterable[Iterable[int]] | Iterable[int] | None = None,
        split: Iterable[int] | int | None = None,
        rename: Mapping[int, str] | None = None,
        unit_segments: Iterable[int] | None = None,
        names: Iterable[str | None] | None = None,
        source: Any = None,
        **keywords: Any,
    ) -> "MappedResult":
        """A new result on the same map. Nothing is trained, and numbers are this result's.

        segments: how many there are to be
        merge, split, rename: such as [[2, 3]], [1] and {4: "Regulars"}
        unit_segments, names: instead of those, each unit's segment and each segment's name
        source: the mapped table, for a loaded result that lacks its rows' values. The other
            keywords are `analyze`'s for reading it.
        """
        asked = {"segments": segments, "merge": merge, "split": split, "rename": rename}
        with python_errors():
            edits = checked_edits(asked | {"unit_segments": unit_segments, "names": names})
            (options, of_file), origin = checked_keywords(TableOptions, keywords), self._origin
            sources = None
            if source is not None:
                grid, read = read_cells(source, options, of_file, None)
                origin = replace(origin, files=origin.files + read.files)
                sources = [(grid, options)]
            return MappedResult(*self._revised(edits, sources), origin)

    def _repr_html_(self) -> str | None:
        """In a notebook, the explorer."""
        from som_sheets.segments.explorer.page import notebook_frame

        sentences = [self.message, *self.notices]
        return notebook_frame(self._analysis, self._model, sentences) if self._analysis else None

    @property
    @abstractmethod
    def _analysis(self) -> Analysis | None: ...

    @abstractmethod
    def _revised(self, edits: Edits, sources: Sources | None) -> tuple[Analysis, Model]: ...


class MappedResult(TableResult, _Segmented):
    """A table that was mapped. Besides what every Result has:

    decisions: every decision on reading, encoding and grouping, in sentences.
    clusters: "clear", "weak", "none" or "unknown": whether the data falls into real clusters.
    stability: the mean adjusted Rand index with repeat runs.
    agreement: the adjusted Rand index with each overlay that is a category.
    quality: its `quantization_error` and `topographic_error`.
    outcome: None, or its `name`, `verdict` and `summary`, and its `auc` or, for a number, `r2`.
    unusual_rows, seed
    """

    def __init__(self, analysis: Analysis, model: Model, origin: Origin) -> None:
        super().__init__(analysis, model, analysis.table.title, origin)
        self.clusters, self.stability = analysis.clusters, analysis.stability
        self.agreement, self.quality = analysis.agreement, analysis.quality
        self.seed = analysis.seed

    @property
    def _analysis(self) -> Analysis:
        assert isinstance(self._done, Analysis)
        return self._done

    def _revised(self, edits: Edits, sources: Sources | None) -> tuple[Analysis, Model]:
        return revised(self._analysis, self._model, edits, f"the map of {self._title}")

    def _details(self) -> Iterator[str]:
        if self.outcome:
            yield self.outcome.summary
        yield from wording.figures(
            self.clusters, self.stability, self.unusual_rows, self.seed, self.agreement
        )
        by_use: dict[str, list[str]] = {"Trained on": [], "Overlays": [], "Labels": []}
        trained = {code.name for code in self._model.encoding.codes}
        for column in self._done.table.columns:
            use = {"overlay": "Overlays", "label": "Labels"}.get(column.role, "Not used")
            use = "Outcome" if column.is_outcome else use
            use = "Trained on" if column.name in trained else use
            by_use.setdefault(use, []).append(column.name)
        yield from (f"{use}: {listed_names(names)}." for use, names in by_use.items() if names)
        yield "Why: see .columns and .decisions."


class LoadedResult(_Segmented):
    """A result from an xlsx file, with its rows as the Rows sheet has them.

    Its segments' figures and its `outcome` are worked out from the file's snapshot.
    """

    def __init__(
        self, found: SavedModel, path: Path, saved: SavedLists, library: Library | None
    ) -> None:
        model, origin = found.model, Origin(library, (path.absolute(),), has_source=False)
        message = f"Loaded {counted(len(model.segment_names), 'segment')} from {shown(path.name)}."
        super().__init__(model, path.name, origin, message)
        self._saved, self._whole = saved, saved_result(path, found)
        if saved.rows is None:
            self.notices.append(
                f'The sheet "{saved.rows_title}" is missing or has lost its headers, so the rows '
                "are not known. New rows can still be placed."
            )

    @cached_property
    def _analysis(self) -> Analysis | None:
        try:
            return reopened(self._whole)[0]
        except RefusalError:
            return None

    def _revised(self, edits: Edits, sources: Sources | None) -> tuple[Analysis, Model]:
        others = other_sheets(self._origin.files[0], TableOptions())
        return revised_result(self._whole, edits, sources or others)

    def save(self, to: str | os.PathLike[str] | Sheet, *, force: bool = False) -> None:
        """As a mapped result does, but for csv, which needs the source's cells."""
        with python_errors():
            analysis, model = reopened(self._whole)
            if not analysis.has_values:
                message = "This result lacks its rows’ values. Give revise() its source instead."
                raise RefusalError("no_source", message)
        MappedResult(analysis, model, self._origin).save(to, force=force)

    def _segments(self) -> list[SegmentFacts]:
        if self._analysis:
            return segment_facts(self._analysis, self._model)
        cells = {column.header: column.cells for column in self._saved.rows or ()}
        return saved_segments(self._model, cells.get(lists.SEGMENT, ()))

    def _rows(self) -> list[ListColumn]:
        if self._saved.rows is None:
            raise RefusalError("no_rows", self.notices[0])
        return self._saved.rows

    def _left_out(self) -> list[ListColumn]:
        return self._saved.left_out
