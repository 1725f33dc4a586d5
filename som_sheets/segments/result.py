"""All that one run finds. The Report and Rows tabs are drawn from this alone.

"Rows" are the table's mapped rows (customers, after a roll-up), in the table's order. Segments
are numbered from 1, largest first. Numbers are in the columns' own units unless said otherwise.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from som_core import Lattice
from som_core.arrays import Flags, Floats, Indices
from som_sheets.schemas import Quality
from som_sheets.segments.options import Clusters, Method
from som_sheets.segments.placing.changes import Changes
from som_sheets.shapes import MapShape
from som_sheets.tables.arrays import Value
from som_sheets.tables.model import Table

DecisionCode = (
    Literal["unused_columns", "logged", "standardised", "flags", "dummies", "ordered", "pooled"]
    | Literal["weighted", "related", "agreeing", "clipped", "blanks"]
    | Method
    | Literal["count_asked", "groups", "finest", "only_groups", "slices"]  # why so many
    | Literal["fewer_segments", "no_clusters", "too_few_to_tell"]
    | Literal["missing_columns", "new_levels"]  # in placing
    | Literal["outcome_level", "outcome_ranks", "giveaways", "parts", "unpredictable"]
    | Literal["trend", "guided", "cross_fitted", "blank_outcomes"]
    | Literal["revised", "merged", "split", "gathered", "renamed", "not_measured", "no_values"]
)
Degree = Literal["highest", "high", "mid", "low", "lowest"]  # among the segments


@dataclass(frozen=True)
class Decision:
    """Something that the user is told. `wording` shows which fields go with each code."""

    code: DecisionCode
    names: Sequence[str] = ()  # of columns, or of the levels of `column`
    count: int = 0
    column: str = ""
    weights: Sequence[float] = ()
    asked: int = 0


@dataclass(frozen=True)
class Placement:
    """Where each row lies on a map. Every array is (n_rows,)."""

    winners: Indices  # the unit
    distances: Floats  # to that unit, on the standardised scale
    segments: Indices  # the segment's id
    unusual: Flags
    predicted: Floats | None = None  # with an outcome: its chance, or its expected value
    previous: Indices | None = None  # where ids match an earlier list: the segment there, or 0


@dataclass(frozen=True)
class PlacedTable:
    table: Table
    placement: Placement
    notices: list[Decision]  # the table holds those on reading it
    result_title: str  # of the result whose map it is
    changes: Changes


@dataclass(frozen=True)
class Amounts:
    """A column that has one number per unit and per segment. NaN: no row has a value there.

    A date is a serial number, as in Sheets. A rate is the share, from 0 to 1, of the rows that
    have `level`: it shows a column of 0 and 1 (`level` is None) or another with two levels.
    """

    name: str
    kind: Literal["number", "date", "rate"]
    level: str | None
    per_unit: Floats  # (n_units,)
    logged: bool  # trained on a log scale, so colours are best spread on one too
    statistic: Literal["mean", "median"]  # of the next two; the median where extremes would mislead
    overall: float
    per_segment: Floats  # (n_segments,)
    contrasts: Floats  # (n_segments,) segment less overall, in standard deviations: for tints
    mean_contrasts: Floats  # the same of the means, for names: a count's median moves in jumps
    other_level: str | None = None  # what the rows without `level` have


@dataclass(frozen=True)
class Shares:
    """A category with three levels or more. Shares are of the rows that have a value, or NaN."""

    name: str
    levels: list[str]  # those on a scale in order, then the commonest first; last, any pool
    per_unit: Floats  # (n_units, n_levels)
    overall: Floats  # (n_levels,)
    per_segment: Floats  # (n_segments, n_levels)
    contrasts: Floats  # (n_segments, n_levels), as for Amounts
    ordered: int = 0  # how many of the first levels lie on a scale


Summary = Amounts | Shares


@dataclass(frozen=True)
class Agreement:
    """How well a category that was not trained on fits the map."""

    adjusted_rand: (
        float  # with the segments or the groups, if higher: 1 is the same grouping, 0 is chance
    )
    # Of guessing a row's level from the other rows on and around its unit:
    auc: float  # the mean over levels, each against the rest; 0.5 is chance
    lift: float  # how much commoner a level is in the fifth of the rows guessed likeliest


@dataclass(frozen=True)
class Overlay:
    summary: Summary  # `per_unit` is over each unit's own rows, so NaN on an empty unit
    agreement: Agreement | None  # None for numbers and dates


@dataclass(frozen=True)
class Rule:
    """Conditions in real units that pick out a segment."""

    text: str  # "spend over 300 and last purchase within 60 days"
    caught: int  # rows of the segment that meet it
    others: int  # rows of other segments that do


@dataclass(frozen=True)
class Mention:
    """Something that a segment's name speaks of, and that its profile must therefore show."""

    plane: int  # index into `Analysis.planes`
    levels: Sequence[int] = ()  # of a `Shares`
    degree: Degree | None = None  # where the name compares the segment with the others


@dataclass(frozen=True)
class Term:
    """A word for customers in a segment's name, with the cut-offs that this table gave it."""

    word: str  # "new"
    meaning: str  # "first bought within 180 days"
    own: int  # the segment's customers of whom it is true
    total: int  # the whole table's


