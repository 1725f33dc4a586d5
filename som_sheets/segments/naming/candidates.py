"""The conditions that names and rules are chosen from, each as a bitset over a sample of rows."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import inf

import numpy as np
from numpy.typing import NDArray

from som_core.arrays import Flags, Floats, Indices
from som_core.segments.scores import cross_table
from som_sheets.segments.naming.conditions import Condition, Interval, Levels
from som_sheets.segments.naming.fields import Field
from som_sheets.segments.naming.repeats import repeats
from som_sheets.segments.naming.thresholds import digits, thresholds
from som_sheets.tables.words import NO, YES, plain

Bits = NDArray[np.uint64]

_WORD = 64
_SAMPLE, _LEAST_OF_A_SEGMENT = 3072, 256  # rows
_WHOLE = 8000  # A table of no more rows is not sampled.
_TAILS = np.array([0.03, 0.15])  # of a segment, that a range may leave out at either end
_MOST_LEVELS = 4  # in a set
_SMALL_NUMBER = 10  # Under it, "3 or more" reads better than "over 2".
# How much harder than the simplest a condition is to read, where a second condition is 1.
_RANGE, _DIGIT, _LEVEL, _NEGATION = 0.5, 0.1, 0.25, 0.4


class Sample:
    """Stratified by segment. Each segment's rows are padded to fill whole words of a bitset."""

    def __init__(self, members: Sequence[Indices]) -> None:
        self.sizes = np.array([len(rows) for rows in members])
        most = max(_LEAST_OF_A_SEGMENT, _SAMPLE // len(members))
        most = _WHOLE if self.sizes.sum() <= _WHOLE else most
        rng = np.random.default_rng(0)
        drawn = [rows if len(rows) <= most else rng.choice(rows, most, False) for rows in members]
        counts = np.array([len(rows) for rows in drawn])
        words = -(-counts // _WORD)
        self.rows = np.concatenate(drawn)
        self.segments = np.arange(len(members)).repeat(counts)
        self.ends = counts.cumsum()
        is_row = [np.arange(n * _WORD) < count for n, count in zip(words, counts, strict=True)]
        self._is_row = np.concatenate(is_row)
        self._padded = (self._is_row.cumsum() - 1).astype(np.intp)
        self.everyone: Bits = np.packbits(self._is_row).view(np.uint64)
        self._weights = np.diag(1 / counts).repeat(words, axis=0).astype(np.float32)

    def padded(self, values: Floats) -> Floats:
        """One value for each of `rows`, spread out to one for each bit."""
        return np.where(self._is_row, values[self._padded], np.nan)

    def pack(self, flags: Flags) -> Bits:
        """(..., len(rows)) to (..., n_words)."""
        return _packed(flags.take(self._padded, axis=-1)) & self.everyone

    def shares(self, bits: Bits) -> Floats:
        """(..., n_words) to the share of each segment's rows, (..., n_segments)."""
        return np.asarray(np.bitwise_count(bits).astype(np.float32) @ self._weights)


class Candidates:
    def __init__(self, fields: Sequence[Field], sample: Sample) -> None:
        self.sample = sample
        self.conditions: list[Condition] = []
        costs: list[float] = []
        bits, counts = [np.zeros((0, len(sample.everyone)), np.uint64)], []
        for field in fields:
            found, packed = (_intervals if field.slots is None else _sets)(field, sample)
            self.conditions += found
            costs += found.values()
            bits.append(packed)
            counts.append(len(found))
        self.bits = np.concatenate(bits)
        self.costs = np.array(costs)
        self.planes = np.array([field.plane for field in fields], np.intp).repeat(counts)
        self.sides = np.array([condition.side for condition in self.conditions])
        self.shares = sample.shares(self.bits)
        self.fields = np.arange(len(fields)).repeat(counts)  # each candidate's, by its position
        others = [at for _, *rest in repeats([field.column for field in fields]) for at in rest]
        self.is_repeat = np.isin(self.fields, others)  # Another column stands for its own.
        ranks = np.array([_ranks(field, sample.rows) for field in fields], np.float32)
        self.is_number = np.array([field.slots is None for field in fields], bool)
        self.places = np.array(list(map(_last_place, self.conditions)))
        self.correlations = ranks @ ranks.T  # Spearman's, between numbers
        sums = np.add.reduceat(ranks, np.append(0, sample.ends[:-1]), axis=1)
        means = sums / np.diff(sample.ends, prepend=0)
        is_top, is_bottom = (means == end(means, axis=1, keepdims=True) for end in (np.max, np.min))
        # (n_candidates, n_segments): 1 where the segment has the highest mean rank, -1 the lowest
        self.ends = (1 * is_top - is_bottom)[self.fields]


def best_of_planes(scores: Floats, planes: Indices, count: int) -> list[int]:
    """The best candidate of each of the few best planes."""
    scores = scores.round(6)
    found: list[int] = []
    while len(found) < count and len(scores) and scores[at := int(scores.argmax())] > -np.inf:
        found.append(at)
        scores[planes == planes[at]] = -np.inf
    return found


def _last_place(condition: Condition) -> float:
    """That it allows in a ranking; 0 for any other column."""
    if condition.field.kind != "rank":
        return 0
    if isinstance(condition, Interval):
        return condition.high
    levels = condition.field.column.levels
    return inf if condition.is_negated else max(int(levels[at]) for at in condition.levels)


def _ranks(field: Field, rows: Indices) -> Floats:
    """Centred and of length 1. Ties share a rank, and a blank or a level has the middle one."""
    ranks = np.zeros(len(rows))
    if field.slots is None:
        values = field.values[rows]
        is_known = ~np.isnan(values)
        _, inverse, counts = np.unique(values[is_known], return_inverse=True, return_counts=True)
        ranks[is_known] = (counts.cumsum() - counts / 2 - len(inverse) / 2)[inverse]
    return ranks / max(float(np.linalg.norm(ranks)), 1e-9)


def _packed(flags: Flags) -> Bits:
    return np.ascontiguousarray(np.packbits(flags, axis=-1)).view(np.uint64)


def _intervals(field: Field, sample: Sample) -> tuple[dict[Condition, float], Bits]:
    """With their costs: each side of each threshold, and ranges around each segment's rows."""
    values = field.values[sample.rows]
    ascending = np.sort(values[~np.isnan(values)])
    if not len(ascending):
        return {}, np.zeros((0, len(sample.everyone)), np.uint64)
    lower, upper = _tails(values, sample)
    is_date = field.kind == "date"
    cuts = thresholds(ascending, np.append(lower[:, 0], upper[:, 0]), is_date=is_date)
    nexts = ascending[ascending.searchsorted(cuts, "right").clip(max=len(ascending) - 1)]
    least, most = float(ascending[0]), float(ascending[-1])
    lengths = np.array([1.0 if is_date else digits(cut) for cut in cuts.tolist()])
    extra = (lengths - max(1, lengths.min(initial=inf))).clip(0)
    costs = dict(zip(cuts.tolist(), (_DIGIT * extra**2).tolist(), strict=True))
    found: dict[Condition, float] = {}
    for (cut, cost), after in zip(costs.items(), nexts.tolist(), strict=True):
        found[Interval(field, cut if cut == least else -inf, cut, side=-1)] = cost
        if is_date:
            found[Interval(field, cut + 1, side=1)] = cost
        elif after == cut + 1 and (
            after == most or 0 <= cut < _SMALL_NUMBER or field.kind == "rank"
        ):
            found[Interval(field, after, after if after == most else inf, side=1)] = cost
        else:
            found[Interval(field, cut, is_over=True, side=1)] = cost
    choices = [cuts] if (extra <= 1).all() else [cuts[extra <= 1], cuts]
    for low, high in (it for some in choices for it in _ranges(lower, upper, some + is_date, some)):
        if least < low <= high < most:
            cost = max(costs.get(low, 0), costs[high]) + (_RANGE if low < high else _RANGE / 2)
            found[Interval(field, low, high)] = cost
    intervals = [each for each in found if isinstance(each, Interval)]
    lows = [np.nextafter(each.low, inf) if each.is_over else each.low for each in intervals]
    padded = sample.padded(values)
    starts, start_of = np.unique(lows, return_inverse=True)
    stops, stop_of = np.unique([each.high for each in intervals], return_inverse=True)
    above, below = _packed(padded >= starts[:, None]), _packed(padded <= stops[:, None])
    return found, above[start_of] & below[stop_of]


def _tails(values: Floats, sample: Sample) -> tuple[Floats, Floats]:
    """The lower and the upper quantiles, (n, len(_TAILS)), of the segments that have values."""
    parts = [np.sort(part[~np.isnan(part)]) for part in np.split(values, sample.ends[:-1])]
    sizes = np.array([[len(part)] for part in parts if len(part)])
    ordered, stops, steps = (
        np.concatenate(parts),
        sizes.cumsum(axis=0),
        (sizes * _TAILS).astype(np.intp),
    )
    return ordered[stops - sizes + steps], ordered[stops - 1 - steps]


def _ranges(lower: Floats, upper: Floats, lows: Floats, highs: Floats) -> list[tuple[float, float]]:
    """The tightest around each pair of a segment's quantiles."""
    if not len(lows):
        return []
    starts = lows[(lows.searchsorted(lower, "right") - 1).clip(0)]
    stops = highs[highs.searchsorted(upper).clip(max=len(highs) - 1)]
    pairs = zip(starts.tolist(), stops.tolist(), strict=True)
    return sorted({(low, high) for some, others in pairs for low in some for high in others})


def _sets(field: Field, sample: Sample) -> tuple[dict[Condition, float], Bits]:
    """With their costs. Levels that are too rare for the profile are left out."""
    column = field.column
    assert field.slots is not None
    shown = np.flatnonzero(field.slots >= 0).tolist()
    found: dict[Condition, float] = {Levels(field, (level,)): 0 for level in shown}
    # "Is not" would be unclear about blanks.
    if (len(column.levels) > 2 or column.ticks is not None) and not column.blanks:
        found |= {Levels(field, (level,), is_negated=True): _NEGATION for level in shown}
    if column.ticks is None and len(column.levels) > 2:
        several = _spans(field) if column.ordered else _likeliest(field, shown, sample)
        answers = {at for at in shown if plain(column.levels[at]) in YES | NO}  # "DSL or No"
        for each in several:
            is_odd = not (column.ordered or answers.isdisjoint(each.levels))
            found[each] = _LEVEL * min(len(each.levels) - 1, _MOST_LEVELS) + is_odd
    flags = np.array([each.holds(sample.rows) for each in found], bool)
    return found, sample.pack(flags.reshape(len(found), len(sample.rows)))


def _spans(field: Field) -> Iterator[Levels]:
    """Of neighbours on a scale. Only those from an end may be long."""
    count = field.column.ordered
    for first, last in combinations(range(count), 2):
        side = (last == count - 1) - (first == 0)
        if (side or last - first < _MOST_LEVELS) and last - first + 1 < len(field.column.levels):
            yield Levels(field, tuple(range(first, last + 1)), side=side)


def _likeliest(field: Field, shown: list[int], sample: Sample) -> Iterator[Levels]:
    """The best set for a segment is a prefix of the levels in order of its rate (Breiman)."""
    column = field.column
    assert column.codes is not None
    shape = len(sample.sizes), len(column.levels) + 1
    counts = cross_table(sample.segments, column.codes[sample.rows] + 1, shape)
    rows = (counts * (sample.sizes / counts.sum(axis=1))[:, None])[:, 1:][:, shown]
    for rates in rows / (rows.sum(axis=0) + 1):
        order = [shown[at] for at in np.argsort(-rates, kind="stable") if rates[at]]
        for count in range(2, min(_MOST_LEVELS, len(order), len(column.levels) - 1) + 1):
            yield Levels(field, tuple(sorted(order[:count])))