@dataclass(frozen=True)
class Segment:
    id: int
    name: str  # "High spend, few visits"; no two are alike
    rows: int
    share: float
    stability: float | None  # 0 to 1: how much repeat runs find again (Jaccard); None if edited
    group: int = 1  # the natural cluster that it lies in, numbered by size
    rule: Rule | None = None  # None for the only segment
    mentions: Sequence[Mention] = ()
    spend: float | None = None  # after a roll-up with amounts: its customers' total
    spend_share: float | None = None
    other_groups: Sequence[int] = ()  # after an edit across groups; `group` has most of its rows
    terms: Sequence[Term] = ()


@dataclass(frozen=True)
class Driver:
    """A column that the outcome depends on, other things being equal."""

    column: str
    plane: int  # index into `Analysis.planes`
    importance: float  # its share, from 0 to 1, among all columns
    # As the column rises. A category and a ranking have "levels", and so does a column whose
    # direction depends on another.
    direction: Literal["rises", "falls", "peaks", "dips", "levels"]
    highest: str  # the rows where the outcome is highest as observed: "over 60", or a level
    lowest: str
    at_highest: float  # the outcome as observed in those rows
    at_lowest: float
    favoured: str = ""  # with "levels": where it is highest, other things being equal
    related: Sequence[str] = ()  # columns that measure the same thing, whose effects are included


@dataclass(frozen=True)
class Gain:
    """The rows with a known outcome that rank highest by `Predicted`."""

    share: float  # of those rows: 0.1, 0.2, ... 1
    rows: int
    least_predicted: float
    mean: float  # their observed rate, or mean
    lift: float  # `mean` over that of all rows; NaN where a ratio would mean nothing
    captured: float  # their share of all cases, or of the total; NaN likewise


@dataclass(frozen=True)
class Outcome:
    """The column that guided the map. No row's own outcome had a part in its place or score."""

    name: str
    kind: Literal["rate", "number"]
    level: str | None  # whose rate it is; None for a number, and for the 1 of 0 and 1
    known_rows: int  # the others are blank, and are only scored
    overall: float
    score: float  # AUC for a rate, R² for a number
    verdict: Literal["strong", "moderate", "weak", "unpredictable"]
    per_unit: Floats  # (n_units,) smoothed over neighbours, so every unit has one
    per_segment: Floats  # (n_segments,) observed; NaN where no row's is known
    lifts: Floats  # (n_segments,) as in `Gain`
    gains: list[Gain]
    drivers: list[Driver]  # strongest first; none if it is unpredictable
    newest_by: str | None = None  # a date, if `score` and `gains` are those of the newest rows


@dataclass(frozen=True)
class UnusualRow:
    row: int  # index among the table's rows
    distance: float
    column: str  # the one that adds most to the distance
    is_date: bool
    value: float | str  # the row's own
    expected: float | str  # its unit's


@dataclass(frozen=True)
class Analysis:
    table: Table
    shape: MapShape
    seed: int | None  # None where a saved result does not say
    quality: Quality

    placement: Placement
    row_names: Sequence[Value] | None  # from the best label column; None if there is no label
    unusual_rows: list[UnusualRow]  # the few furthest from their unit, unusual or not
    unusual_distance: float  # rows further than this from their unit are unusual

    hits: Indices  # (n_units,) rows on each unit; 0 marks a dead unit
    unit_segments: Indices  # (n_units,) ids; a dead unit has that of the segment nearest to it
    u_matrix: Floats  # (n_units,) on the standardised scale

    # One for each trained column, in the table's order. `per_unit` is the component plane, which
    # has a value on dead units too. The other fields make the table of segments.
    planes: list[Summary]
    plane_order: list[int]  # all drivers, then the most important others, similar ones together
    importance: Floats  # (n_planes,) 0 to 1: the share of a column's variance between segments
    overlays: list[Overlay]

    segments: list[Segment]
    count_was_given: bool
    scores: dict[int, float]  # silhouette (-1 to 1, higher is better) by number of groups tried
    silhouette: float | None  # of the segments above; 0 if there is only one, None if edited
    clusters: Clusters  # of the groups; "unknown" with few rows, and on a guided map
    stability: float | None  # mean adjusted Rand index with runs on resampled rows; None likewise

    decisions: list[Decision]  # on encoding and grouping; the table holds those on reading it
    notices: list[Decision]  # what the user should see at once
    outcome: Outcome | None = None
    rerun_counts: Sequence[int] = ()  # how many segments each repeat run chose
    related: Sequence[Sequence[str]] = ()  # columns that measure one thing, and count as one
    revision: Sequence[Decision] = ()  # of a revised result: from which, and how
    colours: Sequence[int] = ()  # of a revised result's segments; others follow from the groups
    # False for an old result whose rows' values were not saved. Its table then has only labels,
    # and `planes` are worked out from the units and their hits. It cannot be revised as it is.
    has_values: bool = True

    @property
    def lattice(self) -> Lattice:
        return self.shape.lattice

    @property
    def count_stability(self) -> float:
        """The share of repeat runs that chose as many segments."""
        counts = self.rerun_counts
        return counts.count(len(self.segments)) / len(counts) if counts else 1

    @property
    def n_groups(self) -> int:
        """1 where the data has no natural clusters."""
        return max(max([each.group, *each.other_groups]) for each in self.segments)

    @property
    def has_nested_segments(self) -> bool:
        """Whether there are groups with several segments, and no segment in several groups."""
        return 1 < self.n_groups < len(self.segments) and not self.crosses_groups

    @property
    def crosses_groups(self) -> bool:
        return any(segment.other_groups for segment in self.segments)

    @property
    def agreement(self) -> dict[str, float]:
        """The adjusted Rand index between the segments and each overlay that is a category."""
        return {o.summary.name: o.agreement.adjusted_rand for o in self.overlays if o.agreement}
